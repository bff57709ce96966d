"""The ways in which a random graph grows. Each takes a value and its shape, and gives a new value.

An op whose result jumps, such as Floor or ArgMax, reads only inputs, so rounding cannot flip it.
"""

from collections.abc import Callable

import numpy as np
import onnx.parser
from growing_graph import GrowingGraph, Unfit
from onnx import helper


def unary(g: GrowingGraph, x: str, shape: list[int]) -> str:
    if g.dtype.kind == "i":
        return g.node(g.random.choice(["Relu", "Neg", "Abs", "Sign", "BitwiseNot"]), x)
    if g.odds(5):
        op = g.random.choice(["Sqrt", "Log", "Reciprocal"])
        return g.node(op, g.node("Add", g.node("Abs", x), g.scalar(0.5)))
    ops = ["Relu", "Tanh", "Sigmoid", "Neg", "Abs", "Erf", "Gelu", "LeakyRelu", "HardSwish", "Elu"]
    ops += ["Relu", "Exp", "Sin", "Cos", "Atan", "Softplus", "Mish", "Selu", "Identity"]
    return g.node(g.random.choice(ops), x)


def binary(g: GrowingGraph, x: str, shape: list[int]) -> str:
    other = g.broadcasting(shape)
    match op := g.random.choice(["Div", "PRelu", "Clip", "Pow", "Sum", *[""] * 10]):
        case "Div":
            divisor = g.node("Add", g.node("Abs", other), g.scalar(1))
            return g.node("Mod" if g.dtype.kind == "i" and g.odds(2) else op, x, divisor)
        case "PRelu":
            return g.node(op, x, other)
        case "Clip":
            return g.node(op, x, g.random.choice(["", g.scalar(-1)]), g.scalar(2))
        case "Pow":
            return g.node(op, x, g.scalar(g.random.choice([1, 2, 3])))
        case "Sum":
            return g.node(g.random.choice([op, "Mean", "Max"]), other, x, g.broadcasting(shape))
    ops = ["Add", "Add", "Mul", "Sub", "Max", "Min"]
    return g.node(g.random.choice(ops), *g.random.sample([x, other], 2))


def jump(g: GrowingGraph, x: str, shape: list[int]) -> str:
    source = g.input(shape[g.random.randrange(len(shape)) :])
    match op := g.random.choice(["Where", "Where", "Floor", "Round", "Cast", "ArgMax", "ArgMin"]):
        case "Where":
            mask = g.node(g.random.choice(["Less", "GreaterOrEqual"]), source, g.weight())
            if g.odds(3):
                other = g.given(g.numbers.random(shape[-1]) < 0.5)
                mask = g.node(g.random.choice(["And", "Or", "Xor"]), mask, g.node("Not", other))
            return g.node(op, mask, x, g.broadcasting(shape))
        case "Cast":
            steps = g.cast(source, g.random.choice([np.int8, np.int16, np.int64, np.bool_]))
        case "ArgMax" | "ArgMin":
            axis = g.axis(list(g.values[source].shape))
            steps = g.node(op, source, axis=axis, select_last_index=g.random.randint(0, 1))
        case _:
            steps = g.node(op, source)
    return g.node("Add", x, g.cast(steps))


def reduce(g: GrowingGraph, x: str, shape: list[int]) -> str:
    axes = g.random.sample(range(-len(shape), 0), g.random.randint(1, min(3, len(shape))))
    ops = ["Sum", "Max", "Min", "L1"]
    if g.dtype.kind == "f":
        ops += ["Mean", "Mean", "L2", "SumSquare", "LogSumExp"]
    keep = g.random.randint(0, 1)
    y = g.node("Reduce" + g.random.choice(ops), x, g.integers(*axes), keepdims=keep)
    return g.node("Sub", x, y) if keep and g.odds(2) else y


def normalize(g: GrowingGraph, x: str, shape: list[int]) -> str:
    axis = g.axis(shape)
    op = g.random.choice(["Softmax", "LogSoftmax", "Layer", "RMS", "Batch", "Instance", "Group"])
    if "Softmax" in op:
        return g.node(op, x, axis=axis)
    if op in ("Layer", "RMS"):
        weights = [g.weight(*shape[axis:]) for _ in range(1 + (op == "Layer"))]
        return g.node(op + "Normalization", x, *weights, axis=axis, epsilon=0.01)
    if len(shape) < 3:
        raise Unfit
    weights = [g.weight(shape[1]), g.weight(shape[1])]
    if op == "Batch":
        weights += [g.weight(shape[1]), g.constant(1 + abs(g.draw([shape[1]])))]
    groups = {"num_groups": 2 - shape[1] % 2} if op == "Group" else {}
    return g.node(op + "Normalization", x, *weights, epsilon=0.01, **groups)


def product(g: GrowingGraph, x: str, shape: list[int]) -> str:
    depth, columns = shape[-1], g.random.choice([*g.sizes, 67])
    x = g.node("Mul", x, g.scalar(depth**-0.5)) if depth > 33 and g.dtype.kind == "f" else x
    if len(shape) == 2 and g.odds(2):
        operands = x, g.operand([columns, depth]), g.broadcasting([shape[0], columns])
        return g.node("Gemm", *operands, transB=1, beta=g.random.choice([1.0, 0.5]))
    if g.odds(6):
        return g.node("Einsum", x, g.operand([columns, depth]), equation="...k,nk->...n")
    batch = [g.random.choice([1, size, size]) for size in shape[:-2][g.random.randint(0, 2) :]]
    if g.odds(4):
        swapped = [*range(len(batch)), len(batch) + 1, len(batch)]
        right = g.node("Transpose", g.operand([*batch, columns, depth]), perm=swapped)
        return g.node("MatMul", x, right)
    return g.node("MatMul", x, g.operand([depth] if g.odds(8) else [*batch, depth, columns]))


def attention(g: GrowingGraph, x: str, shape: list[int]) -> str:
    if len(shape) < 2 or g.dtype.kind != "f":
        raise Unfit
    keys, columns = g.random.choice([*g.sizes, 130]), g.random.choice(g.sizes)
    batch = [g.random.choice([1, size, size]) for size in shape[:-2]]
    swapped = [*range(len(batch)), len(batch) + 1, len(batch)]
    k = g.node("Transpose", g.operand([*batch, keys, shape[-1]]), perm=swapped)
    # Large scores would magnify the rounding of what came before.
    scores = g.node("MatMul", g.node("Tanh", x), g.node("Mul", k, g.scalar(1 / (1 + shape[-1]))))
    if g.odds(2):
        scores = g.node("Add", scores, g.broadcasting([*shape[:-1], keys]))
    if g.odds(3):
        positions = g.feed(np.arange(shape[-2])[:, None]), g.feed(np.arange(keys))
        scores = g.node("Where", g.node("GreaterOrEqual", *positions), scores, g.scalar(-np.inf))
    return g.node("MatMul", g.node("Softmax", scores), g.operand([*batch, keys, columns]))


def small_weights(g: GrowingGraph, x: str, shape: list[int]) -> str:
    if g.dtype != np.float32:
        raise Unfit
    columns, byte = g.random.choice([*g.sizes, 67]), g.random.choice([np.uint8, np.int8])
    each = g.random.choice([[], [columns], [-(-shape[-1] // 4), columns]])
    blocks = {"axis": 0, "block_size": 4} if len(each) == 2 else {}
    codes = g.constant(g.numbers.integers(0, 256, [shape[-1], columns]).astype(byte))
    scale = g.constant(np.asarray(g.numbers.uniform(1e-4, 1e-3, each), np.float32))
    zero = g.constant(np.asarray(g.numbers.integers(0, 128, each), byte))
    return g.node("MatMul", x, g.node("DequantizeLinear", codes, scale, zero, **blocks))


def quantized_product(g: GrowingGraph, x: str, shape: list[int]) -> str:
    """Weights stay under 64, since ONNX Runtime's sums of pairs saturate on some CPUs."""
    depth = g.random.choice(g.sizes)
    left = g.feed(g.numbers.integers(0, 256, [*shape[:-1], depth], np.uint8))
    right = g.given(g.numbers.integers(-64, 64, [depth, shape[-1]], np.int8))
    zeros = g.given(np.array(g.random.randrange(256), np.uint8)), g.constant(np.array(3, np.int8))
    sums = g.node("MatMulInteger", left, right, *zeros[: g.random.randint(0, 2)])
    return g.node("Add", x, g.node("Div", g.cast(sums), g.scalar(4096)))


def quantized_window(g: GrowingGraph, x: str, shape: list[int]) -> str:
    """In QDQ form. Scales are powers of two, so that floats make no rounding error."""
    if not 3 <= len(shape) <= 4:
        raise Unfit

    def dequantized(values: str, zero: np.ndarray) -> str:
        scale = g.constant(np.array(2.0**-8, np.float32))
        return g.node("DequantizeLinear", values, scale, g.constant(zero))

    byte = g.random.choice([np.uint8, np.int8])
    image = g.feed(g.numbers.integers(0, 256, shape).astype(byte))
    y = dequantized(image, np.array(g.random.randrange(128), byte))
    kernel = [g.random.choice([1, 3]) for _ in shape[2:]]
    pads = [size // 2 for size in kernel * 2]
    if g.odds(3):
        y = g.node("MaxPool", y, kernel_shape=kernel, pads=pads)
    else:
        group = g.random.choice([1, shape[1], 2 - shape[1] % 2])
        weights = g.numbers.integers(-128, 128, [shape[1], shape[1] // group, *kernel], np.int8)
        zero = np.array(g.random.choice([0, 0, 5]), np.int8)
        y = g.node("Conv", y, dequantized(g.constant(weights), zero), group=group, pads=pads)
    return g.node("Add", x, g.cast(y))


def window(g: GrowingGraph, x: str, shape: list[int]) -> str:
    if not 3 <= len(shape) <= 5:
        raise Unfit
    lengths = shape[2:]
    side = g.random.choice([0, 0, 1, 3, 3])
    kernel = [min(size, side or g.random.choice([1, 2, 3, 5])) for size in lengths]
    options: dict[str, object] = {
        "kernel_shape": kernel,
        "strides": [1 if side else g.random.choice([1, 1, 2, 3]) for _ in kernel],
        "pads": [g.random.choice([0, size // 2, size // 2]) for size in kernel * 2],
    }
    if g.odds(5):
        options["dilations"] = [1 + (2 * k <= n) for k, n in zip(kernel, lengths, strict=True)]
    op = g.random.choice(["Conv", "Conv", "Conv", "ConvTranspose", "MaxPool", "AveragePool"])
    if op == "AveragePool":
        options["count_include_pad"] = g.random.randint(0, 1)
    if "Pool" in op:
        return g.node("Global" + op, x) if g.odds(5) else g.node(op, x, **options)
    group = g.random.choice([1, 1, shape[1], 2 - shape[1] % 2])
    channels, filters = shape[1] // group, g.random.choice([1, 2] if group > 2 else g.sizes)
    scale = float(channels * np.prod(kernel)) ** -0.5
    if op == "ConvTranspose":
        options["pads"] = [(size - 1) // 2 for size in kernel * 2]
        weights = g.draw([shape[1], filters, *kernel], scale)
    else:
        weights = g.draw([group * filters, channels, *kernel], scale)
    operands = [(g.feed if g.odds(8) else g.constant)(weights), g.weight(group * filters)]
    return g.node(op, x, *operands[: g.random.randint(1, 2)], group=group, **options)


def wide_window(g: GrowingGraph, x: str, shape: list[int]) -> str:
    """Enough channels for Winograd's algorithm in integers, or for taps that are summed apart."""
    if len(shape) != 4 or g.dtype != np.float32 or shape[0] * shape[2] * shape[3] > 2000:
        raise Unfit
    image, step = [shape[0], 48, *shape[2:]], g.random.choice([1, 1, 2, 5])
    if step == 1:
        bytes_in = g.feed(g.numbers.integers(0, 256, image, np.uint8))
        weights = g.constant(g.numbers.integers(0, 256, [50, 48, 3, 3], np.uint8))
        zero = g.constant(np.array(128, np.uint8))
        sums = g.node("ConvInteger", bytes_in, weights, zero, zero, pads=[1] * 4)
        y = g.node("Div", g.cast(sums), g.scalar(65536))
    else:
        weights = g.weight(5, 48, 3, 3, scale=0.05)
        y = g.node("Conv", g.input(image), weights, pads=[step] * 4, dilations=[step] * 2)
    return g.node("Add", x, g.node("ReduceMean", y, g.integers(1)))


def resize(g: GrowingGraph, x: str, shape: list[int]) -> str:
    if len(shape) != 4 or g.dtype.kind == "i":
        raise Unfit
    if shape[1] % 4 == 0 and g.odds(2):
        return g.node("DepthToSpace", x, blocksize=2, mode=g.random.choice(["DCR", "CRD"]))
    scales = [1, 1, *(g.random.choice([1, 2, 2, 0.5 if size > 3 else 4]) for size in shape[2:])]
    mode = g.random.choice(["nearest", "linear"])
    return g.node("Resize", x, "", g.constant(np.array(scales, np.float32)), mode=mode)


def transpose(g: GrowingGraph, x: str, shape: list[int]) -> str:
    return g.node("Transpose", x, perm=g.random.sample(range(len(shape)), len(shape)))


def reshape(g: GrowingGraph, x: str, shape: list[int]) -> str:
    axis = g.axis(shape)
    if len(shape) < 5 and g.odds(3):
        return g.node("Unsqueeze", x, g.integers(axis))
    if shape[axis] == 1 and g.odds(2):
        return g.node("Squeeze", x, g.integers(axis))
    if 1 in shape:
        target = [g.random.choice([3, 16]) if size == 1 else 1 for size in shape]
        return g.node("Expand", x, g.given(np.array(target)) if g.odds(2) else g.integers(*target))
    leading = g.node("Shape", x, end=g.random.randint(0, min(2, len(shape) - 1)))
    tail = g.random.choice([[-1], [-1, shape[-1]], [shape[-1], -1], [-1, 2 - shape[-1] % 2]])
    return g.node("Reshape", x, g.node("Concat", leading, g.integers(*tail), axis=0))


def rearrange(g: GrowingGraph, x: str, shape: list[int]) -> str:
    axis = g.axis(shape)
    size = shape[axis]
    match op := g.random.choice(["Concat", "Slice", "Pad"] * 2 + ["Split", "Tile", "CumSum"]):
        case "Concat":
            shape[axis] = g.random.choice([size, 0, 1, 3])
            parts = [x, g.operand(shape), x][: g.random.randint(2, 3)]
            return g.node(op, *g.random.sample(parts, len(parts)), axis=axis)
        case "Slice":
            start = g.given(np.array([g.random.randrange(-size, size)]))
            end, step = g.random.choice([(2**62, 1), (size, 2), (-(2**62), -1), (-size - 1, -3)])
            return g.node(op, x, start, *map(g.integers, (end, axis, step)))
        case "Pad":
            mode = g.random.choice(["constant", "constant", "edge", "reflect"])
            widths = [0, 0, 1, 2, *[-1] * (mode == "constant")]
            pads = [g.random.choice(widths) * (length > 2) for length in shape * 2]
            return g.node(op, x, g.integers(*pads), *[g.weight()] * g.odds(2), mode=mode)
        case "Split":
            first = g.random.choice([size // 2, g.random.randint(0, size)])
            parts = g.nodes(2, op, x, g.integers(first, size - first), axis=axis)
            return g.node("Mul", *parts) if 2 * first == size else g.random.choice(parts)
        case "Tile":
            return g.node(op, x, g.integers(*g.random.choices([1, 1, 2, 3], k=len(shape))))
    return g.node(op, x, g.constant(np.array(axis)), reverse=g.random.randint(0, 1))


def index(g: GrowingGraph, x: str, shape: list[int]) -> str:
    axis = g.axis(shape)
    size = shape[axis]
    ops = ["Gather", "Gather", "GatherElements", "ScatterElements", "TopK", "Compress", "Trilu"]
    match op := g.random.choice(ops):
        case "Gather":
            indices = g.numbers.integers(-size, size, g.random.choice([(), (3,), (2, 5)]))
            return g.node(op, x, g.given(np.asarray(indices)), axis=axis)
        case "TopK":
            return g.nodes(2, op, x, g.given(np.array([g.random.randint(1, size)])), axis=axis)[0]
        case "Compress":
            return g.node(op, x, g.given(g.numbers.random(size) < 0.7), axis=axis)
        case "Trilu":
            if len(shape) < 2:
                raise Unfit
            return g.node(op, x, g.given(np.array(g.random.randint(-2, 2))), upper=g.odds(2))
    shape[axis] = g.random.choice([1, 3, size])
    places = g.given(g.numbers.integers(-size, size, shape))
    if op == "GatherElements":
        return g.node(op, x, places, axis=axis)
    reduction = g.random.choice(["add", "max"])
    return g.node(op, x, places, g.operand(shape), axis=axis, reduction=reduction)


def control(g: GrowingGraph, x: str, shape: list[int]) -> str:
    """A Loop with an If in it, which carries two values, swaps them, and may collect one."""
    element = onnx.TensorProto.DataType.Name(helper.np_dtype_to_tensor_dtype(g.dtype)).lower()
    tensor = f"{element}[{','.join('?' * len(shape))}]"
    text = f"""body (int64 i@, bool go@, {tensor} a@, {tensor} b@)
        => (bool on@, {tensor} c@, {tensor} d@, {tensor} e@) {{
      on@ = Identity(go@)
      is_later@ = Cast<to = 9>(i@)
      c@ = If(is_later@) <then_branch = yes () => ({tensor} t@) {{ t@ = Sub(b@, a@) }},
                          else_branch = no () => ({tensor} f@) {{ f@ = Identity(b@) }}>
      d@ = Identity(a@)
      e@ = Max(c@, a@)
    }}"""
    body = onnx.parser.parse_graph(text.replace("@", f"_{len(g.values)}"))
    trips = g.given(np.array(g.random.randint(1, 3)))
    return g.random.choice(g.nodes(3, "Loop", trips, "", x, g.operand(shape), body=body))


STEPS: list[Callable[[GrowingGraph, str, list[int]], str]] = [
    *[unary, window, window, product] * 4,
    *[reduce, normalize, transpose, reshape, rearrange, attention] * 2,
    *[
        jump,
        quantized_product,
        quantized_window,
        small_weights,
        wide_window,
        resize,
        index,
        control,
    ],
]
