"""lmhlo reductions against NumPy, at sizes that reach each schedule and its tails."""

import itertools

import numpy as np
import pytest
from stairwell import check, normal, refusal

ELEMENTS = {"float32": "f32", "float64": "f64", "int32": "i32", "int8": "i8", "bool": "i1"}


def memref(array: np.ndarray, dynamic: bool = False) -> str:
    sizes = "".join("?x" if dynamic else f"{size}x" for size in array.shape)
    return f"memref<{sizes}{ELEMENTS[array.dtype.name]}>"


def dense(values) -> str:
    array = np.array(values, np.int64)
    sizes = "x".join(map(str, array.shape))
    return f"dense<{array.tolist() if array.size else ''}> : tensor<{sizes}xi64>"


def program(op, reducer, x, y, dynamic=False, **attributes) -> str:
    """A function of one reduction. `reducer` is an op's name, or a body from %a and %b to %c."""
    cell = memref(np.zeros((), x.dtype))
    if "%" not in reducer:
        reducer = f'"lmhlo.{reducer}"(%a, %b, %c) : ({cell}, {cell}, {cell}) -> ()'
    types = [memref(x, dynamic), cell, memref(y, dynamic and y.size > 1)]
    listed = ", ".join(f"{name} = {dense(value)}" for name, value in attributes.items())
    return f"""
      func @f(%x: {types[0]}, %init: {types[1]}, %y: {types[2]}) {{
        "lmhlo.{op}"(%x, %init, %y) ({{
        ^bb0(%a: {cell}, %b: {cell}, %c: {cell}):
          {reducer}
          "lmhlo.terminator"() : () -> ()
        }}) {{{listed}}} : ({", ".join(types)}) -> ()
        return
      }}"""


def check_reduction(op, reducer, x, init, y, dynamic=False, **attributes):
    y = np.asarray(y, x.dtype)
    text = program(op, reducer, x, y, dynamic, **attributes)
    check(text, [x, np.array(init, x.dtype), np.ones_like(y)], [y], "--threads", 2)


def integers(*shape: int) -> np.ndarray:
    return (normal(*shape) * 100).astype(np.int32)


@pytest.mark.parametrize(
    ("shape", "axes", "dynamic"),
    [
        ((3, 203), [1], False),
        ((3, 203), [1], True),
        ((37, 3), [1], False),
        ((9, 5, 19), [1], False),
        ((3, 9001), [0], False),
        ((2, 3, 9001), [1], True),
        ((4, 5, 67), [0, 2], False),
        ((5, 131), [1, 0], True),
        ((0, 300), [0], True),
        ((5, 3), [], False),
    ],
)
def test_sum_counts_the_initial_value_once(shape, axes, dynamic):
    x = integers(*shape)
    check_reduction("reduce", "add", x, 7, 7 + x.sum(tuple(axes)), dynamic, dimensions=axes)


def test_all_axes_into_one_element():
    x = normal(300)
    check_reduction("reduce", "minimum", x, np.inf, [x.min()], dimensions=[0])


@pytest.mark.parametrize("axis", [0, 1])
def test_reducer_gets_the_accumulator_first_and_elements_in_order(axis):
    # acc * 3 - element is neither commutative nor associative; half of it is not even lmhlo.
    reducer = """
      %three = alloc() : memref<i32>
      "lmhlo.constant"(%three) {value = dense<3> : tensor<i32>} : (memref<i32>) -> ()
      "lmhlo.multiply"(%a, %three, %c) : (memref<i32>, memref<i32>, memref<i32>) -> ()
      %tripled = load %c[] : memref<i32>
      %element = load %b[] : memref<i32>
      %next = subi %tripled, %element : i32
      store %next, %c[] : memref<i32>"""
    x = integers(21, 300)
    expected = np.ones(x.shape[1 - axis], np.int32)
    for elements in np.moveaxis(x, axis, 0):
        expected = expected * 3 - elements
    check_reduction("reduce", reducer, x, 1, expected, dimensions=[axis])


def test_nan_survives_a_maximum_wherever_it_is():
    x = normal(71, 70)
    x[np.arange(70), np.arange(70)] = np.nan
    check_reduction("reduce", "maximum", x, -np.inf, x.max(1), dimensions=[1])


def test_truth_values():
    x = normal(9, 70) > 2.3
    check_reduction("reduce", "maximum", x, False, x.any(1), dimensions=[1])


def test_several_inputs_make_an_argmax():
    cells = "memref<f32>, memref<i32>"
    text = f"""
      func @f(%x: memref<19x6xf32>, %at: memref<19x6xi32>, %low: memref<f32>, %none: memref<i32>,
              %best: memref<19xf32>, %where: memref<19xi32>) {{
        "lmhlo.reduce"(%x, %at, %low, %none, %best, %where) ({{
        ^bb0(%a: memref<f32>, %i: memref<i32>, %b: memref<f32>, %j: memref<i32>,
             %c: memref<f32>, %k: memref<i32>):
          %more = alloc() : memref<i1>
          "lmhlo.compare"(%b, %a, %more) {{comparison_direction = "GT"}}
            : (memref<f32>, memref<f32>, memref<i1>) -> ()
          "lmhlo.maximum"(%a, %b, %c) : (memref<f32>, memref<f32>, memref<f32>) -> ()
          "lmhlo.select"(%more, %j, %i, %k)
            : (memref<i1>, memref<i32>, memref<i32>, memref<i32>) -> ()
          "lmhlo.terminator"() : () -> ()
        }}) {{dimensions = {dense([1])}}}
          : (memref<19x6xf32>, memref<19x6xi32>, {cells}, memref<19xf32>, memref<19xi32>) -> ()
        return
      }}"""
    x = normal(19, 6)
    positions = np.tile(np.arange(6, dtype=np.int32), (19, 1))
    inputs = [x, positions, np.array(-np.inf, np.float32), np.array(-1, np.int32)]
    check(text, inputs, [x.max(1), x.argmax(1).astype(np.int32)])


def window_sums(x, init, sizes, strides, padding, base, dilations) -> np.ndarray:
    spread = np.full([(n - 1) * step + 1 for n, step in zip(x.shape, base, strict=True)], init)
    spread[tuple(slice(None, None, step) for step in base)] = x
    padded = np.pad(spread, np.maximum(padding, 0), constant_values=init)
    padded = padded[tuple(slice(max(-low, 0), min(high, 0) or None) for low, high in padding)]
    extents = [(size - 1) * step + 1 for size, step in zip(sizes, dilations, strict=True)]
    windows = np.lib.stride_tricks.sliding_window_view(padded, extents)
    windows = windows[tuple(slice(None, None, step) for step in [*strides, *dilations])]
    return np.asarray(init + windows.sum(tuple(range(x.ndim, 2 * x.ndim))))


@pytest.mark.parametrize(
    ("shape", "sizes", "strides", "padding", "base", "dilations", "dynamic"),
    [
        ((9, 150), [3, 3], [2, 2], [[0, 1], [0, 1]], [1, 1], [1, 1], False),
        ((9, 150), [3, 3], [2, 2], [[1, 1], [1, 1]], [1, 1], [1, 1], True),
        ((5, 99), [2, 4], [1, 3], [[0, 0], [7, 9]], [1, 1], [2, 3], False),
        ((9001,), [5], [1], [[2, 2]], [1], [1], True),
        ((4, 3), [1, 5], [1, 1], [[0, 0], [3, 3]], [1, 1], [1, 1], True),
        ((4, 30), [2, 3], [1, 2], [[1, 0], [2, 1]], [2, 3], [1, 2], False),
        ((6, 40), [2, 2], [1, 4], [[-1, 0], [-3, -2]], [1, 1], [1, 1], False),
        ((6, 6, 70), [2, 2, 1], [2, 2, 1], [[0, 0]] * 3, [1] * 3, [1] * 3, False),
    ],
)
def test_windows(shape, sizes, strides, padding, base, dilations, dynamic):
    x = integers(*shape)
    expected = window_sums(x, 5, sizes, strides, padding, base, dilations)
    attributes = {
        "window_dimensions": sizes,
        "window_strides": strides,
        "padding": padding,
        "base_dilations": base,
        "window_dilations": dilations,
    }
    check_reduction("reduce_window", "add", x, 5, expected, dynamic, **attributes)


def test_an_output_of_the_wrong_size_is_refused():
    x, y = normal(3, 4), normal(2)
    text = program("reduce", "add", x, y, dynamic=True, dimensions=[1])
    assert "the output has the wrong size" in refusal(text, [x, np.zeros((), np.float32), y])


def check_elementwise(inputs, cases):
    """Runs ops on whole arrays. Each case is an op, its operands' positions, and its result."""
    types = [memref(array) for array in [*inputs, *(result for *_, result in cases)]]
    lines = []
    for output, (op, operands, _) in enumerate(cases, len(inputs)):
        name, _, direction = op.partition(" ")
        attributes = f'{{comparison_direction = "{direction}"}}' if direction else ""
        values = ", ".join(f"%v{index}" for index in [*operands, output])
        signature = ", ".join(types[index] for index in [*operands, output])
        lines.append(f'"lmhlo.{name}"({values}) {attributes} : ({signature}) -> ()\n')
    arguments = ", ".join(f"%v{index}: {each}" for index, each in enumerate(types))
    text = f"func.func @f({arguments}) {{ {''.join(lines)} return }}"
    check(text, inputs, [result for *_, result in cases])


def test_float_ops():
    a, b = normal(35) * 3, abs(normal(35, seed=1)) + 0.5
    unary = {"abs": abs, "ceil": np.ceil, "floor": np.floor, "negate": np.negative, "copy": np.copy}
    unary |= {"cosine": np.cos, "sine": np.sin, "tanh": np.tanh, "exponential": np.exp}
    binary = {"subtract": a - b, "multiply": a * b, "divide": a / b, "remainder": np.fmod(a, b)}
    binary |= {"compare LE": a <= b, "compare NE": a != b}
    cases = [(op, [0], function(a)) for op, function in unary.items()]
    cases += [(op, [0, 1], result) for op, result in binary.items()]
    cases += [("log", [1], np.log(b)), ("sqrt", [1], np.sqrt(b)), ("rsqrt", [1], 1 / np.sqrt(b))]
    cases += [("power", [1, 0], b**a), ("convert", [0], a.astype(np.int32))]
    check_elementwise([a, b], cases)


def test_integer_ops_do_not_trap():
    values = [-(2**31), -7, -1, 0, 2, 9]
    a, b = np.array(list(itertools.product(values, values)), np.int32).T
    divisor = np.where(b == 0, 1, b).astype(np.int64)
    quotient = np.where(b == 0, -1, np.trunc(a / divisor)).astype(np.int64).astype(np.int32)
    binary = {"divide": quotient, "remainder": np.where(b == 0, a, a - quotient * b)}
    binary |= {"and": a & b, "or": a | b, "xor": a ^ b, "minimum": np.minimum(a, b)}
    cases = [(op, [0, 1], result) for op, result in binary.items()]
    cases += [("not", [0], ~a), ("negate", [0], -a), ("abs", [0], abs(a))]
    cases += [("convert", [0], a != 0), ("compare GT", [0, 1], a > b)]
    check_elementwise([a, b], cases)
