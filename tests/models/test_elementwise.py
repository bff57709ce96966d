"""Each elementwise op, at run time and folded."""

import math

import ml_dtypes
import numpy as np
import pytest
from batches import FORMS, Case, check_cases
from onnx import TensorProto, helper
from stairwell import check, floats, normal, parse, refusal

RUN_AND_FOLDED = pytest.mark.parametrize("form", ["dynamic", "folded"])
NAN, INF = math.nan, math.inf


@RUN_AND_FOLDED
def test_unary_ops_and_activations(form):
    x = normal(3, 23) * 2
    anywhere = """Abs Asinh Atan Ceil Cos Cosh Erf Exp Floor Gelu HardSigmoid HardSwish Mish Neg
        Reciprocal Relu Selu Sigmoid Sign Sin Sinh Softplus Softsign Tan Tanh"""
    cases = [Case(op, [x]) for op in anywhere.split()]
    cases += [Case(op, [np.tanh(x / 3)]) for op in ("Acos", "Asin", "Atanh")]
    cases += [Case(op, [abs(x) + 1]) for op in ("Acosh", "Log", "Sqrt")]
    cases += [
        Case(op, [x], {"alpha": 0.7}) for op in ("Celu", "Elu", "LeakyRelu", "ThresholdedRelu")
    ]
    special = floats(-INF, -1, NAN, INF)
    cases += [
        Case("Gelu", [x], {"approximate": "tanh"}),
        Case("Shrink", [x], {"bias": 0.25, "lambd": 1.0}),
        Case("Swish", [x], {"alpha": 2.0}, expected=x / (1 + np.exp(-2 * x))),
        Case("Round", [floats(-2.5, -0.5, 0.5, 1.5, 2.5, 2.6)]),
        Case("IsNaN", [special]),
        Case("IsInf", [special]),
        Case("IsInf", [special], {"detect_negative": 0}),
        Case("Not", [x > 0]),
    ]
    check_cases(cases, form, opset=24)


@pytest.mark.parametrize("form", FORMS)
def test_ops_of_several_operands_broadcast(form):
    a, b, c = normal(2, 1, 17), normal(3, 1), normal(17)
    binary = "Add Sub Mul Div Equal Less LessOrEqual Greater GreaterOrEqual"
    cases = [Case(op, [a.round(), b.round() + 4]) for op in binary.split()]
    cases += [Case(op, [a, b, c]) for op in ("Sum", "Mean", "Max", "Min")]
    cases += [Case(op, [a > 0, b > 0]) for op in ("And", "Or", "Xor", "Equal")]
    low, high = np.float32(-0.5), np.float32(0.25)
    cases += [
        Case("Pow", [abs(a), b]),
        Case("Pow", [a, np.int64(3)], constants=[1]),
        Case("Pow", [a, np.array([[-2], [5]], np.int32)]),
        Case("PRelu", [a, c]),
        Case("Mod", [a, b], {"fmod": 1}),
        Case("Where", [b > 0, a, c]),
        Case("Clip", [a, low, high]),
        Case("Clip", [a, None, high]),
        Case("Clip", [a, high, low]),
        Case("Add", [normal(0, 17), c]),
    ]
    check_cases(cases, form)


@RUN_AND_FOLDED
@pytest.mark.parametrize("dtype", [np.int8, np.uint16, np.int32, np.int64, np.uint64])
def test_integers_wrap_and_never_trap(form, dtype):
    limits = np.iinfo(dtype)
    values = [v for v in (limits.min, -7, -1, 0, 1, 2, 7, limits.max) if v >= limits.min]
    a, b = np.array(values, dtype)[:, None], np.array(values, dtype)

    def case(op, function, **attributes):
        exact = [[function(x, y) % 2**64 for y in values] for x in values]
        return Case(op, [a, b], attributes, expected=np.array(exact, np.uint64).astype(dtype))

    def quotient(x, y):
        return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1) if y else 0

    def power(x, y):
        return pow(x, y, 2**64) if y >= 0 or abs(x) == 1 else 0

    cases = [
        case("Add", int.__add__),
        case("Mul", int.__mul__),
        case("Div", quotient),
        case("Mod", lambda x, y: x % y if y else 0),
        case("Mod", lambda x, y: x - quotient(x, y) * y if y else 0, fmod=1),
        case("Pow", power),
        case("Max", max),
        case("Min", min),
        case("BitwiseAnd", int.__and__),
        case("BitwiseOr", int.__or__),
        case("BitwiseXor", int.__xor__),
        Case("Less", [a, b], expected=a < b),
        Case("Abs", [b], expected=abs(b)),
        Case("Sign", [b], expected=np.sign(b)),
        Case("BitwiseNot", [b], expected=~b),
    ]
    if limits.min == 0:
        cases.append(case("BitShift", lambda x, y: x << min(y, 64), direction="LEFT"))
        cases.append(case("BitShift", lambda x, y: x >> min(y, 64), direction="RIGHT"))
    check_cases(cases, form)


@RUN_AND_FOLDED
def test_casts_between_all_kinds(form):
    types = [
        bool,
        np.int8,
        np.uint8,
        np.int64,
        np.float16,
        ml_dtypes.bfloat16,
        np.float32,
        np.float64,
    ]
    values = np.array([0, 1, 2.7, 100.3, 127])

    def cast(x, to, expected=None):
        attributes = {"to": helper.np_dtype_to_tensor_dtype(np.dtype(to))}
        wanted = x.astype(to) if expected is None else np.array(expected, to)
        return Case("Cast", [x], attributes, expected=wanted)

    cases = [cast(values.astype(source), to) for source in types for to in types if source != to]
    cases += [
        cast(np.array([200, 255], np.uint8), np.int32),
        cast(np.array([-1, -128], np.int8), np.uint32),
        cast(np.array([2**64 - 1], np.uint64), np.float32),
        cast(floats(NAN, -0.0, 0.1), bool),
        cast(floats(-2.9, NAN, 1e20, -INF), np.int32, [-2, 0, 2**31 - 1, -(2**31)]),
    ]
    check_cases(cases, form, rtol=0, atol=0)


@RUN_AND_FOLDED
def test_formulas_neither_overflow_nor_cancel(form):
    cases = [
        Case("Softplus", [floats(100, -30, INF)], expected=floats(100, math.exp(-30), INF)),
        Case("Sinh", [floats(89, -89, 1e-6)], expected=floats(2.2448064e38, -2.2448064e38, 1e-6)),
        Case("Cosh", [floats(89, -89)], expected=floats(2.2448064e38, 2.2448064e38)),
        Case("Sigmoid", [floats(-200, 200, -30)], expected=floats(0, 1, math.exp(-30))),
        Case("Tanh", [floats(-200, 200, 1e-6)], expected=floats(-1, 1, 1e-6)),
        Case("Elu", [floats(-1e-6, 200)], expected=floats(-1e-6, 200)),
        Case("Mish", [floats(100, -200)], expected=floats(100, 0)),
        Case("Softmax", [floats(1e4, 1e4, -INF)], expected=floats(0.5, 0.5, 0)),
    ]
    check_cases(cases, form, atol=1e-37)


@RUN_AND_FOLDED
def test_nan_propagates(form):
    nans, ones = np.full(19, NAN, np.float32), np.ones(19, np.float32)
    unary = "Relu LeakyRelu Elu Selu HardSigmoid HardSwish Sigmoid Softplus Sign Gelu Tanh Erf"
    cases = [Case(op, [nans], expected=nans) for op in unary.split()]
    cases += [
        Case(op, pair, expected=nans)
        for op in ("Max", "Min")
        for pair in ([nans, ones], [ones, nans])
    ]
    cases.append(Case("Clip", [nans, np.float32(0), np.float32(1)], expected=nans))
    check_cases(cases, form)


@RUN_AND_FOLDED
def test_comparisons_with_nan_are_false(form):
    special = floats(NAN, -INF, INF, 0, 1, 2)
    pairs = [special.repeat(6), np.tile(special, 6)]
    cases = [Case(op, pairs[:1]) for op in ("ThresholdedRelu", "Shrink")]
    comparisons = "Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual"
    cases += [Case(op, pairs) for op in comparisons]
    check_cases(cases, form)


def test_half_precision_rounds_once():
    x = normal(40).astype(np.float16)
    wide = x.astype(np.float32)
    cases = [
        Case(
            "Sum",
            [x, x * 1000, -x * 1000],
            expected=(wide + (x * 1000) - (x * 1000)).astype(np.float16),
        ),
        Case("Softsign", [x], expected=(wide / (1 + abs(wide))).astype(np.float16)),
        Case(
            "Cast", [floats(1e5)], {"to": TensorProto.FLOAT16}, expected=np.array([INF], np.float16)
        ),
    ]
    check_cases(cases, "static", rtol=0, atol=0)


def test_broadcasting_decided_at_run_time():
    model = parse("(float[?,3] a, float[?,3] b) => (float[?,3] y) { [residual] y = Add(a, b) }")
    for rows in [(1, 4), (4, 1), (4, 4), (0, 1)]:
        check(model, [normal(rows[0], 3), normal(rows[1], 3, seed=1)])
    for level in ("-O0", "-O3"):
        message = refusal(model, [normal(2, 3), normal(4, 3)], level)
        assert "residual" in message and "broadcast" in message
