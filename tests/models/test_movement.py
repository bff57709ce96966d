"""Ops that move elements or only sizes, and who owns their results."""

import numpy as np
import pytest
from batches import FORMS, Case, check_cases
from onnx import numpy_helper
from stairwell import LEVELS, check, floats, ints, normal, one_node, parse, refusal

LOWEST, HIGHEST = -(2**63), 2**63 - 1


def slices(constants):
    x = normal(7, 5, 6)
    ranges = [
        ([1], [HIGHEST], [0], [1]),
        ([-3, 1], [100, -1], [-1, 0], [1, 2]),
        ([-1], [LOWEST], [1], [-2]),
        ([HIGHEST, -100], [2, -100], [0, 2], [-1, -1]),
        ([4], [2], [0], [1]),
        ([2], [5], [2], [HIGHEST]),
        ([0], [2**31 - 1], [1], [3]),
    ]
    cases = []
    for parts in ranges:
        expected = x
        for start, end, axis, step in zip(*parts, strict=True):
            # Unlike Python, ONNX holds a backward slice's start at the first element.
            span = slice(max(start, -x.shape[axis]), end, step)
            expected = expected.take(range(x.shape[axis])[span], axis)
        cases.append(Case("Slice", [x, *(ints(*part) for part in parts)], {}, constants, expected))
    return cases


def pads(constants):
    x = normal(3, 4)
    cases = [
        Case(
            "Pad",
            [x, ints(1, 7, 2, 0)],
            {"mode": mode},
            constants,
            np.pad(x, [(1, 2), (7, 0)], mode),
        )
        for mode in ("constant", "edge", "reflect", "wrap")
    ]
    cropped = np.pad(x[:, 1:], [(0, 0), (0, 2)], "reflect")
    return [
        *cases,
        Case("Pad", [x, ints(-1, 2), np.float32(5), ints(-1)], {}, [*constants, 3]),
        Case("Pad", [x, ints(0, -1, 0, 2)], {"mode": "reflect"}, constants, cropped),
    ]


def reshapes(constants):
    x = normal(2, 3, 4)
    return [
        Case("Reshape", [x, ints(0, -1)], {}, constants),
        Case("Reshape", [x, ints(-1, 0, 2, 1)], {}, constants),
        Case("Reshape", [normal(0, 3), ints(3, 0)], {"allowzero": 1}, constants),
        Case("Expand", [normal(3, 1), ints(2, 1, 4)], {}, constants),
        Case("Expand", [x, ints(1, 1)], {}, constants),
        Case("ConstantOfShape", [ints(2, 3)], {}, expected=np.zeros((2, 3), np.float32)),
        Case("ConstantOfShape", [ints(0, 70)], {"value": numpy_helper.from_array(ints(4))}),
        Case("ConstantOfShape", [ints(70)], {"value": numpy_helper.from_array(np.array([True]))}),
    ]


@pytest.mark.parametrize("form", FORMS)
def test_with_constant_positions(form):
    x = normal(2, 3, 70)
    cases = slices([1, 2, 3, 4]) + pads([1]) + reshapes([1])
    cases += [
        Case("Transpose", [x]),
        Case("Transpose", [x > 0], {"perm": [2, 0, 1]}),
        Case("Transpose", [normal(70, 3).astype(np.float16)]),
        Case("Concat", [x, normal(2, 0, 70), normal(2, 2, 70)], {"axis": -2}),
        Case("Gather", [x, np.array([[-1, 0], [2, -3]], np.int32)], {"axis": 1}),
        Case("Gather", [x, np.int64(-2)], {"axis": -1}, constants=[1]),
        Case("Flatten", [x], {"axis": -1}),
        Case("Flatten", [x], {"axis": 3}),
        Case("Unsqueeze", [x, ints(-1, 0)], constants=[1]),
        Case("Squeeze", [x[:1, :, :1], ints(2)], constants=[1]),
        Case("Shape", [x], {"start": -2}),
        Case("Range", [np.int32(100), np.int32(-100), np.int32(-3)]),
        Case("Range", [np.int64(5), np.int64(2), np.int64(1)]),
        Case("Range", [np.float32(0.5), np.float32(3), np.float32(0.75)]),
    ]
    check_cases(cases, form)


def test_with_positions_that_are_inputs():
    check_cases(slices([3]) + pads([]) + reshapes([]), "dynamic")


@pytest.mark.parametrize(
    ("op", "inputs", "cause"),
    [
        ("Gather", [normal(3, 2), ints(0, 3)], "out of range"),
        ("Gather", [normal(3, 2), ints(-4, 0)], "out of range"),
        ("Reshape", [normal(3, 2), ints(4, -1)], "do not fill"),
        ("Reshape", [normal(2, 2), ints(2**62 + 1, 4)], "too many elements"),
        ("ConstantOfShape", [ints(2, -3)], "negative"),
        ("Range", [np.int64(0), np.int64(4), np.int64(0)], "delta is 0"),
    ],
)
def test_bad_values_end_the_run_naming_the_node(op, inputs, cause):
    for level in LEVELS:
        message = refusal(*one_node(op, inputs), level)
        assert f"{op} node 'node'" in message and cause in message


def test_sizes_that_do_not_fit_end_the_run_naming_the_node():
    for level in LEVELS:
        message = refusal(*one_node("MatMul", [normal(2, 3), normal(4, 2)], dynamic=True), level)
        assert "'node'" in message and "differ" in message


def test_an_empty_slice_joins_a_shape():
    model = parse(
        """(float[N] x) => (float[?,?] y, int64 last) {
            shape = Shape(x)
            nothing = Slice(shape, zero, zero)
            target = Concat<axis = 0>(nothing, rest)
            y = Reshape(x, target)
            last = Gather(shape, back)
        }""",
        zero=ints(0),
        rest=ints(2, 3),
        back=np.array(-1, np.int32),
    )
    x = normal(6)
    check(model, [x], [x.reshape(2, 3), np.int64(6)])


def test_a_computed_zero_in_a_shape_is_never_misread():
    model = parse(
        """(float[A,B] x, float[C] z) => (float[?,?] y) {
            rows = Shape(z)
            target = Concat<axis = 0>(rows, rest)
            [regroup] y = Reshape(x, target)
        }""",
        rest=ints(-1),
    )
    check(model, [normal(2, 6), normal(3)])
    assert "regroup" in refusal(model, [normal(2, 6), normal(0)])


def test_outputs_that_are_inputs_constants_or_repeated():
    model = parse(
        """(float[N,2] x) => (
            float[N,2] same, float[2,2] square, float[?] flat, float[N,2] y, float[N,2] y
        ) {
            same = Identity(x)
            square = Reshape(weights, shape)
            y = Neg(x)
            flat = Reshape(y, all)
        }""",
        weights=floats(1, 2, 3, 4),
        shape=ints(2, 2),
        all=ints(-1),
    )
    x = normal(3, 2)
    check(model, [x], [x, floats(1, 2, 3, 4).reshape(2, 2), -x.ravel(), -x, -x])


def test_a_view_keeps_its_bytes_until_its_last_use():
    model = parse(
        """(float[4,6] x) => (float[6,4] y) {
            early = Exp(x)
            view = Reshape(early, shape)
            a = Transpose(x)
            b = Softmax(a)
            c = Transpose(b)
            d = Softmax(c)
            e = Transpose(d)
            y = Add(e, view)
        }""",
        shape=ints(6, 4),
    )
    check(model, [normal(4, 6)])


def test_a_constant_of_50_megabytes_is_read_in_place():
    table = np.arange(12_500_000, dtype=np.float32)
    check(*one_node("Gather", [table, ints(0, -1)], constants=[0]), [table[[0, -1]]])


@pytest.mark.parametrize("option", ["--dim=N=2", "--shape=x=2x3"])
def test_fixed_size_of_an_input_that_is_also_an_output(option):
    check(parse("(float[N,3] x) => (x, y) { y = Neg(x) }"), [normal(2, 3)], None, option)
