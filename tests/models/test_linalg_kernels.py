"""linalg as a front end of the kernel dialect, constant inputs, scripts and calls."""

import json

import numpy as np
import pytest
from outside_tools import answer, written
from stairwell import CHECKOUT, check, cli, graph, ints, normal, random_bytes, refusal, save

SAMPLES = CHECKOUT / "resources/samples"


def type_of(array, kind="tensor", dynamic=False):
    sizes = "".join(f"{'?' if dynamic else size}x" for size in array.shape)
    return f"{kind}<{sizes}{array.dtype.kind}{8 * array.dtype.itemsize}>"


def named(op, inputs, start, kind="tensor", dynamic=False):
    """A function of one op, whose last argument is where its result starts."""
    types = [type_of(each, kind, dynamic) for each in [*inputs, start]]
    names = [f"%x{index}" for index in range(len(inputs))]
    arguments = ", ".join(map(": ".join, zip([*names, "%y"], types, strict=True)))
    call = f"{op} ins({', '.join(names)} : {', '.join(types[:-1])}) outs(%y : {types[-1]})"
    if kind == "memref":
        return f"func.func @f({arguments}) {{ {call}\n return }}"
    last = types[-1]
    return f"func.func @f({arguments}) -> {last} {{ %r = {call} -> {last}\n return %r : {last} }}"


def windows(x, size, axes, step=1):
    view = np.lib.stride_tricks.sliding_window_view(x, (size,) * len(axes), axes)
    return view[tuple(slice(None, None, step if axis in axes else 1) for axis in range(x.ndim))]


IMAGE, PLANES = normal(2, 9, 11, 20), normal(2, 20, 9, 11)
STEPS = "{strides = dense<2> : tensor<2xi64>}"
CASES = {
    "batch_matmul": ("", [normal(3, 7, 40), normal(3, 40, 19)], np.matmul),
    "matvec": ("", [normal(33, 40), normal(40)], np.matmul),
    "dot": ("", [normal(100), normal(100, seed=1)], np.dot),
    "mmt4d": (
        "",
        [normal(2, 5, 4, 3), normal(3, 5, 8, 3)],
        lambda a, b: np.einsum("mkac,nkbc->mnab", a, b),
    ),
    "conv_2d_nhwc_hwcf": (
        STEPS,
        [IMAGE, normal(3, 3, 20, 24)],
        lambda x, w: np.einsum("nhwcij,ijcf->nhwf", windows(x, 3, (1, 2), 2), w),
    ),
    "conv_2d_nchw_fchw": (
        "",
        [PLANES, normal(24, 20, 3, 3)],
        lambda x, w: np.einsum("nchwij,fcij->nfhw", windows(x, 3, (2, 3)), w),
    ),
    "depthwise_conv_2d_nhwc_hwc": (
        "",
        [IMAGE, normal(3, 3, 20)],
        lambda x, w: np.einsum("nhwcij,ijc->nhwc", windows(x, 3, (1, 2)), w),
    ),
    "pooling_nchw_sum": (
        STEPS,
        [PLANES, normal(3, 3)],
        lambda x, _: windows(x, 3, (2, 3), 2).sum((4, 5)),
    ),
}


@pytest.mark.parametrize("form", ["tensor", "dynamic", "memref"])
@pytest.mark.parametrize("name", CASES)
def test_named_ops_become_kernels(tmp_path, name, form):
    attributes, inputs, function = CASES[name]
    result = np.asarray(function(*inputs))
    start = normal(*result.shape)
    text = named(
        f"linalg.{name} {attributes}",
        inputs,
        start,
        form.replace("dynamic", "tensor"),
        form == "dynamic",
    )
    check(text, [*inputs, start], [start + result], "--threads", 2, atol=1e-4)
    assert " linalg." not in cli("ir", save(text, tmp_path), "--after", "fuse-kernels")


def test_reductions_with_several_results():
    text = """
      func.func @f(%x: tensor<37x50xf32>, %a: tensor<50xf32>, %b: tensor<50xf32>)
          -> (tensor<50xf32>, tensor<50xf32>) {
        %r:2 = linalg.reduce ins(%x, %x : tensor<37x50xf32>, tensor<37x50xf32>)
            outs(%a, %b : tensor<50xf32>, tensor<50xf32>) dimensions = [0]
          (%p: f32, %q: f32, %sum: f32, %most: f32) {
            %square = arith.mulf %p, %p : f32
            %s = arith.addf %sum, %square : f32
            %m = arith.maxnumf %most, %q : f32
            linalg.yield %s, %m : f32, f32
          }
        return %r#0, %r#1 : tensor<50xf32>, tensor<50xf32>
      }"""
    x, a, b = normal(37, 50), normal(50), normal(50, seed=1)
    check(text, [x, a, b], [a + (x * x).sum(0), np.maximum(b, x.max(0))])


def test_a_fold_that_turns_out_to_be_needless():
    text = """
      func.func @f(%x: tensor<8x7xi32>, %a: tensor<7xi32>) -> tensor<7xi1> {
        %y = kernel.formula "Same" (%k < 8, %i < 7) -> tensor<7xi1>[%i] {
          %term = kernel.read %x[%k, %i] : tensor<8x7xi32>
          %sum = kernel.fold addi %term over(%k) : i32
          %same = arith.cmpi sge, %sum, %sum : i32
          kernel.yield %same : i1
        }
        return %y : tensor<7xi1>
      }"""
    check(text, [], [np.ones(7, bool)])


def test_gather():
    text = """
      func.func @f(%x: tensor<4x3xf32>, %at: tensor<2x1xi64>) -> tensor<2x3xf32> {
        %y = tensor.gather %x[%at] gather_dims([0])
          : (tensor<4x3xf32>, tensor<2x1xi64>) -> tensor<2x3xf32>
        return %y : tensor<2x3xf32>
      }"""
    check(text, [normal(4, 3), ints(3, 1)[:, None]], [normal(4, 3)[[3, 1]]])


def test_tosa_on_unsigned_bytes():
    picture = random_bytes(np.uint8, 1, 64, 64, 1)
    cells = windows(np.pad(picture[0, ..., 0].astype(int), 1), 3, (0, 1))
    sobel = np.outer([1, 2, 1], [-1, 0, 1])
    total = sum(np.abs((cells * each).sum((2, 3))) for each in (sobel, sobel.T))
    expected = np.minimum((total + 2) // 4, 255).astype(np.uint8).reshape(picture.shape)
    check(SAMPLES / "edges/edges.mlir", [picture], [expected])


def test_a_transform_script_is_offered_and_stepped():
    file, option = SAMPLES / "tiling/tiling.mlir", ["--pipeline", "transform-interpreter"]
    assert answer("passes", file)["file_pipeline"] == "transform-interpreter"
    stage = [*option, "--after", "transform-interpreter"]
    steps = [
        each["pattern"].split(".")[-1] for each in answer("rewrites", file, *stage)["rewrites"]
    ]
    assert steps == ["match", "tile_using_for", "tile_using_for", "vectorize"]
    assert [cli("ir", file, *stage, "--rewrite", n).count("scf.for") for n in (1, 2, 3)] == [
        0,
        1,
        2,
    ]
    a, b = normal(8, 64), normal(64, 8)
    check(file, [a, b], [a @ b], *option)


def test_calls_between_graphs():
    text = """
      func.func private @twice(%x: tensor<?xf32>) -> tensor<*xf32> {
        %y = "onnx.Add"(%x, %x) : (tensor<?xf32>, tensor<?xf32>) -> tensor<*xf32>
        return %y : tensor<*xf32>
      }
      func.func @main(%x: tensor<?xf32>) -> (tensor<*xf32>, tensor<*xf32>) {
        %y = call @twice(%x) : (tensor<?xf32>) -> tensor<*xf32>
        %r = "onnx.Relu"(%x) : (tensor<?xf32>) -> tensor<?xf32>
        %z = call @twice(%r) : (tensor<?xf32>) -> tensor<*xf32>
        return %y, %z : tensor<*xf32>, tensor<*xf32>
      }"""
    x = normal(9)
    check(text, [x], [2 * x, 2 * np.maximum(x, 0)])
    assert "calls itself" in refusal(
        text.replace('"onnx.Add"(%x, %x) : (tensor<?xf32>, ', "call @twice(%x) : (")
    )


@pytest.mark.parametrize("form", ["tensor", "dynamic", "memref", "onnx"])
def test_an_input_becomes_a_constant(tmp_path, form):
    x, w, start = normal(5, 40), normal(40, 24), np.zeros((5, 24), np.float32)
    model = named(
        "linalg.matmul", [x, w], start, form.replace("dynamic", "tensor"), form == "dynamic"
    )
    if form == "onnx":
        model = graph(
            "y = Gemm(input_0, input_1, input_2)", dict(input_0=x, input_1=w, input_2=start), ["y"]
        )
    file = save(model, tmp_path)
    np.savez(tmp_path / "w.npz", input_1=w)
    for constant in (tmp_path / "w.npz", f"input_1={tmp_path}/w.npz"):
        check(file, [x, start], [x @ w], "--constant", constant)
    assert "PackColumns" not in cli(
        "ir", file, "--after", "outline-kernels", "--constant", constant
    )


def test_constants_that_do_not_fit_are_refused(tmp_path):
    text = named("linalg.matmul", [normal(5, 40), normal(40, 24)], normal(5, 24), "memref")
    np.save(file := tmp_path / "w.npy", normal(5, 24))
    assert "the inputs are: input_0" in refusal(text, [], "--constant", f"w={file}")
    assert "40x24" in refusal(text, [], "--constant", f"input_1={file}")
    assert "written to" in refusal(text, [], "--constant", f"input_2={file}")
    assert "NAME=FILE" in refusal(text, [], "--constant", file)


def test_a_workspace_keeps_its_constants(tmp_path):
    written(tmp_path / "m.mlir", named("linalg.add", [normal(3), normal(3)], normal(3)))
    np.save(tmp_path / "b.npy", np.ones(3, np.float32))
    recipe = {"file": "m.mlir", "constants": ["input_1=b.npy"]}
    workspace = written(tmp_path / "m.stairwell", json.dumps({"version": 1, "recipe": recipe}))
    check(workspace, [normal(3), normal(3)], [normal(3) + 1])


def test_long_sums_down_wide_columns_and_a_softmax_that_fetches_ahead():
    x = normal(3000, 600) + 3
    model = graph("s = ReduceMean(x, axes) y = Softmax(x)", {"x": x}, ["s", "y"], axes=ints(0))
    powers = np.exp(x.astype(np.float64))
    expected = [x.mean(0, np.float64, keepdims=True), powers / powers.sum(1, keepdims=True)]
    check(model, [x], [each.astype(np.float32) for each in expected], rtol=1e-5, atol=0)
