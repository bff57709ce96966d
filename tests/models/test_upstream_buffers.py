"""affine, scf, cf, memref, vector and complex against NumPy, and ops that cannot be lowered."""

import numpy as np
import pytest
from stairwell import LEVELS, assert_close, check, floats, normal, refusal, run


def test_affine_loop_with_a_branch():
    text = """
      func.func @f(%x: memref<9xf32>, %out: memref<9xf32>) {
        %zero = arith.constant 0.0 : f32
        %total = affine.for %i = 0 to 9 iter_args(%before = %zero) -> f32 {
          %value = affine.load %x[%i] : memref<9xf32>
          %positive = arith.cmpf ogt, %value, %zero : f32
          %after = scf.if %positive -> f32 {
            %sum = arith.addf %before, %value : f32
            scf.yield %sum : f32
          } else {
            scf.yield %before : f32
          }
          affine.store %after, %out[%i] : memref<9xf32>
          affine.yield %after : f32
        }
        return
      }"""
    x = normal(9)
    check(text, [x], [np.cumsum(np.maximum(x, 0))])


PARALLEL = """
  func.func @f(%x: memref<60x70xf32>) -> (memref<70x60xf32>, f32) {
    %y = memref.alloc() : memref<70x60xf32>
    scf.forall (%i, %j) in (60, 70) {
      %value = memref.load %x[%i, %j] : memref<60x70xf32>
      memref.store %value, %y[%j, %i] : memref<70x60xf32>
    }
    %most = affine.parallel (%i, %j) = (0, 0) to (70, 60) reduce ("maximumf") -> f32 {
      %value = affine.load %y[%i, %j] : memref<70x60xf32>
      affine.yield %value : f32
    }
    return %y, %most : memref<70x60xf32>, f32
  }"""


@pytest.mark.parametrize(
    "options",
    [["--threads", 1], ["--threads", 2], ["--pipeline", "build-entry-point,convert-krnl-to-llvm"]],
)
def test_forall_and_a_parallel_reduction(options):
    x = normal(60, 70)
    check(PARALLEL, [x], [x.T, x.max()], *options)


def test_while_and_index_switch():
    text = """
      func.func @collatz(%start: index) -> index {
        %c0 = index.constant 0
        %c1 = index.constant 1
        %c2 = index.constant 2
        %end:2 = scf.while (%n = %start, %steps = %c0) : (index, index) -> (index, index) {
          %more = index.cmp ne(%n, %c1)
          scf.condition(%more) %n, %steps : index, index
        } do {
        ^bb0(%n: index, %steps: index):
          %parity = index.remu %n, %c2
          %next = scf.index_switch %parity -> index
          case 0 {
            %half = index.divu %n, %c2
            scf.yield %half : index
          }
          default {
            %up = affine.apply affine_map<(n) -> (3 * n + 1)>(%n)
            scf.yield %up : index
          }
          %count = index.add %steps, %c1
          scf.yield %next, %count : index, index
        }
        return %end#1 : index
      }"""
    check(text, [np.array(27)], [np.array(111)])


def test_a_loop_of_branches_and_recursion():
    text = """
      func.func @sum_of_factorials(%n: i32) -> i32 {
        %zero = arith.constant 0 : i32
        %one = arith.constant 1 : i32
        cf.br ^loop(%n, %zero : i32, i32)
      ^loop(%i: i32, %sum: i32):
        %term = call @factorial(%i) : (i32) -> i32
        %total = arith.addi %sum, %term : i32
        %next = arith.subi %i, %one : i32
        cf.switch %next : i32, [default: ^loop(%next, %total : i32, i32), 0: ^end]
      ^end:
        return %total : i32
      }
      func.func private @factorial(%n: i32) -> i32 {
        %one = arith.constant 1 : i32
        %last = arith.cmpi sle, %n, %one : i32
        cf.cond_br %last, ^end(%one : i32), ^more
      ^more:
        %less = arith.subi %n, %one : i32
        %rest = call @factorial(%less) : (i32) -> i32
        %product = arith.muli %n, %rest : i32
        cf.br ^end(%product : i32)
      ^end(%result: i32):
        return %result : i32
      }"""
    check(text, [np.array(5, np.int32)], [np.array(120 + 24 + 6 + 2 + 1, np.int32)])


def test_globals_and_strided_views():
    text = """
      memref.global "private" constant @table : memref<2x3xf32> =
        dense<[[1., 2., 3.], [4., 5., 6.]]>
      memref.global "private" @scratch : memref<4x6xf32> = uninitialized
      func.func @f(%x: memref<4x6xf32>) -> (memref<6x4xf32, strided<[1, 6]>>, memref<?x?xf32>) {
        %table = memref.get_global @table : memref<2x3xf32>
        %all = memref.get_global @scratch : memref<4x6xf32>
        memref.copy %x, %all : memref<4x6xf32> to memref<4x6xf32>
        %part = memref.subview %all[1, 0] [2, 3] [2, 2]
          : memref<4x6xf32> to memref<2x3xf32, strided<[12, 2], offset: 6>>
        memref.copy %table, %part : memref<2x3xf32> to memref<2x3xf32, strided<[12, 2], offset: 6>>
        %turned = memref.transpose %all (i, j) -> (j, i)
          : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
        %shape = memref.alloca() : memref<2xindex>
        %c8 = arith.constant 8 : index
        %c3 = arith.constant 3 : index
        affine.store %c8, %shape[0] : memref<2xindex>
        affine.store %c3, %shape[1] : memref<2xindex>
        %tall = memref.reshape %x(%shape) : (memref<4x6xf32>, memref<2xindex>) -> memref<?x?xf32>
        return %turned, %tall : memref<6x4xf32, strided<[1, 6]>>, memref<?x?xf32>
      }"""
    x = normal(4, 6)
    y = x.copy()
    y[1::2, ::2] = [[1, 2, 3], [4, 5, 6]]
    check(text, [x], [y.T, x.reshape(8, 3)])


def test_a_buffer_of_buffers_and_one_that_grows():
    text = """
      func.func @f(%x: memref<2xf32>) -> memref<3xf32> {
        %small = memref.alloc() : memref<2xf32>
        memref.copy %x, %small : memref<2xf32> to memref<2xf32>
        %holder = memref.alloc() : memref<1xmemref<2xf32>>
        affine.store %small, %holder[0] : memref<1xmemref<2xf32>>
        %again = affine.load %holder[0] : memref<1xmemref<2xf32>>
        memref.dealloc %holder : memref<1xmemref<2xf32>>
        %y = memref.realloc %again : memref<2xf32> to memref<3xf32>
        %last = arith.constant 7.0 : f32
        affine.store %last, %y[2] : memref<3xf32>
        return %y : memref<3xf32>
      }"""
    check(text, [floats(1, 2)], [floats(1, 2, 7)])


def test_a_function_frees_its_argument_and_a_buffer_in_another_memory_space():
    text = """
      func.func @f(%x: memref<4xf32>) -> f32 {
        %copy = memref.alloc() : memref<4xf32>
        memref.copy %x, %copy : memref<4xf32> to memref<4xf32>
        %y = call @consume(%copy) : (memref<4xf32>) -> f32
        return %y : f32
      }
      func.func private @consume(%x: memref<4xf32>) -> f32 {
        %fast = memref.alloc() : memref<4xf32, 1>
        memref.copy %x, %fast : memref<4xf32> to memref<4xf32, 1>
        %y = affine.load %fast[1] : memref<4xf32, 1>
        memref.dealloc %x : memref<4xf32>
        memref.dealloc %fast : memref<4xf32, 1>
        return %y : f32
      }"""
    check(text, [floats(1, 2, 3, 4)], [np.array(2, np.float32)])


def test_vector_contraction_with_transfers_past_the_edge():
    text = """
      #maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
               affine_map<(i, j, k) -> (i, j)>]
      func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
        %c0 = arith.constant 0 : index
        %zero = arith.constant 0.0 : f32
        %left = vector.transfer_read %a[%c0, %c0], %zero : memref<?x?xf32>, vector<4x8xf32>
        %right = vector.transfer_read %b[%c0, %c0], %zero
          {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<?x?xf32>, vector<8x4xf32>
        %start = vector.transfer_read %c[%c0, %c0], %zero : memref<?x?xf32>, vector<4x4xf32>
        %sum = vector.contract {indexing_maps = #maps,
                                iterator_types = ["parallel", "parallel", "reduction"]}
          %left, %right, %start : vector<4x8xf32>, vector<8x4xf32> into vector<4x4xf32>
        vector.transfer_write %sum, %c[%c0, %c0] : vector<4x4xf32>, memref<?x?xf32>
        return
      }"""
    a, b, c = normal(3, 7), normal(2, 7), normal(3, 2)
    check(text, [a, b, c], [c + a @ b.T])


def test_vector_masks_reductions_and_shuffles():
    text = """
      func.func @f(%x: memref<3x4xf32>, %n: index, %sums: memref<4xf32>, %picked: memref<2x2xf32>) {
        %c0 = arith.constant 0 : index
        %zero = arith.constant 0.0 : f32
        %zeros = arith.constant dense<0.0> : vector<4xf32>
        %mask = vector.create_mask %n, %n : vector<3x4xi1>
        %rows = vector.mask %mask {
          vector.transfer_read %x[%c0, %c0], %zero {in_bounds = [true, true]}
            : memref<3x4xf32>, vector<3x4xf32>
        } : vector<3x4xi1> -> vector<3x4xf32>
        %turned = vector.transpose %rows, [1, 0] : vector<3x4xf32> to vector<4x3xf32>
        %total = vector.multi_reduction <add>, %turned, %zeros [1]
          : vector<4x3xf32> to vector<4xf32>
        vector.store %total, %sums[%c0] : memref<4xf32>, vector<4xf32>
        %corner = vector.extract_strided_slice %rows {offsets = [0, 0], sizes = [2, 2],
          strides = [1, 1]} : vector<3x4xf32> to vector<2x2xf32>
        %each:4 = vector.to_elements %corner : vector<2x2xf32>
        %back = vector.from_elements %each#3, %each#0, %each#1, %zero : vector<2x2xf32>
        vector.store %back, %picked[%c0, %c0] : memref<2x2xf32>, vector<2x2xf32>
        return
      }"""
    x = normal(3, 4)
    picked = floats(x[1, 1], x[0, 0], x[0, 1], 0).reshape(2, 2)
    check(text, [x, np.array(2)], [np.pad(x[:2, :2].sum(0), (0, 2)), picked])


def test_vector_gather_and_a_column():
    text = """
      func.func @f(%x: memref<5x4xf32>, %at: memref<4xi32>, %y: memref<2x4xf32>) {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %zero = arith.constant 0.0 : f32
        %all = arith.constant dense<true> : vector<4xi1>
        %column = vector.transfer_read %x[%c1, %c1], %zero
          {permutation_map = affine_map<(i, j) -> (i)>} : memref<5x4xf32>, vector<4xf32>
        vector.transfer_write %column, %y[%c0, %c0] : vector<4xf32>, memref<2x4xf32>
        %places = vector.load %at[%c0] : memref<4xi32>, vector<4xi32>
        %taken = vector.gather %x[%c1, %c0] [%places], %all, %column
          : memref<5x4xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
        vector.transfer_write %taken, %y[%c1, %c0] : vector<4xf32>, memref<2x4xf32>
        return
      }"""
    x, at = normal(5, 4), np.array([3, 0, 0, 2], np.int32)
    check(text, [x, at], [np.stack([x[1:, 1], x[1, at]])])


def test_complex_numbers():
    text = """
      func.func @f(%re: f64, %im: f64) -> (f64, f64, f64) {
        %z = complex.create %re, %im : complex<f64>
        %other = complex.constant [2.0, -1.0] : complex<f64>
        %power = complex.exp %z : complex<f64>
        %ratio = complex.div %power, %other : complex<f64>
        %y = complex.log1p %ratio : complex<f64>
        %0 = complex.re %y : complex<f64>
        %1 = complex.im %y : complex<f64>
        %2 = complex.abs %y : complex<f64>
        return %0, %1, %2 : f64, f64, f64
      }"""
    y = np.log1p(np.exp(0.5 + 1.25j) / (2 - 1j))
    check(text, [np.array(0.5), np.array(1.25)], [y.real, y.imag, abs(y)], rtol=1e-12, atol=0)


@pytest.mark.parametrize("level", LEVELS)
def test_math_that_no_onnx_op_uses(level):
    text = """
      func.func @f(%a: f32, %b: f32, %n: i32) -> (f32, f32, f32, f32, f32, i32, i1) {
        %0 = math.atan2 %a, %b : f32
        %1 = math.fpowi %a, %n : f32, i32
        %2 = math.exp2 %b : f32
        %3 = math.clampf %a to [%b, %2] : f32
        %4, %5 = math.sincos %a : f32
        %6 = math.ctlz %n : i32
        %7 = math.isfinite %a : f32
        return %0, %1, %2, %3, %5, %6, %7 : f32, f32, f32, f32, f32, i32, i1
      }"""
    a, b = floats(1.5, -2)
    expected = [*floats(np.arctan2(a, b), a**3, 0.25, 0.25, np.cos(a)), np.int32(30), np.True_]
    assert_close(run(text, [a, b, np.int32(3)], level), expected)


@pytest.mark.parametrize(
    ("op", "body"),
    [
        (
            "arith.truncf",
            """%t = arith.truncf %x : f32 to f8E4M3FN
               %y = arith.extf %t : f8E4M3FN to f32""",
        ),
        ("gpu.subgroup_reduce", "%y = gpu.subgroup_reduce add %x : (f32) -> f32"),
        (
            "vector.broadcast",
            """%v = vector.broadcast %x : f32 to vector<[4]xf32>
               %y = vector.reduction <add>, %v : vector<[4]xf32> into f32""",
        ),
        ("other.op", '%y = "other.op"(%x) : (f32) -> f32'),
        (
            "memref.alloc",
            """%m = memref.alloc() : memref<4xf32, strided<[2]>>
               %y = affine.load %m[0] : memref<4xf32, strided<[2]>>""",
        ),
        (
            "other.make",
            """%c0 = arith.constant 0 : index
               %c1 = arith.constant 1 : index
               %c9 = arith.constant 9 : index
               %first = "other.make"(%x) : (f32) -> !other.value
               %last = scf.for %i = %c0 to %c9 step %c1 iter_args(%v = %first) -> !other.value {
                 %next = "other.step"(%v) : (!other.value) -> !other.value
                 scf.yield %next : !other.value
               }
               %y = "other.read"(%last) : (!other.value) -> f32""",
        ),
    ],
    ids=lambda value: value if " " not in value else "",
)
def test_an_op_with_no_lowering_is_named(op, body):
    text = f"func.func @f(%x: f32) -> f32 {{ {body} return %y : f32 }}"
    assert f"'{op}' has no lowering" in refusal(text, [], "-O0")
