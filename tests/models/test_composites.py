"""Composite ops with sizes known only at run time, and options that ONNX's own tests leave out."""

from statistics import NormalDist

import numpy as np
import pytest
from batches import FORMS, Case, check_cases
from stairwell import check, floats, ints, normal, one_node, onnx_reference, onnx_runtime, run

IMAGE = normal(2, 4, 5, 7)
BYTES = np.random.default_rng(0).integers(0, 255, (1, 4, 5, 7), np.uint8)
FILTERS = np.random.default_rng(1).integers(-100, 100, (6, 2, 3, 3), np.int8)
REPEATS = np.random.default_rng(2).integers(0, 2, (3, 9)).astype(np.float32)
BOXES = np.random.default_rng(3).uniform(0, 9, (2, 40, 4)).astype(np.float32)


def recurrent(gates, *extra):
    weights = [normal(2, gates * 4, 3), normal(2, gates * 4, 4), normal(2, gates * 8)]
    return [normal(5, 3, 3), *weights, np.array([5, 1, 3], np.int32), normal(2, 3, 4), *extra]


BOTH_WAYS = {"direction": "bidirectional", "hidden_size": 4}
CASES = {
    "Gemm": ([normal(5, 3), normal(4, 5), normal(4)], {"transA": 1, "transB": 1, "beta": 0.5}),
    "Einsum of three": ([normal(2, 3, 4), normal(4, 5), normal(2, 5)], {"equation": "bij,jk,bk"}),
    "Einsum broadcasting": (
        [normal(2, 1, 3, 3), normal(1, 4, 3)],
        {"equation": "...ii,...i->i..."},
    ),
    "Det": ([normal(3, 5, 5)], {}),
    "ConvTranspose": (
        [IMAGE, normal(4, 3, 3, 2), normal(6)],
        {"group": 2, "strides": [2, 3], "pads": [1, 0, 0, 1], "output_padding": [1, 2]},
    ),
    "ConvTranspose same": (
        [IMAGE, normal(4, 1, 3, 4)],
        {"auto_pad": "SAME_LOWER", "strides": [2, 2]},
    ),
    "GroupNormalization": ([IMAGE, normal(4), normal(4)], {"num_groups": 2}),
    "LRN": ([IMAGE], {"size": 3, "alpha": 0.5}),
    "GlobalLpPool": ([IMAGE], {"p": 3, "opset": 20}),
    "Split": ([IMAGE], {"axis": 3, "num_outputs": 3, "outputs": 3}),
    "Tile": ([IMAGE, ints(2, 1, 1, 3)], {}),
    "DepthToSpace": ([IMAGE], {"blocksize": 2, "mode": "CRD"}),
    "Resize nearest": ([IMAGE, None, floats(1, 1, 2, 1.5)], {"constants": [2]}),
    "Resize linear": ([IMAGE, None, None, ints(2, 4, 9, 3)], {"mode": "linear", "constants": [3]}),
    "Resize cubic": ([IMAGE, None, floats(1, 1, 0.5, 0.7)], {"mode": "cubic", "antialias": 1}),
    "GridSample": ([IMAGE, normal(2, 3, 3, 2)], {"padding_mode": "reflection"}),
    "Attention": ([normal(2, 4, 3, 8), normal(2, 2, 5, 8), normal(2, 2, 5, 6), normal(3, 5)], {}),
    "RNN": (recurrent(1), BOTH_WAYS | {"outputs": 2, "activations": ["Relu", "Tanh"]}),
    "GRU": (recurrent(3), BOTH_WAYS | {"outputs": 2, "linear_before_reset": 1}),
    "LSTM": (recurrent(4, normal(2, 3, 4), normal(2, 12)), BOTH_WAYS | {"outputs": 3, "clip": 1.5}),
    "ConvInteger": (
        [BYTES, BYTES[0, :, :3, :3][None], np.uint8(9), np.uint8(3)],
        {"pads": [1] * 4},
    ),
    "QLinearConv": (
        [BYTES, np.float32(0.02), np.uint8(120), FILTERS, np.abs(normal(6)) / 50]
        + [np.zeros(6, np.int8), np.float32(0.3), np.uint8(100), np.arange(6, dtype=np.int32)],
        {"group": 2},
    ),
    "DynamicQuantizeLinear": ([np.zeros((2, 3), np.float32)], {"outputs": 3}),
    "Unique": ([REPEATS], {"axis": 1, "sorted": 0, "outputs": 4}),
    "TopK": ([normal(3, 67, 2).round(), ints(20)], {"axis": 1, "outputs": 2}),
    "NonZero": ([REPEATS], {}),
    "NonMaxSuppression": ([BOXES, normal(2, 3, 40), ints(9), floats(0.2), floats(-0.5)], {}),
    "ScatterElements": (
        [normal(3, 70), REPEATS.repeat(7, 1).astype(np.int64), normal(3, 63)],
        {"axis": 1, "reduction": "add"},
    ),
    "CumSum": ([normal(3, 70, 33), np.int64(1)], {"exclusive": 1, "reverse": 1}),
    "STFT": ([normal(2, 50, 1), np.int64(7), normal(12)], {}),
}


@pytest.mark.parametrize("case", CASES)
def test_with_dynamic_sizes(case):
    inputs, options = CASES[case]
    model, fed = one_node(case.split()[0], inputs, dynamic=True, **{"opset": 23} | options)
    # Without VNNI, ONNX Runtime's sums of unsigned times signed bytes saturate.
    oracle = onnx_reference if case == "QLinearConv" else onnx_runtime
    check(model, fed, oracle(model, fed), atol=1e-4)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int16, np.uint16])
@pytest.mark.parametrize("constants", [[], [0, 1, 2]], ids=["at run time", "folded"])
def test_quantising_what_is_not_finite(kind, constants):
    # A quantiser that meets an attention mask writes an infinite scale, and -inf / inf is NaN.
    x = np.tile(floats(np.nan, -np.inf, np.inf, -1e30, 1e30, 2.5, 3.5), 5)
    model, fed = one_node(
        "QuantizeLinear", [x, np.float32(1), kind(3)], opset=21, constants=constants
    )
    low, high = np.iinfo(kind).min, np.iinfo(kind).max
    check(model, fed, [np.tile(np.array([low, low, high, low, high, 5, 7], kind), 5)])


@pytest.mark.parametrize("form", FORMS)
def test_resize_by_scales_that_give_no_whole_length(form):
    mappings = "align_corners asymmetric half_pixel half_pixel_symmetric pytorch_half_pixel"
    cases = [
        Case(
            "Resize",
            [IMAGE, floats(0, 0, 0.1, 0.2, 1, 1, 0.9, 1.2), floats(1, 1, 1.5, scale)],
            {"mode": mode, "coordinate_transformation_mode": mapping},
            constants=[1, 2],
        )
        for mapping in [*mappings.split(), "tf_crop_and_resize"]
        for mode, scale in [("linear", 0.6), ("cubic", 0.2)]
    ]
    check_cases(cases, form, opset=19)


def test_grid_sample_outside_the_image():
    image = floats(np.inf, 2, 3, 4).reshape(1, 1, 2, 2)
    grid = floats(-4, -4, -3, -1, 3e9, 0.5, np.inf, 0.5).reshape(1, 1, 4, 2)
    cases = [
        Case("GridSample", [image, grid], {"mode": mode}, expected=np.zeros((1, 1, 1, 4), "f"))
        for mode in ("nearest", "linear")
    ]
    far = [image.clip(1, 4), grid[:, :, 2:]]
    cases.append(
        Case("GridSample", far, {"padding_mode": "border"}, expected=np.full((1, 1, 1, 2), 4, "f"))
    )
    check_cases(cases, "static")


COUNT = 40_000


def draw(op, inputs=(), **attributes):
    return run(*one_node(op, inputs, **attributes))[0].astype(np.float64)


def distance_from(sample, distribution):
    """Kolmogorov and Smirnov's statistic. A right sample passes 2.2 one time in 8,000."""
    below = distribution(np.sort(sample))
    return np.abs(below - (np.arange(COUNT) + 0.5) / COUNT).max() * COUNT**0.5


def test_random_uniform():
    sample = draw("RandomUniform", shape=[COUNT], low=2.0, high=6.0)
    assert distance_from(sample, lambda x: (x - 2) / 4) < 2.2
    assert abs(np.corrcoef(sample[1:], sample[:-1])[0, 1]) < 0.02
    other = draw("RandomUniform", shape=[COUNT], seed=1.0)
    assert abs(np.corrcoef(sample, other)[0, 1]) < 0.02


def test_random_normal():
    sample = draw("RandomNormalLike", [normal(COUNT)], mean=1.0, scale=3.0)
    assert distance_from(sample, np.vectorize(NormalDist(1, 3).cdf)) < 2.2


def test_bernoulli_and_multinomial():
    chances = floats(0.1, 0, 0.6, 0.3)
    means = draw("Bernoulli", [np.tile(chances, (COUNT, 1))]).mean(0)
    np.testing.assert_allclose(means, chances, rtol=0.06)
    classes = draw(
        "Multinomial", [floats(0, -np.inf, np.log(6), np.log(3))[None]], sample_size=COUNT
    )
    np.testing.assert_allclose(np.bincount(classes[0].astype(int)) / COUNT, chances, rtol=0.06)


def test_dropout_in_training():
    x = normal(COUNT)
    y, kept = run(*one_node("Dropout", [x, np.float32(0.25), np.True_], outputs=2))
    assert kept.mean() == pytest.approx(0.75, abs=0.01)
    np.testing.assert_allclose(y, x * kept / 0.75, rtol=1e-6)


def test_random_ops_with_no_names_differ_and_the_workbench_repeats_them():
    text = """func.func @f() -> (tensor<8xf32>, tensor<8xf32>) {
      %0 = "onnx.RandomNormal"() {shape = [8]} : () -> tensor<8xf32>
      %1 = "onnx.RandomNormal"() {shape = [8]} : () -> tensor<8xf32>
      return %0, %1 : tensor<8xf32>, tensor<8xf32>
    }"""
    drawn = run(text)
    assert len(np.unique(drawn)) == 16
    check(text, [], drawn)
