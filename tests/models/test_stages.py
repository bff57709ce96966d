"""Stages that are exported and opened again, and files in upstream dialects."""

import json

import numpy as np
import pytest
from stairwell import CHECKOUT, check, cli

SAMPLES = CHECKOUT / "resources" / "samples"
RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("name", "level", "form"), [("attention", "-O3", "mlir"), ("residual", "-O0", "bytecode")]
)
def test_every_exported_stage_gives_the_same_results(tmp_path, name, level, form):
    model = SAMPLES / name / f"{name}.onnx"
    stages = json.loads(cli("passes", model, level, "--json"))["stages"][:-3]
    assert stages[-1]["pass"] == "convert-krnl-to-llvm"
    for stage in stages:
        if stage["changed"]:
            file = tmp_path / f"{stage['index']}-{stage['pass']}.{form}"
            cli("export", model, level, "--emit", form, "--after", stage["index"], "-o", file)
            report = cli("run", file, "--data", model.parent / "test_data_set_0", "--json")
            assert json.loads(report)["outputs"][0]["agrees"]


def floats(*shape: int) -> np.ndarray:
    return RANDOM.standard_normal(shape).astype(np.float32)


def test_linalg_on_tensors():
    a, b = floats(5, 7), floats(7, 3)
    check(
        """
        func.func @f(%a: tensor<?x7xf32>, %b: tensor<7x3xf32>) -> tensor<?x3xf32> {
          %first = arith.constant 0 : index
          %zero = arith.constant 0.0 : f32
          %rows = tensor.dim %a, %first : tensor<?x7xf32>
          %empty = tensor.empty(%rows) : tensor<?x3xf32>
          %start = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x3xf32>) -> tensor<?x3xf32>
          %product = linalg.matmul ins(%a, %b : tensor<?x7xf32>, tensor<7x3xf32>)
                                   outs(%start : tensor<?x3xf32>) -> tensor<?x3xf32>
          %result = math.tanh %product : tensor<?x3xf32>
          return %result : tensor<?x3xf32>
        }""",
        [a, b],
        [np.tanh(a @ b)],
    )


def test_tensor_slices_padding_and_arguments_as_results():
    x = floats(4, 6)
    check(
        """
        func.func @f(%x: tensor<4x6xf32>) -> (tensor<2x3xf32>, tensor<5x6xf32>, tensor<4x6xf32>) {
          %zero = arith.constant 0.0 : f32
          %part = tensor.extract_slice %x[1, 0] [2, 3] [1, 2] : tensor<4x6xf32> to tensor<2x3xf32>
          %padded = tensor.pad %x low[1, 0] high[0, 0] {
          ^bb0(%i: index, %j: index):
            tensor.yield %zero : f32
          } : tensor<4x6xf32> to tensor<5x6xf32>
          return %part, %padded, %x : tensor<2x3xf32>, tensor<5x6xf32>, tensor<4x6xf32>
        }""",
        [x],
        [x[1:3, ::2], np.pad(x, [(1, 0), (0, 0)]), x],
    )


def test_tosa():
    x, y = floats(2, 3, 4), floats(2, 1, 4)
    check(
        """
        func.func @f(%x: tensor<2x3x4xf32>, %y: tensor<2x1x4xf32>) -> tensor<8xf32> {
          %sum = tosa.add %x, %y : (tensor<2x3x4xf32>, tensor<2x1x4xf32>) -> tensor<2x3x4xf32>
          %most = tosa.reduce_max %sum {axis = 1 : i32} : (tensor<2x3x4xf32>) -> tensor<2x1x4xf32>
          %shape = tosa.const_shape {values = dense<8> : tensor<1xindex>} : () -> !tosa.shape<1>
          %flat = tosa.reshape %most, %shape : (tensor<2x1x4xf32>, !tosa.shape<1>) -> tensor<8xf32>
          return %flat : tensor<8xf32>
        }""",
        [x, y],
        [(x + y).max(axis=1).ravel()],
    )


def test_affine_and_scf_on_buffers():
    x = floats(9)
    check(
        """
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
        }""",
        [x, np.zeros(9, np.float32)],
        [np.cumsum(np.maximum(x, 0))],
    )
