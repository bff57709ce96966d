"""MLIR as people have it runs with right results: of 2020, from onnx-mlir, and upstream's."""

import json

import numpy as np
import pytest
from stairwell import assert_close, check, cli, floats, normal, refusal, run

X = normal(3, 4, 5)


def old_function(inputs: list[str], body: str, result: str = "f32") -> str:
    """`body` computes %y from %a, %b, ... An op's OF stands for the types of all of them."""
    types = [f"tensor<{each}>" for each in inputs]
    arguments = ", ".join(f"%{name}: {each}" for name, each in zip("abc", types, strict=False))
    body = body.replace("OF", f": ({', '.join(types)}) -> tensor<*x{result}>")
    return f"""func @f({arguments}) -> tensor<*x{result}> {{
      {body}
      "std.return"(%y) : (tensor<*x{result}>) -> ()
    }}"""


def softmax(x: np.ndarray, axes: tuple[int, ...]) -> np.ndarray:
    return np.asarray(np.exp(x) / np.exp(x).sum(axes, keepdims=True))


@pytest.mark.parametrize(
    ("op", "expected"),
    [
        ('"onnx.Softmax"(%a)', softmax(X, (1, 2))),
        ('"onnx.Softmax"(%a) {axis = 2 : i64}', softmax(X, (2,))),
        ('"onnx.ReduceProd"(%a) {axes = [0, -1], keepdims = 0 : i64}', X.prod((0, 2))),
        ('"onnx.ReduceSum"(%a)', X.sum(keepdims=True)),
        ('"onnx.Unsqueeze"(%a) {axes = [1]}', X[:, None]),
        (
            '"onnx.Selu"(%a) {alpha = 0.5 : f32, gamma = 3.0 : f32}',
            3 * np.where(X > 0, X, np.expm1(X) / 2),
        ),
        (
            '"onnx.PadConstantValuePad"(%a) {constant_value = 9.0 : f32,'
            " pads = [0, 1, 0, 0, 0, 2]}",
            np.pad(X, [(0, 0), (1, 0), (0, 2)], constant_values=9),
        ),
    ],
)
def test_ops_of_2020_mean_what_opset_11_says(op, expected):
    check(old_function(["?x4x5xf32"], f"%y = {op} OF"), [X], [expected])


def test_operands_that_were_attributes():
    body = """%none = constant unit
      %p = "onnx.Pad"(%a, %none, %none) {constant_value = dense<7.0> : tensor<1xf32>,
        pads = dense<[1, 0]> : tensor<2xi64>} : (tensor<3xf32>, none, none) -> tensor<*xf32>
      %y = "onnx.Reshape"(%p, %none) {shape = dense<[2, -1]> : tensor<2xi64>}
        : (tensor<*xf32>, none) -> tensor<*xf32>"""
    check(old_function(["3xf32"], body), [floats(1, 2, 3)], [floats(7, 1, 2, 3).reshape(2, 2)])


def test_logic_on_integers_is_bitwise():
    a, b = np.array([[12, -1, 5], [10, 7, 0]], np.int32)
    check(old_function(["3xi32"] * 2, '%y = "onnx.Xor"(%a, %b) OF', "i32"), [a, b], [a ^ b])


def test_reshape_by_a_run_time_shape_honours_0_and_minus_1():
    text = old_function(["?x4x5xf32", "3xi32"], '%y = "onnx.Reshape"(%a, %b) OF')
    check(text, [X, np.array([0, -1, 2], np.int32)], [X.reshape(3, 10, 2)])


def test_a_dynamic_size_of_1_broadcasts_on_either_side():
    text = old_function(["?x?xf32", "?xf32"], '%y = "onnx.Sub"(%a, %b) OF')
    for a, b in [(normal(3, 1), normal(4)), (normal(3, 4), normal(1))]:
        check(text, [a, b], [a - b])
    assert "Sub_0" in refusal(text, [normal(3, 4), normal(2)])


def test_loops_of_2020():
    text = """
      func @f(%x: memref<?xf32>) -> memref<?xf32> {
        %n = dim %x, 0 : memref<?xf32>
        %y = alloc(%n) : memref<?xf32>
        %loop = krnl.define_loops 1
        %scheduled = krnl.optimize_loops {
          krnl.return_loops %loop
        } : () -> !krnl.loop
        krnl.iterate(%scheduled) with (%loop -> %i = 0 to %n) {
          %value = load %x[%i] : memref<?xf32>
          %size = absf %value : f32
          %root = "krnl.sqrt"(%size) : (f32) -> f32
          store %root, %y[%i] : memref<?xf32>
        }
        return %y : memref<?xf32>
      }"""
    check(text, [floats(-4, 9)], [floats(2, 3)])


ONNX_MLIR = """
  module {
    func.func @main_graph(%x: tensor<3x4x5xf32> {onnx.name = "x"})
        -> (tensor<*xf64> {onnx.name = "y"}) {
      %none = "onnx.NoValue"() {value} : () -> none
      %low = onnx.Constant dense<-0.5> : tensor<f32>
      %0 = "onnx.Clip"(%x, %low, %none)
        : (tensor<3x4x5xf32>, tensor<f32>, none) -> tensor<3x4x5xf32>
      %1 = "onnx.MaxPoolSingleOut"(%0) {auto_pad = "NOTSET", ceil_mode = 0 : si64,
        kernel_shape = [2],
        onnx_node_name = "pool", storage_order = 0 : si64}
          : (tensor<3x4x5xf32>) -> tensor<3x4x4xf32>
      %2 = "onnx.SoftmaxV11"(%1) <{axis = 1 : si64}> : (tensor<3x4x4xf32>) -> tensor<3x4x4xf32>
      %3 = "onnx.ReduceMeanV13"(%2) {axes = [1], keepdims = 0 : si64}
        : (tensor<3x4x4xf32>) -> tensor<3x4xf32>
      %4 = "onnx.ReduceMax"(%3) {axes = [0], keepdims = 0 : si64}
        : (tensor<3x4xf32>) -> tensor<4xf32>
      %5 = "onnx.Cast"(%4) <{saturate = 1 : si64, to = f64}> : (tensor<4xf32>) -> tensor<4xf64>
      onnx.Return %5 : tensor<4xf64>
    }
    "onnx.EntryPoint"() {func = @main_graph} : () -> ()
  }"""
POOLED = np.maximum(np.maximum(X[..., 1:], X[..., :-1]), -0.5)

LINALG = """
  func.func @f(%a: tensor<?x5xf32>, %b: tensor<5x2xf32>, %c: tensor<?x2xf32>) -> tensor<?x2xf32> {
    %y = linalg.matmul ins(%a, %b : tensor<?x5xf32>, tensor<5x2xf32>) outs(%c : tensor<?x2xf32>)
      -> tensor<?x2xf32>
    %z = math.tanh %y : tensor<?x2xf32>
    return %z : tensor<?x2xf32>
  }"""

TOSA = """
  func.func @f(%x: tensor<3x4x5xf32>) -> tensor<3x4x5xf32> {
    %top = tosa.reduce_max %x {axis = 1 : i32} : (tensor<3x4x5xf32>) -> tensor<3x1x5xf32>
    %y = tosa.sub %x, %top : (tensor<3x4x5xf32>, tensor<3x1x5xf32>) -> tensor<3x4x5xf32>
    return %y : tensor<3x4x5xf32>
  }"""

LMHLO = """
  func @f(%x: memref<3x4x5xf32>, %init: memref<f32>, %y: memref<3x5xf32>) {
    "lmhlo.reduce"(%x, %init, %y) ({
    ^bb0(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>):
      "lmhlo.maximum"(%a, %b, %c) : (memref<f32>, memref<f32>, memref<f32>) -> ()
      "lmhlo.terminator"() : () -> ()
    }) {dimensions = dense<1> : tensor<1xi64>}
      : (memref<3x4x5xf32>, memref<f32>, memref<3x5xf32>) -> ()
    return
  }"""

A, B, C = normal(3, 5), normal(5, 2), normal(3, 2)
PROGRAMS = {
    "onnx-mlir": (ONNX_MLIR, [X], softmax(POOLED, (1, 2)).mean(1).max(0).astype(np.float64)),
    "linalg": (LINALG, [A, B, C], np.tanh(A @ B + C)),
    "tosa": (TOSA, [X], X - X.max(1, keepdims=True)),
    "lmhlo": (LMHLO, [X, np.zeros((), np.float32)], np.maximum(X.max(1), 0)),
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_every_stage_reopens_to_the_same_result(name, tmp_path):
    text, inputs, expected = PROGRAMS[name]
    check(text, inputs, [expected])
    source = tmp_path / "source.mlir"
    source.write_text(text)
    for stage in json.loads(cli("passes", source, "--json"))["stages"]:
        if stage["changed"]:
            form = ["mlir", "bytecode"][stage["index"] % 2]
            saved = tmp_path / f"stage.{form}"
            cli("export", source, "--emit", form, "--after", stage["index"], "-o", saved)
            assert_close(run(saved, inputs), [expected], note=stage["pass"])
        if stage["pass"] == "convert-krnl-to-llvm":
            break


def test_a_function_is_chosen_from_any_part_of_a_file_saved_on_windows():
    parts = [
        old_function(["2xf32"], f'%y = "onnx.{op}"(%a) OF').replace("@f", f"@{op}")
        for op in ["Relu", "Neg", "Abs"]
    ]
    text = f"\ufeff{parts[0]}\n// -----\n{parts[1]}\n{parts[2]}".replace("\n", "\r\n")
    assert_close(run(text, [floats(-1, 2)], "--function", "Abs"), [floats(1, 2)])
    assert "Relu, Neg, Abs" in refusal(text, [], "--function", "Sin")
    assert "model.mlir:7:23" in refusal(text.replace('Neg"(%a', 'Neg"(%b'), [], "--function", "Abs")
