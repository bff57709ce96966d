"""Memrefs with strides, offsets and alignments of their own, given contiguous inputs."""

import numpy as np
import pytest
from stairwell import check, ints, normal, refusal


def doubling(buffer):
    """Doubles its argument in place, and so has it as its output."""
    return f"""
      func.func @f(%x: {buffer}) {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %rows = memref.dim %x, %c0 : {buffer}
        %columns = memref.dim %x, %c1 : {buffer}
        affine.for %i = 0 to %rows {{ affine.for %j = 0 to %columns {{
          %value = affine.load %x[%i, %j] : {buffer}
          %twice = arith.addf %value, %value : f32
          affine.store %twice, %x[%i, %j] : {buffer}
        }} }}
        return
      }}"""


@pytest.mark.parametrize(
    "buffer",
    [
        "memref<?x?xf32, strided<[1, ?]>>",
        "memref<?x?xf32, strided<[300, 1]>>",
        "memref<?x?xf32, strided<[?, 2], offset: ?>>",
        "memref<?x?xf32, strided<[?, ?], offset: 9>>",
        "memref<3x5xf32, strided<[1, 3], offset: 2>>",
        "memref<3x5xf32, strided<[-5, -1]>>",
        "memref<3x?xf32, strided<[?, -1], offset: ?>>",
        "memref<3x5xf32, affine_map<(i, j) -> (i + 4 * j)>>",
    ],
)
def test_an_input_is_copied_into_its_layout(buffer):
    x = normal(3, 5)
    check(doubling(buffer), [x], [2 * x])


def test_strides_are_what_the_type_says():
    text = """
      func.func @f(%x: memref<2x3xi64, strided<[1, 2]>>) -> memref<6xi64> {
        %flat = memref.reinterpret_cast %x to offset: [0], sizes: [6], strides: [1]
          : memref<2x3xi64, strided<[1, 2]>> to memref<6xi64>
        return %flat : memref<6xi64>
      }"""
    check(text, [np.arange(6).reshape(2, 3)], [ints(0, 3, 1, 4, 2, 5)])


def test_rows_longer_than_their_stride_are_refused():
    message = refusal(doubling("memref<?x?xf32, strided<[4, 1]>>"), [normal(3, 5)])
    assert "input 'input_0' does not fit the strides of" in message


def test_alignments_are_kept():
    text = """
      memref.global "private" constant @table : memref<64xf32> = dense<2.0> {alignment = 1024}
      func.func @f(%x: memref<64xf32>) -> (memref<64xf32>, index) {
        %given = memref.assume_alignment %x, 256 : memref<64xf32>
        %table = memref.get_global @table : memref<64xf32>
        %y = memref.alloc() {alignment = 8192} : memref<64xf32>
        %scratch = memref.alloc() {alignment = 2048} : memref<3xf32>
        %c0 = arith.constant 0 : index
        %a = vector.load %given[%c0] {alignment = 256} : memref<64xf32>, vector<64xf32>
        %b = vector.load %table[%c0] {alignment = 1024} : memref<64xf32>, vector<64xf32>
        %c = arith.mulf %a, %b : vector<64xf32>
        vector.store %c, %y[%c0] {alignment = 256} : memref<64xf32>, vector<64xf32>
        %p = memref.extract_aligned_pointer_as_index %x : memref<64xf32> -> index
        %q = memref.extract_aligned_pointer_as_index %y : memref<64xf32> -> index
        %r = memref.extract_aligned_pointer_as_index %scratch : memref<3xf32> -> index
        memref.dealloc %scratch : memref<3xf32>
        %off = affine.apply
            affine_map<(p, q, r) -> (p mod 256 + q mod 8192 + r mod 2048)>(%p, %q, %r)
        return %y, %off : memref<64xf32>, index
      }"""
    x = normal(64)
    check(text, [x], [2 * x, np.array(0)])
