"""Reductions, Softmax, matrix products and windows."""

import numpy as np
import pytest
from batches import FORMS, Case, check_cases
from stairwell import check, floats, ints, normal, one_node

AT_RUN_TIME = pytest.mark.parametrize("form", ["static", "dynamic"])
REDUCTIONS = ("ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceProd")


@pytest.mark.parametrize("form", FORMS)
def test_reductions_along_any_axes(form):
    x = normal(3, 4, 19)
    cases = [
        Case(op, [x, axes], {"keepdims": keep}, constants=[1])
        for op in REDUCTIONS
        for axes, keep in [(ints(-1), 1), (ints(2, 0), 0), (None, 0)]
    ]
    cases.append(Case("ReduceSum", [x, ints()], {"noop_with_empty_axes": 1}, constants=[1]))
    cases += [Case("Softmax", [x], {"axis": axis}) for axis in (0, 1, -1)]
    ties = x.round()
    cases += [
        Case(op, [ties], {"axis": axis, "keepdims": last, "select_last_index": last})
        for op in ("ArgMax", "ArgMin")
        for axis, last in [(1, 0), (-1, 1)]
    ]
    check_cases(cases, form)


def test_reductions_of_other_types_and_of_nothing():
    empty, rows = normal(0, 2), [ints(0)]
    large = np.array([[200, 3], [100, 250]], np.uint8)
    halves = np.ones((4096, 1), np.float16)
    cases = [
        Case(op, [empty, *rows], constants=[1], expected=floats(value, value)[None])
        for op, value in zip(REDUCTIONS, (0, np.nan, -np.inf, np.inf, 1), strict=True)
    ]
    cases += [
        Case("ReduceMax", [large, *rows], constants=[1], expected=large.max(0, keepdims=True)),
        Case("ReduceMin", [large > 150, *rows], constants=[1], expected=np.array([[False, False]])),
        Case("ReduceMax", [large > 220, *rows], constants=[1], expected=np.array([[False, True]])),
        Case("ArgMax", [large], expected=ints(0, 1)[None]),
        Case("ReduceMean", [np.full(4, 2**30, np.int32)], expected=np.array([2**30], np.int32)),
        # A sum in f16 would stop growing at 2048.
        Case("ReduceSum", [halves], expected=np.array([[4096]], np.float16)),
        Case("MatMul", [halves.T, halves], expected=np.array([[4096]], np.float16)),
        Case("Softmax", [halves], {"axis": 0}, expected=halves / 4096),
    ]
    check_cases(cases, "static")


def test_a_nan_in_any_position_is_the_extreme():
    x = normal(19, 19)
    np.fill_diagonal(x, np.nan)
    nans = np.full(19, np.nan, np.float32)
    cases = [
        Case(op, [x, ints(axis)], {"keepdims": 0}, constants=[1], expected=nans)
        for op in ("ReduceMax", "ReduceMin")
        for axis in (0, 1)
    ]
    cases.append(Case("ArgMin", [x], {"keepdims": 0}, expected=np.arange(19)))
    pooled = nans.reshape(1, 19, 1)
    cases.append(Case("MaxPool", [x[None]], {"kernel_shape": [19]}, expected=pooled))
    check_cases(cases, "static")


@AT_RUN_TIME
def test_matrix_products(form):
    pairs = [
        ((15, 17), (17, 67)),
        ((67, 1), (1, 15)),
        ((2, 1, 3, 5), (4, 5, 2)),
        ((5,), (3, 5, 2)),
        ((3, 2, 5), (5,)),
        ((5,), (5,)),
    ]
    cases = [Case("MatMul", [normal(*a), normal(*b, seed=1)]) for a, b in pairs]
    a, b = (normal(3, 4) * 50).astype(np.int32), (normal(4, 2) * 50).astype(np.int32)
    cases.append(Case("MatMul", [a, b]))
    cases.append(
        Case("MatMul", [normal(2, 0), normal(0, 3)], expected=np.zeros((2, 3), np.float32))
    )
    check_cases(cases, form)


@AT_RUN_TIME
def test_convolutions(form):
    def conv(image, weights, bias=True, constants=(1, 2), **attributes):
        inputs = [normal(*image), normal(*weights), normal(weights[0]) if bias else None]
        return Case("Conv", inputs, attributes, constants)

    cases = [
        conv((2, 3, 9, 8), (17, 3, 3, 2), pads=[1, 0, 2, 1], strides=[2, 1]),
        conv((1, 4, 11), (6, 2, 3), group=2, dilations=[2], bias=False, constants=()),
        conv((1, 5, 7, 6), (5, 1, 3, 3), group=5, auto_pad="SAME_LOWER", strides=[2, 2]),
        conv((1, 2, 6, 7), (3, 2, 2, 4), auto_pad="SAME_UPPER"),
        conv((1, 2, 4, 5, 4), (3, 2, 2, 3, 1), auto_pad="VALID", strides=[1, 2, 3]),
    ]
    check_cases(cases, form, atol=1e-4)


@AT_RUN_TIME
def test_pools_and_their_edges(form):
    x = normal(2, 3, 8, 7)
    windows = [
        {"kernel_shape": [3, 2], "strides": [2, 2], "pads": [1, 0, 1, 1]},
        {"kernel_shape": [3, 3], "strides": [2, 3], "ceil_mode": 1},
        {"kernel_shape": [2, 2], "dilations": [2, 3]},
        {"kernel_shape": [2, 3], "strides": [3, 2], "auto_pad": "SAME_LOWER"},
        # The last window along the second axis would start in the padding.
        {"kernel_shape": [2, 2], "strides": [2, 2], "pads": [1, 1, 1, 1], "ceil_mode": 1},
    ]
    cases = [Case(op, [x], window) for op in ("MaxPool", "AveragePool") for window in windows]
    cases += [
        Case("MaxPool", [x], windows[0] | {"storage_order": order}, outputs=2) for order in (0, 1)
    ]
    cases.append(Case("MaxPool", [(x * 40 + 128).astype(np.uint8)], windows[0]))
    # The windows are [pad, 1, 2], [2, 3, 4] and [4, pad, beyond].
    edges = {"kernel_shape": [3], "strides": [2], "pads": [1, 1], "ceil_mode": 1}
    line = floats(1, 2, 3, 4)[None, None]
    cases += [
        Case(
            "AveragePool",
            [line],
            edges | {"count_include_pad": counted},
            expected=means[None, None],
        )
        for counted, means in [(1, floats(1, 3, 2)), (0, floats(1.5, 3, 4))]
    ]
    check_cases(cases, form)


@pytest.mark.parametrize("dynamic", [False, True])
def test_long_sums_do_not_drift(dynamic):
    flat = np.full((2, 300_000), 0.1, np.float32)
    check(*one_node("ReduceMean", [flat, ints(1)], constants=[1], dynamic=dynamic), [flat[:, :1]])
    columns = np.ascontiguousarray(flat.T)
    total = np.full((1, 2), 30_000, np.float32)
    check(*one_node("ReduceSum", [columns, ints(0)], constants=[1], dynamic=dynamic), [total])
    flat[:, 0] = 2
    powers = np.exp(flat.astype(np.float64))
    shares = (powers / powers.sum(1, keepdims=True)).astype(np.float32)
    check(*one_node("Softmax", [flat], dynamic=dynamic), [shares], atol=0)
