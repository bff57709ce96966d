"""Kinds of fault that ONNX compilers have shipped, each with its right answer."""

import numpy as np
import pytest
from stairwell import LEVELS, check, floats, ints, normal, one_node, parse, refusal, run

folded_or_not = pytest.mark.parametrize("constants", [(), (0, 1)], ids=["at run time", "folded"])


def test_softmax_changes_its_meaning_with_the_opset():
    x = normal(2, 3, 4)
    for opset, axes in (11, (1, 2)), (13, 2):
        expected = np.exp(x) / np.exp(x).sum(axes, keepdims=True)
        check(*one_node("Softmax", [x], opset), [expected])


def test_broadcasting_is_decided_at_run_time():
    model = parse("(float[?,3] a, float[?,3] b) => (float[?,3] y) { [sum] y = Add(a, b) }")
    one, two, four = normal(1, 3), normal(2, 3), normal(4, 3)
    check(model, [one, four], [one + four])
    check(model, [four, one], [one + four])
    for level in LEVELS:
        assert "sum" in refusal(model, [two, four], level)


def test_empty_slice_joins_a_shape():
    model = parse(
        """(float[6] x) => (float[2,3] y) {
          shape = Shape(x)  nothing = Slice(shape, zero, zero)
          joined = Concat<axis = 0>(nothing, sizes)  y = Reshape(x, joined)
        }""",
        zero=ints(0),
        sizes=ints(2, 3),
    )
    check(model, [normal(6)], [normal(6).reshape(2, 3)])


def test_empty_roi_and_scales_mean_absent():
    x = normal(1, 1, 2, 2)
    inputs = [x, floats(), floats(), ints(1, 1, 4, 6)]
    check(*one_node("Resize", inputs, 11, constants=[1, 2, 3]), [x.repeat(2, 2).repeat(3, 3)])


@pytest.mark.parametrize("index_type", [np.int32, np.int64])
def test_negative_index_into_a_shape(index_type):
    model = parse(
        "(float[N,3,5] x) => (int64 y) { shape = Shape(x)  y = Gather(shape, last) }",
        last=np.array(-1, index_type),
    )
    check(model, [normal(2, 3, 5)], [np.int64(5)])


@folded_or_not
@pytest.mark.parametrize("op", ["Div", "Mod"])
def test_integer_division_does_not_trap(op, constants):
    inputs = [ints(1, np.iinfo(np.int64).min, 7), ints(0, -1, 2)]
    for level in LEVELS:
        (y,) = run(*one_node(op, inputs, constants=constants), level)
        assert y[2] == {"Div": 3, "Mod": 1}[op]


def test_constant_of_shape_defaults_to_float_zeros():
    check(*one_node("ConstantOfShape", [ints(2, 3)], constants=[0]), [np.zeros((2, 3), np.float32)])


def test_output_that_is_an_input_a_constant_or_listed_twice():
    model = parse(
        """(float[4] x) => (float[4] x, float[2,2] square, float[4] y, float[4] y) {
          square = Reshape(w, shape)  y = Neg(x)
        }""",
        w=floats(1, 2, 3, 4),
        shape=ints(2, 2),
    )
    x = normal(4)
    check(model, [x], [x, floats(1, 2, 3, 4).reshape(2, 2), -x, -x])


def test_large_constant_stays_off_the_stack():
    table = np.arange(12_500_000, dtype=np.int32)
    check(*one_node("Gather", [table, ints(12_499_999, 5)], constants=[0]), [table[[-1, 5]]])


def test_scratch_in_a_long_loop_stays_off_the_stack():
    model = parse(
        """(float[64] x) => (float[64] y) {
          y = Loop(count, , x) <body = step (int64 i, bool go, float[64] a)
              => (bool on, float[64] b) {
            on = Identity(go)  p = Softmax(a)  b = Max(p, a)
          }>
        }""",
        count=np.int64(100_000),
    )
    x = np.abs(normal(64)) + 1
    check(model, [x], [x])


def test_loop_without_a_real_bound():
    model = parse(
        """(bool start) => (int64[?] seen) {
          seen = Loop(count, start) <body = step (int64 i, bool go) => (bool on, int64 current) {
            on = Less(i, two)  current = Identity(i)
          }>
        }""",
        count=np.int64(np.iinfo(np.int64).max),
        two=np.int64(2),
    )
    check(model, [np.array(True)], [ints(0, 1, 2)])


@folded_or_not
@pytest.mark.parametrize(
    "op, x, y",
    [
        ("Softplus", [100], [100]),
        ("Sinh", [89], [2.2448064e38]),
        ("Sigmoid", [-200], [0]),
        ("Softmax", [1e4, 1e4], [0.5, 0.5]),
        ("LogSoftmax", [1e4, 0], [0, -1e4]),
        ("ReduceLogSumExp", [1e4, 1e4], [1e4 + np.log(2)]),
        ("ReduceLogSumExp", [-np.inf, -np.inf], [-np.inf]),
    ],
)
def test_formula_does_not_overflow(op, x, y, constants):
    check(*one_node(op, [floats(*x)], constants=constants), [floats(*y)])


@folded_or_not
def test_nan_propagates(constants):
    check(*one_node("Relu", [floats(np.nan, -1)], constants=constants), [floats(np.nan, 0)])
    rows = np.where(np.eye(19, dtype=bool), np.float32(np.nan), normal(19, 19))
    model, inputs = one_node("ReduceMax", [rows, ints(1)], constants=[*constants, 1], keepdims=0)
    check(model, inputs, [np.full(19, np.nan, np.float32)])


def test_average_counts_padding_but_not_cells_beyond_it():
    model, inputs = one_node(
        "AveragePool",
        [floats(3, 6, 9, 12).reshape(1, 1, 4)],
        kernel_shape=[3],
        strides=[2],
        pads=[1, 1],
        ceil_mode=1,
        count_include_pad=1,
    )
    check(model, inputs, [floats(9 / 3, 27 / 3, 12 / 2).reshape(1, 1, 3)])


@pytest.mark.parametrize("a, b, c", [(1, 15, 17), (15, 17, 67), (17, 67, 1), (67, 1, 15)])
def test_vector_tails(a, b, c):
    left, right = normal(a, b), normal(b, c)
    check(*one_node("MatMul", [left, right], constants=[1]), [left @ right], atol=1e-4)
    convolution = [normal(1, a, 3, c), normal(b, a, 3, 3)]
    check(*one_node("Conv", convolution, constants=[1], pads=[1] * 4), atol=2e-4)


def test_view_outlives_its_buffer():
    model = parse(
        """(float[8,8] x) => (float[64] y) {
          early = MatMul(x, x)  view = Reshape(early, flat)
          a = Softmax(x)  b = MatMul(a, x)  c = MatMul(b, a)  d = MatMul(c, b)
          late = Reshape(d, flat)  y = Add(view, late)
        }""",
        flat=ints(64),
    )
    check(model, [normal(8, 8)], atol=1e-4)


@pytest.mark.parametrize("index", [3, -4])
@pytest.mark.parametrize(
    "op, updates",
    [
        ("Gather", []),
        ("GatherElements", []),
        ("GatherND", []),
        ("ScatterElements", [floats(1)]),
        ("ScatterND", [np.float32(1)]),
    ],
)
def test_index_out_of_range_names_the_node(op, updates, index):
    model, inputs = one_node(op, [normal(3), ints(index), *updates])
    model.graph.node[0].name = "lookup"
    message = refusal(model, inputs)
    assert "lookup" in message and "range" in message, message
