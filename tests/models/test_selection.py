"""TopK against NumPy's stable sort, and NonMaxSuppression against ONNX Runtime."""

import numpy as np
import pytest
from batches import Case, check_cases
from stairwell import check, floats, ints, normal, one_node, parse


def top(x, k, axis, largest):
    # Ranks can be negated in every type. NumPy gives all NaNs one rank, the highest.
    ranks = np.unique(x, return_inverse=True)[1].reshape(x.shape)
    order = np.argsort(-ranks if largest else ranks, axis, kind="stable").take(range(k), axis)
    return [np.take_along_axis(x, order, axis), order]


def check_top(x, counts, axis=1, given=False):
    """Both ends of `x`, for each of the counts, in one model."""
    cases = [(k, largest) for k in counts for largest in (0, 1)]
    model, fed = one_node("Identity", [x], dynamic=given)
    expected = [x]
    for index, (k, largest) in enumerate(cases):
        signature = f"(int64[1] k{index}) => (v{index}, i{index})"
        node = f"v{index}, i{index} = TopK<axis={axis}, largest={largest}>(x0, k{index})"
        weights = {} if given else {f"k{index}": ints(k)}
        part = parse(f"{signature} {{ {node} }}", **weights).graph
        if given:
            fed.append(ints(k))
        else:
            part.ClearField("input")
        model.graph.MergeFrom(part)
        expected += top(x, k, axis, largest)
    check(model, fed, expected, "--threads", 2, rtol=0, atol=0)


@pytest.mark.parametrize("given", [False, True], ids=["constant", "given"])
def test_top_k_with_ties_and_special_values(given):
    x = (normal(7, 3001) * 20).round()
    special = floats(np.nan, -np.nan, np.inf, -np.inf, 0, -0.0, 1e-42, -1e-42)
    x[0, ::5] = np.resize(special, 601)
    x[1] = np.resize(special[4:], 3001)
    x[2].sort()
    x[3] = x[2, ::-1]
    x[4] = np.nan
    x[5] = normal(3001)
    check_top(x, [0, 1, 32, 33, 700, 3001], given=given)


@pytest.mark.parametrize(
    "kind", [np.float16, np.float64, np.int8, np.uint8, np.int32, np.uint32, np.int64, np.uint64]
)
def test_top_k_of_each_type(kind):
    random = np.random.default_rng(0)
    if np.dtype(kind).kind == "f":
        x = random.standard_normal((2, 500, 3)).astype(kind)
    else:
        limits = np.iinfo(kind)
        x = random.integers(limits.min, limits.max, (2, 500, 3), kind, endpoint=True)
        x[:, 7], x[:, 400] = limits.min, limits.max
    check_top(x, [3, 60])


def test_top_k_of_short_and_empty_rows():
    check_top(normal(5, 4).round(), [1, 5], axis=0)
    check_top(normal(0, 4), [2])
    check_top(normal(3, 0), [0], given=True)


@pytest.mark.parametrize("form", ["static", "dynamic"])
def test_suppression(form):
    random = np.random.default_rng(0)
    boxes = random.uniform(0, 100, (2, 700, 4)).astype(np.float32)
    boxes[:, ::50] = 3
    scores = random.standard_normal((2, 3, 700)).astype(np.float32).round(1)
    scores[0, 1] = -5
    cases = [
        Case(
            "NonMaxSuppression",
            [boxes[:, :count], scores[..., :count], ints(most), floats(overlap), floats(lowest)],
            {"center_point_box": centred},
            [2] if form == "static" else [],
        )
        for count, most, overlap, lowest, centred in [
            (700, 20, 0.5, -1, 0),
            (700, 2**62, 0.3, 0, 1),
            (700, 700, 0, 1.6, 0),
            (700, 0, 0.5, 0, 0),
            (9, 4, 0.1, -9, 0),
        ]
    ]
    check_cases(cases, form)


def test_suppression_with_nan():
    boxes = np.tile(floats(0, 0, 1, 1), (1, 4, 1))
    boxes[0, 2, 0] = np.nan
    scores = floats(np.nan, 3, 2, 1)[None, None]
    model, fed = one_node("NonMaxSuppression", [boxes, scores, ints(4), floats(0.5)])
    check(model, fed, [np.array([[0, 0, 1], [0, 0, 2]])])
