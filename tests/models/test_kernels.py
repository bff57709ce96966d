"""Formulas and schedules as people write and edit them, and linalg's way into them."""

import itertools
import re

import numpy as np
import pytest
from stairwell import assert_close, check, cli, normal, opt, parse, passes_of, refusal, run, save

SOFTMAX = """func.func @main(%x: tensor<5x7x19xf32>) -> tensor<5x7x19xf32> {
  %y = kernel.formula "Softmax" (%i < 5, %j < 7, %k < 19) -> tensor<5x7x19xf32>[%i, %j, %k]
      SCHEDULE {
    %element = kernel.read %x[%i, %j, %k] : tensor<5x7x19xf32>
    %power = math.exp %element : f32
    %sum = kernel.fold addf %power over(%k) : f32
    %share = arith.divf %power, %sum : f32
    kernel.yield %share : f32
  }
  return %y : tensor<5x7x19xf32>
}"""


@pytest.mark.parametrize(
    "loops",
    [
        "loops = [[0], [1], [2]]",
        "loops = [[1], [0], [2]], parallel = 2, park = true",
        "loops = [[0, 1], [2]], vector = 1, lanes = [16, 4], park = true",
        "loops = [[1, 0], [2]], parallel = 1, chunk = 8, vector = 0, lanes = [4]",
        "loops = [[0], [1], [2]], parallel = 1, vector = 1, lanes = [8]",
    ],
)
def test_a_formula_gives_one_answer_under_every_schedule(loops):
    x = normal(5, 7, 19)
    text = SOFTMAX.replace("SCHEDULE", f"schedule<algorithm = loops, {loops}>")
    check(text, [x], [np.exp(x) / np.exp(x).sum(-1, keepdims=True)], "--threads", 3)


def test_a_schedule_that_cannot_be_followed_is_refused():
    text = SOFTMAX.replace("SCHEDULE", "schedule<algorithm = winograd, tile = [4]>")
    assert "cannot follow its schedule" in refusal(text)


@pytest.mark.parametrize(
    ("order", "tile"), list(itertools.product(["rows", "panels"], ["1, 1", "5, 24", "7, 3"]))
)
def test_a_product_follows_an_edited_schedule(tmp_path, order, tile):
    x, w = normal(23, 17), normal(17, 41)
    model = parse("(float[23,17] x) => (float[23,41] y) { p = MatMul(x, w)  y = Relu(p) }", w=w)
    stage = tmp_path / "stage.mlir"
    cli("export", save(model, tmp_path), "--after=choose-schedules", "--emit=mlir", "-o", stage)
    schedule = f'algorithm = product_by_{order}, microkernel = "f32", tile = [{tile}], parallel = 1'
    stage.write_text(re.sub(r"schedule<.*> {", f"schedule<{schedule}> {{", stage.read_text()))
    assert f"x{tile.split()[-1]}xf32>" in cli("ir", stage, "--after", "onnx-pack-weights")
    assert_close(run(stage, [x], "--threads", 2), [np.maximum(x @ w, 0)])


@pytest.mark.parametrize("cpu", [(), ("--cpu", "x86-64")], ids=["here", "sse"])
def test_a_product_of_halves_sums_in_f32(cpu):
    x, w = normal(9, 300).astype(np.float16), normal(300, 21).astype(np.float16)
    model = parse("(float16[9,300] x) => (float16[9,21] y) { y = MatMul(x, w) }", w=w)
    exact = x.astype(float) @ w.astype(float)
    assert_close(run(model, [x], *cpu), [exact.astype(np.float16)], 1e-3, 1e-4)


def test_tiles_of_a_formula_make_the_whole():
    script = """module attributes {transform.with_named_sequence} {
      transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
        %op = transform.structured.match ops{["kernel.formula"]} in %root
            : (!transform.any_op) -> !transform.any_op
        %tile, %loops:2 = transform.structured.tile_using_for %op tile_sizes [2, 3]
            : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
        transform.yield
      }
    }"""
    tiled = opt(SOFTMAX.replace("SCHEDULE", "") + script, "--transform-interpreter")
    assert tiled.count("scf.for") == 2
    x = normal(5, 7, 19)
    function = tiled[: tiled.index("  module attributes")] + "}"
    check(function, [x], [np.exp(x) / np.exp(x).sum(-1, keepdims=True)])


def matmul(element, rows, depth, columns, maps=""):
    a, b, c = (
        f"tensor<{first}x{second}x{element}>"
        for first, second in [
            (rows, depth),
            (columns, depth) if maps else (depth, columns),
            (rows, columns),
        ]
    )
    return f"""func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %y = linalg.matmul {maps} ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %y : {c}
    }}"""


@pytest.mark.parametrize("sizes", [(37, 19, 43), ("?", "?", "?")], ids=["static", "dynamic"])
@pytest.mark.parametrize(("element", "dtype"), [("f32", "f4"), ("f64", "f8"), ("i32", "i4")])
def test_linalg_matmul_becomes_a_kernel(tmp_path, sizes, element, dtype):
    a, b, c = ((3 * normal(*shape)).astype(dtype) for shape in [(37, 19), (19, 43), (37, 43)])
    text = matmul(element, *sizes)
    check(text, [a, b, c], [a @ b + c], "--threads", 2, atol=1e-4)
    assert "krnl.contract" in cli("ir", save(text, tmp_path), "--after", "one-shot-bufferize")


def test_linalg_matmul_with_a_transposed_operand():
    maps = ", ".join(f"affine_map<(i, j, k) -> ({at})>" for at in ["i, k", "j, k", "i, j"])
    a, b, c = normal(37, 19), normal(43, 19), normal(37, 43)
    check(matmul("f32", 37, 19, 43, f"indexing_maps = [{maps}]"), [a, b, c], [a @ b.T + c])


def test_linalg_matmul_refuses_sizes_that_do_not_fit():
    inputs = [normal(3, 4), normal(5, 6), normal(3, 6)]
    assert "do not fit each other" in refusal(matmul("f32", "?", "?", "?"), inputs)


def test_a_pipeline_that_packs_before_it_fuses(tmp_path):
    """The order of 0.1.0, which workspaces hold."""
    x, w = normal(23, 17), normal(17, 41)
    model = parse("(float[23,17] x) => (float[23,41] y) { p = MatMul(x, w)  y = Relu(p) }", w=w)
    file = save(model, tmp_path)
    passes = ",".join(passes_of(file))
    released = passes.replace(
        "onnx-fuse,choose-schedules,onnx-pack-weights", "onnx-pack-weights,onnx-fuse"
    )
    assert released != passes
    fused = cli("ir", file, "--pipeline", released, "--after", "onnx-fuse")
    assert fused.count("kernel.formula") == 1
    assert_close(run(file, [x], "--pipeline", released), [np.maximum(x @ w, 0)])
