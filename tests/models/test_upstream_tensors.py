"""linalg, tensor and tosa against NumPy, and what happens to sizes that do not fit."""

import subprocess

import numpy as np
import pytest
from stairwell import BIN, LEVELS, check, floats, ints, normal, refusal, save

MATMUL = """
  func.func @f(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %y = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>)
      -> tensor<?x?xf32>
    return %y : tensor<?x?xf32>
  }"""

ADD = """
  func.func @f(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
    %sum = arith.addf %a, %b : tensor<?xf32>
    %y = math.tanh %sum : tensor<?xf32>
    return %y : tensor<?xf32>
  }"""

CONCAT = """
  func.func @f(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %y = tensor.concat dim(0) %a, %b : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
    return %y : tensor<?x?xf32>
  }"""

SLICE = """
  func.func @f(%x: tensor<?xf32>, %start: index) -> tensor<3xf32> {
    %y = tensor.extract_slice %x[%start] [3] [2] : tensor<?xf32> to tensor<3xf32>
    return %y : tensor<3xf32>
  }"""

UNPACK = """
  func.func @f(%x: tensor<?x4xf32>, %into: tensor<?xf32>) -> tensor<?xf32> {
    %y = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %into
      : tensor<?x4xf32> -> tensor<?xf32>
    return %y : tensor<?xf32>
  }"""

RESHAPE = """
  func.func @f(%x: tensor<?xf32>, %shape: tensor<2xi64>) -> tensor<?x?xf32> {
    %y = tensor.reshape %x(%shape) : (tensor<?xf32>, tensor<2xi64>) -> tensor<?x?xf32>
    return %y : tensor<?x?xf32>
  }"""

SOFTMAX = """
  func.func @f(%x: tensor<?x?xf32>, %into: tensor<?x?xf32>) -> tensor<?x?xf32> {
    %y = linalg.softmax dimension(0) ins(%x : tensor<?x?xf32>) outs(%into : tensor<?x?xf32>)
      -> tensor<?x?xf32>
    return %y : tensor<?x?xf32>
  }"""


def softmax(x: np.ndarray, axis: int) -> np.ndarray:
    powers = np.exp(x - x.max(axis, keepdims=True))
    return np.asarray(powers / powers.sum(axis, keepdims=True))


def windows(x: np.ndarray, size: int, stride: int) -> np.ndarray:
    """Of an NHWC image, as N, H, W, C, row, column."""
    return np.lib.stride_tricks.sliding_window_view(x, (size, size), (1, 2))[:, ::stride, ::stride]


def test_matmul_as_text_and_as_bytecode(tmp_path):
    a, b, c = normal(37, 70), normal(70, 19), normal(37, 19)
    check(MATMUL, [a, b, c], [a @ b + c], "--threads", 2)
    bytecode = tmp_path / "model.mlirbc"
    command = [BIN / "stairwell-opt", save(MATMUL, tmp_path), "--emit-bytecode", "-o", bytecode]
    subprocess.run(command, check=True)
    check(bytecode, [a, b, c], [a @ b + c])


def test_arithmetic_on_tensors_with_no_tensor_op():
    a, b = normal(9), normal(9, seed=1)
    check(ADD, [a, b], [np.tanh(a + b)])


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("text", "inputs", "place"),
    [
        (MATMUL, [normal(3, 40), normal(5, 2), normal(3, 2)], "linalg.matmul at line 3"),
        (MATMUL, [normal(300, 5), normal(5, 200), normal(3, 2)], "linalg.matmul at line 3"),
        (ADD, [normal(9), normal(4)], "at line"),
        (CONCAT, [normal(2, 3), normal(2, 50)], "at line 3"),
        (CONCAT, [normal(2, 50), normal(2, 3)], "at line 3"),
        (SLICE, [normal(7), np.array(3)], "at line 3"),
        (RESHAPE, [normal(6), ints(20, 30)], "at line 3"),
        (UNPACK, [normal(2, 4), normal(50)], "at line 3"),
        (SOFTMAX, [normal(50, 4), normal(2, 4)], "at line 3"),
    ],
    ids=["depth", "result", "add", "wider", "narrower", "slice", "reshape", "unpack", "softmax"],
)
def test_sizes_that_do_not_fit_end_the_run(text, inputs, place, level):
    assert place in refusal(text, inputs, level)


def test_concat_slice_and_reshape():
    a, b, x = normal(2, 3), normal(4, 3), normal(7)
    check(CONCAT, [a, b], [np.concatenate([a, b])])
    check(CONCAT, [a[:0], b], [b])
    check(SLICE, [x, np.array(2)], [x[2::2]])
    check(RESHAPE, [b.ravel(), ints(2, 6)], [b.reshape(2, 6)])


def test_softmax():
    x = normal(5, 3) * 100
    check(SOFTMAX, [x, x], [softmax(x, 0)])
    on_buffers = """
      func.func @f(%x: memref<5x3xf32>, %y: memref<5x3xf32>) {
        linalg.softmax dimension(1) ins(%x : memref<5x3xf32>) outs(%y : memref<5x3xf32>)
        return
      }"""
    check(on_buffers, [x], [softmax(x, 1)])


def test_pack_and_unpack():
    text = """
      func.func @f(%x: tensor<5x7xf32>) -> (tensor<2x3x2x4xf32>, tensor<5x7xf32>) {
        %fill = arith.constant 9.0 : f32
        %tiles = tensor.empty() : tensor<2x3x2x4xf32>
        %packed = linalg.pack %x padding_value(%fill : f32) outer_dims_perm = [1, 0]
          inner_dims_pos = [0, 1] inner_tiles = [2, 4] into %tiles
          : tensor<5x7xf32> -> tensor<2x3x2x4xf32>
        %plain = tensor.empty() : tensor<5x7xf32>
        %again = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [0, 1]
          inner_tiles = [2, 4] into %plain : tensor<2x3x2x4xf32> -> tensor<5x7xf32>
        return %packed, %again : tensor<2x3x2x4xf32>, tensor<5x7xf32>
      }"""
    x = normal(5, 7)
    tiles = np.pad(x, (0, 1), constant_values=9).reshape(3, 2, 2, 4).transpose(2, 0, 1, 3)
    check(text, [x], [tiles, x])
    check(UNPACK, [normal(3, 4), normal(10)], [normal(3, 4).ravel()[:10]])


def test_generic_with_a_reduction_indices_and_two_results():
    text = """
      #all = affine_map<(i, j) -> (i, j)>
      #row = affine_map<(i, j) -> (i)>
      func.func @f(%x: tensor<?x6xf32>) -> (tensor<?xf32>, tensor<?xi64>) {
        %first = arith.constant 0 : index
        %low = arith.constant 0xFF800000 : f32
        %none = arith.constant -1 : i64
        %rows = tensor.dim %x, %first : tensor<?x6xf32>
        %lows = tensor.splat %low[%rows] : tensor<?xf32>
        %nones = tensor.splat %none[%rows] : tensor<?xi64>
        %y:2 = linalg.generic {indexing_maps = [#all, #row, #row],
                               iterator_types = ["parallel", "reduction"]}
            ins(%x : tensor<?x6xf32>) outs(%lows, %nones : tensor<?xf32>, tensor<?xi64>) {
        ^bb0(%value: f32, %best: f32, %where: i64):
          %j = linalg.index 1 : index
          %here = arith.index_cast %j : index to i64
          %more = arith.cmpf ogt, %value, %best : f32
          %0 = arith.select %more, %value, %best : f32
          %1 = arith.select %more, %here, %where : i64
          linalg.yield %0, %1 : f32, i64
        } -> (tensor<?xf32>, tensor<?xi64>)
        return %y#0, %y#1 : tensor<?xf32>, tensor<?xi64>
      }"""
    x = normal(11, 6)
    check(text, [x], [x.max(1), x.argmax(1)])


def test_padding_convolution_and_pooling():
    text = """
      func.func @f(%x: tensor<1x7x7x2xf32>, %w: tensor<3x3x2x5xf32>) -> tensor<1x3x3x5xf32> {
        %zero = arith.constant 0.0 : f32
        %padded = tensor.pad %x low[0, 1, 1, 0] high[0, 1, 1, 0] {
        ^bb0(%n: index, %i: index, %j: index, %c: index):
          tensor.yield %zero : f32
        } : tensor<1x7x7x2xf32> to tensor<1x9x9x2xf32>
        %zeros = arith.constant dense<0.0> : tensor<1x4x4x5xf32>
        %conv = linalg.conv_2d_nhwc_hwcf {strides = dense<2> : tensor<2xi64>}
          ins(%padded, %w : tensor<1x9x9x2xf32>, tensor<3x3x2x5xf32>)
          outs(%zeros : tensor<1x4x4x5xf32>) -> tensor<1x4x4x5xf32>
        %window = tensor.empty() : tensor<2x2xf32>
        %lows = arith.constant dense<-99.0> : tensor<1x3x3x5xf32>
        %y = linalg.pooling_nhwc_max ins(%conv, %window : tensor<1x4x4x5xf32>, tensor<2x2xf32>)
          outs(%lows : tensor<1x3x3x5xf32>) -> tensor<1x3x3x5xf32>
        return %y : tensor<1x3x3x5xf32>
      }"""
    x, w = normal(1, 7, 7, 2), normal(3, 3, 2, 5)
    padded = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
    conv = np.einsum("nhwcij,ijcf->nhwf", windows(padded, 3, 2), w)
    check(text, [x, w], [windows(conv, 2, 1).max((4, 5))])


def test_named_ops_reshapes_and_an_argument_as_a_result():
    text = """
      func.func @f(%x: tensor<4x6xf32>) -> (tensor<2x3xf32>, tensor<24xf32>, tensor<4x6xf32>) {
        %empty = tensor.empty() : tensor<6x4xf32>
        %turned = linalg.transpose ins(%x : tensor<4x6xf32>) outs(%empty : tensor<6x4xf32>)
          permutation = [1, 0]
        %powers = linalg.elementwise kind=#linalg.elementwise_kind<exp>
          ins(%turned : tensor<6x4xf32>) outs(%empty : tensor<6x4xf32>) -> tensor<6x4xf32>
        %split = tensor.expand_shape %powers [[0, 1], [2]] output_shape [2, 3, 4]
          : tensor<6x4xf32> into tensor<2x3x4xf32>
        %ones = arith.constant dense<1.0> : tensor<2x3xf32>
        %sums = linalg.reduce { arith.addf } ins(%split : tensor<2x3x4xf32>)
          outs(%ones : tensor<2x3xf32>) dimensions = [2]
        %flat = tensor.collapse_shape %turned [[0, 1]] : tensor<6x4xf32> into tensor<24xf32>
        return %sums, %flat, %x : tensor<2x3xf32>, tensor<24xf32>, tensor<4x6xf32>
      }"""
    x = normal(4, 6)
    check(text, [x], [1 + np.exp(x.T).reshape(2, 3, 4).sum(2), x.T.ravel(), x])


def test_tiles_that_do_not_divide_in_a_forall():
    text = """
      func.func @f(%x: tensor<70x90xf32>, %into: tensor<70x90xf32>) -> tensor<70x90xf32> {
        %y = scf.forall (%i) = (0) to (70) step (16) shared_outs(%all = %into)
            -> tensor<70x90xf32> {
          %rows = affine.min affine_map<(i) -> (70 - i, 16)>(%i)
          %in = tensor.extract_slice %x[%i, 0] [%rows, 90] [1, 1]
            : tensor<70x90xf32> to tensor<?x90xf32>
          %out = tensor.extract_slice %all[%i, 0] [%rows, 90] [1, 1]
            : tensor<70x90xf32> to tensor<?x90xf32>
          %tile = linalg.square ins(%in : tensor<?x90xf32>) outs(%out : tensor<?x90xf32>)
            -> tensor<?x90xf32>
          scf.forall.in_parallel {
            tensor.parallel_insert_slice %tile into %all[%i, 0] [%rows, 90] [1, 1]
              : tensor<?x90xf32> into tensor<70x90xf32>
          }
        }
        return %y : tensor<70x90xf32>
      }"""
    x = normal(70, 90)
    check(text, [x], [x * x], "--threads", 2)


def test_a_loop_that_carries_a_new_tensor_through_a_call():
    text = """
      func.func @f(%x: tensor<3xf32>, %count: index) -> tensor<3xf32> {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %y = scf.for %i = %c0 to %count step %c1 iter_args(%t = %x) -> tensor<3xf32> {
          %next = func.call @rotate(%t) : (tensor<3xf32>) -> tensor<3xf32>
          scf.yield %next : tensor<3xf32>
        }
        return %y : tensor<3xf32>
      }
      func.func private @rotate(%t: tensor<3xf32>) -> tensor<3xf32> {
        %y = tensor.generate {
        ^bb0(%i: index):
          %j = affine.apply affine_map<(i) -> ((i + 1) mod 3)>(%i)
          %value = tensor.extract %t[%j] : tensor<3xf32>
          tensor.yield %value : f32
        } : tensor<3xf32>
        return %y : tensor<3xf32>
      }"""
    check(text, [floats(1, 2, 3), np.array(5)], [floats(3, 1, 2)])


def test_linalg_on_buffers_that_the_file_frees():
    text = """
      func.func @f(%a: memref<4x5xf32>, %x: memref<5xf32>, %y: memref<4xf32>) {
        %twice = memref.alloc() : memref<5xf32>
        linalg.add ins(%x, %x : memref<5xf32>, memref<5xf32>) outs(%twice : memref<5xf32>)
        linalg.matvec ins(%a, %twice : memref<4x5xf32>, memref<5xf32>) outs(%y : memref<4xf32>)
        memref.dealloc %twice : memref<5xf32>
        return
      }"""
    a, x, y = normal(4, 5), normal(5), normal(4)
    check(text, [a, x, y], [y + 2 * a @ x])


def test_a_transform_script_beside_the_function():
    script = """
      module attributes {transform.with_named_sequence} {
        transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
          %matmul = transform.structured.match ops{["linalg.matmul"]} in %root
            : (!transform.any_op) -> !transform.any_op
          %tile, %loops:2 = transform.structured.tile_using_for %matmul tile_sizes [4, 0, 8]
            : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
          transform.yield
        }
      }"""
    a, b, c = normal(9, 19), normal(19, 3), normal(9, 3)
    check(MATMUL + script, [a, b, c], [a @ b + c])
    check(MATMUL + script, [a, b, c], [a @ b + c], "--pipeline", "transform-interpreter")


def test_tosa_broadcasts_and_reshapes():
    text = """
      func.func @f(%x: tensor<2x3x4xf32>, %y: tensor<2x1x4xf32>) -> tensor<8xf32> {
        %sum = tosa.add %x, %y : (tensor<2x3x4xf32>, tensor<2x1x4xf32>) -> tensor<2x3x4xf32>
        %most = tosa.reduce_max %sum {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<2x1x4xf32>
        %shape = tosa.const_shape {values = dense<8> : tensor<1xindex>} : () -> !tosa.shape<1>
        %flat = tosa.reshape %most, %shape : (tensor<2x1x4xf32>, !tosa.shape<1>) -> tensor<8xf32>
        return %flat : tensor<8xf32>
      }"""
    x, y = normal(2, 3, 4), normal(2, 1, 4)
    check(text, [x, y], [(x + y).max(axis=1).ravel()])


def test_an_unranked_result_gets_its_shape():
    text = """
      func.func @f(%x: tensor<2x3xf32>, %y: tensor<1x3xf32>) -> tensor<*xf32> {
        %difference = tosa.sub %x, %y : (tensor<2x3xf32>, tensor<1x3xf32>) -> tensor<*xf32>
        %power = tosa.exp %difference : (tensor<*xf32>) -> tensor<*xf32>
        return %power : tensor<*xf32>
      }"""
    x, y = normal(2, 3), normal(1, 3)
    check(text, [x, y], [np.exp(x - y)])


def test_a_tosa_network():
    text = """
      func.func @f(%x: tensor<1x6x6x2xf32>, %w: tensor<4x3x3x2xf32>, %b: tensor<4xf32>)
          -> (tensor<1x2x2x4xf32>, tensor<1x2x2xi32>) {
        %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
        %conv = tosa.conv2d %x, %w, %b, %zero, %zero {acc_type = f32, dilation = array<i64: 1, 1>,
            pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
          : (tensor<1x6x6x2xf32>, tensor<4x3x3x2xf32>, tensor<4xf32>, tensor<1xf32>, tensor<1xf32>)
          -> tensor<1x4x4x4xf32>
        %soft = tosa.sigmoid %conv : (tensor<1x4x4x4xf32>) -> tensor<1x4x4x4xf32>
        %y = tosa.avg_pool2d %soft, %zero, %zero {acc_type = f32, kernel = array<i64: 2, 2>,
            pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>}
          : (tensor<1x4x4x4xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x2x4xf32>
        %best = tosa.argmax %y {axis = 3 : i32} : (tensor<1x2x2x4xf32>) -> tensor<1x2x2xi32>
        return %y, %best : tensor<1x2x2x4xf32>, tensor<1x2x2xi32>
      }"""
    x, w, b = normal(1, 6, 6, 2), normal(4, 3, 3, 2), normal(4)
    conv = np.einsum("nhwcij,fijc->nhwf", windows(x, 3, 1), w) + b
    y = windows(1 / (1 + np.exp(-conv)), 2, 2).mean((4, 5))
    check(text, [x, w, b], [y, y.argmax(3).astype(np.int32)])


def test_tosa_control_flow():
    text = """
      func.func @f(%x: tensor<f32>, %limit: tensor<f32>) -> tensor<f32> {
        %y = tosa.while_loop (%t = %x) : (tensor<f32>) -> tensor<f32> {
          %below = tosa.greater %limit, %t : (tensor<f32>, tensor<f32>) -> tensor<i1>
          tosa.yield %below : tensor<i1>
        } do {
        ^bb0(%t: tensor<f32>):
          %twice = tosa.add %t, %t : (tensor<f32>, tensor<f32>) -> tensor<f32>
          tosa.yield %twice : tensor<f32>
        }
        return %y : tensor<f32>
      }"""
    check(text, [np.array(3, np.float32), np.array(50, np.float32)], [np.array(96, np.float32)])


def test_an_op_with_no_lowering_is_named():
    text = """
      func.func @f(%x: tensor<4xf32>, %at: tensor<2x1xi64>, %new: tensor<2x1xf32>)
          -> tensor<4xf32> {
        %y = tensor.scatter %new into %x[%at] scatter_dims([0]) unique
          : (tensor<2x1xf32>, tensor<4xf32>, tensor<2x1xi64>) -> tensor<4xf32>
        return %y : tensor<4xf32>
      }"""
    assert "tensor.scatter" in refusal(text)
