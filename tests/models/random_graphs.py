"""Compares -O0, -O3 and ONNX Runtime on small random graphs.

Usage: scripts/python tests tests/models/random_graphs.py FIRST_SEED COUNT

A graph grows node by node from values whose contents ONNX Runtime has already computed, so each
step knows its operands' shapes and magnitudes. Sizes are odd and around vector widths, operands
broadcast, values are shared, and the inputs' sizes are fixed, named or unnamed.
"""

import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from onnx import helper
from stairwell import LEVELS, Refused, assert_close, ints, one_node, onnx_runtime, parse, run

SIZES = [1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 33]
LARGEST_VALUE = 20_000
OPSET = 20


class RandomGraph:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.model = parse("() => () {}", OPSET)
        self.inputs: list[np.ndarray] = []
        self.values: dict[str, np.ndarray] = {}
        self.dynamic_share = self.random.choice([0, 0, 0.3, 1])
        self.live = [self.input(self.shape(self.random.choice([1, 2, 2, 3, 3, 4, 4, 4])))]
        for _ in range(self.random.randint(3, 12)):
            x = self.live[-1] if self.random.random() < 0.7 else self.random.choice(self.live)
            y = self.random.choice(STEPS)(self, x, list(self.values[x].shape))
            if y and 0 < self.values[y].size <= LARGEST_VALUE and self.values[y].ndim:
                large = np.abs(self.values[y]).max() > 20
                self.live.append(self.node("Softsign", y) if large else y)
        read = {name for node in self.model.graph.node for name in node.input}
        for name in self.live:
            if name not in read or name == self.live[-1] or self.random.random() < 0.1:
                value = helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)
                self.model.graph.output.append(value)

    def shape(self, rank: int) -> list[int]:
        while np.prod(shape := self.random.choices(SIZES, k=rank)) > LARGEST_VALUE / 4:
            pass
        return shape

    def name(self, value: np.ndarray) -> str:
        name = f"v{len(self.values)}"
        self.values[name] = value
        return name

    def input(self, shape: list[int]) -> str:
        self.inputs.append(self.numbers.standard_normal(shape, dtype=np.float32))
        name = self.name(self.inputs[-1])
        sizes: list[int | str | None] = [
            self.random.choice([f"n{size}", None])
            if self.random.random() < self.dynamic_share
            else size
            for size in shape
        ]
        value = helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, sizes)
        self.model.graph.input.append(value)
        return name

    def constant(self, value: np.ndarray) -> str:
        name = self.name(value)
        self.model.graph.initializer.append(onnx.numpy_helper.from_array(value, name))
        return name

    def weight(self, *shape: int, scale: float = 1) -> str:
        return self.constant(np.asarray(self.numbers.normal(0, scale, shape), np.float32))

    def operand(self, shape: list[int]) -> str:
        """An earlier value, a new input or a weight of that shape."""
        earlier = [name for name in self.live if list(self.values[name].shape) == shape]
        if earlier and self.random.random() < 0.7:
            return self.random.choice(earlier)
        return self.input(shape) if self.random.random() < 0.4 else self.weight(*shape)

    def broadcasting(self, shape: list[int]) -> str:
        if self.random.random() < 0.5:
            trailing = shape[self.random.randint(0, len(shape)) :]
            shape = [self.random.choice([1, size, size]) for size in trailing]
        return self.operand(shape)

    def axis(self, shape: list[int]) -> int:
        return self.random.choice([-1, self.random.randrange(-len(shape), len(shape))])

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        operands = [self.values[name] for name in inputs]
        (result,) = onnx_runtime(*one_node(op, operands, OPSET, **attributes))
        name = self.name(result)
        self.model.graph.node.append(helper.make_node(op, inputs, [name], **attributes))
        return name


def unary(g: RandomGraph, x: str, shape: list[int]) -> str:
    ops = ["Relu", "Tanh", "Sigmoid", "Neg", "Abs", "Erf", "Gelu", "LeakyRelu", "HardSwish", "Elu"]
    return g.node(g.random.choice(ops), x)


def binary(g: RandomGraph, x: str, shape: list[int]) -> str:
    operands = g.random.sample([x, g.broadcasting(shape)], 2)
    return g.node(g.random.choice(["Add", "Add", "Mul", "Sub", "Max", "Min"]), *operands)


def select(g: RandomGraph, x: str, shape: list[int]) -> str:
    # The condition reads only an input, so that rounding cannot flip it.
    mask = g.node("Less", g.input(shape[g.random.randrange(len(shape)) :]), g.weight())
    return g.node("Where", mask, x, g.broadcasting(shape))


def reduce(g: RandomGraph, x: str, shape: list[int]) -> str:
    axes = g.random.sample(range(-len(shape), 0), g.random.randint(1, min(2, len(shape))))
    op = g.random.choice(["ReduceSum", "ReduceMean", "ReduceMax", "ReduceMin", "ReduceL2"])
    keep = g.random.randint(0, 1)
    y = g.node(op, x, g.constant(ints(*axes)), keepdims=keep)
    return g.node("Sub", x, y) if keep and g.random.random() < 0.5 else y


def normalize(g: RandomGraph, x: str, shape: list[int]) -> str:
    op = g.random.choice(["Softmax", "LogSoftmax", "LayerNormalization", "BatchNormalization"])
    axis = g.axis(shape)
    if op == "LayerNormalization":
        scale, bias = g.weight(*shape[axis:]), g.weight(*shape[axis:])
        return g.node(op, x, scale, bias, axis=axis, epsilon=0.01)
    if op == "BatchNormalization" and len(shape) > 1:
        variance = g.constant(g.numbers.uniform(0.5, 2, shape[1]).astype(np.float32))
        return g.node(op, x, *(g.weight(shape[1]) for _ in range(3)), variance)
    return g.node(op if "Softmax" in op else "Softmax", x, axis=axis)


def product(g: RandomGraph, x: str, shape: list[int]) -> str:
    columns = g.random.choice([*SIZES, 67])
    if len(shape) == 2 and g.random.random() < 0.5:
        return g.node("Gemm", x, g.operand([columns, shape[1]]), g.weight(columns), transB=1)
    batch = shape[:-2][g.random.randint(0, 2) :]
    return g.node("MatMul", x, g.operand([*batch, shape[-1], columns]))


def window(g: RandomGraph, x: str, shape: list[int]) -> str | None:
    if not 3 <= len(shape) <= 5:
        return None
    kernel = [min(size, g.random.choice([1, 2, 3, 3, 3, 5])) for size in shape[2:]]
    options = {
        "kernel_shape": kernel,
        "strides": [g.random.choice([1, 1, 2])] * len(kernel),
        "pads": [g.random.choice([0, size // 2, size // 2]) for size in kernel * 2],
    }
    op = g.random.choice(["Conv", "Conv", "Conv", "ConvTranspose", "MaxPool", "AveragePool"])
    if "Pool" in op:
        return g.node(op, x, **options)
    if op == "ConvTranspose":
        options["pads"] = [(size - 1) // 2 for size in kernel * 2]
        return g.node(op, x, g.weight(shape[1], 3, *kernel, scale=0.3), **options)
    group = g.random.choice([1, 1, shape[1], 2 - shape[1] % 2])
    filters = group * g.random.choice([1, 2] if group > 2 else SIZES)
    operands = [g.weight(filters, shape[1] // group, *kernel, scale=0.3), g.weight(filters)]
    return g.node("Conv", x, *operands[: g.random.randint(1, 2)], group=group, **options)


def transpose(g: RandomGraph, x: str, shape: list[int]) -> str:
    return g.node("Transpose", x, perm=g.random.sample(range(len(shape)), len(shape)))


def reshape(g: RandomGraph, x: str, shape: list[int]) -> str:
    if len(shape) < 4 and g.random.random() < 0.3:
        return g.node("Unsqueeze", x, g.constant(ints(g.axis(shape))))
    leading = g.node("Shape", x, end=g.random.randint(0, min(2, len(shape) - 1)))
    tail = g.random.choice([[-1], [-1, shape[-1]], [shape[-1], -1]])
    return g.node("Reshape", x, g.node("Concat", leading, g.constant(ints(*tail)), axis=0))


def rearrange(g: RandomGraph, x: str, shape: list[int]) -> str:
    axis = g.axis(shape)
    size = shape[axis]
    match g.random.choice(["Concat", "Slice", "Pad", "Gather", "CumSum"]):
        case "Concat":
            shape[axis] = g.random.choice([size, 1, 3])
            return g.node("Concat", *g.random.sample([x, g.operand(shape)], 2), axis=axis)
        case "Slice":
            start = g.random.randrange(-size, size)
            end, step = g.random.choice([(2**62, 1), (size, 2), (-(2**62), -1)])
            return g.node("Slice", x, *(g.constant(ints(n)) for n in (start, end, axis, step)))
        case "Pad":
            pads = g.constant(ints(*g.random.choices([0, 0, 1, 2], k=2 * len(shape))))
            return g.node("Pad", x, pads, mode=g.random.choice(["constant", "edge"]))
        case "Gather":
            indices = g.numbers.integers(-size, size, g.random.choice([(), (3,)]))
            return g.node("Gather", x, g.constant(np.asarray(indices)), axis=axis)
    return g.node("CumSum", x, g.constant(np.array(axis)), reverse=g.random.randint(0, 1))


STEPS: list[Callable[[RandomGraph, str, list[int]], str | None]] = [
    *[unary, binary, window, product] * 2,
    *[select, reduce, normalize, transpose, reshape, rearrange],
]


def compare(seed: int) -> None:
    graph = RandomGraph(seed)
    expected = onnx_runtime(graph.model, graph.inputs)
    for level in LEVELS:
        actual = run(graph.model, graph.inputs, level)
        assert_close(actual, expected, 1e-3, 1e-3, f"seed {seed} at {level}")


def main(first: int, count: int) -> int:
    failures = 0
    for seed in range(first, first + count):
        try:
            compare(seed)
        except (AssertionError, Refused) as failure:
            failures += 1
            print(f"seed {seed}: {failure}", onnx.printer.to_text(RandomGraph(seed).model.graph))
    print(f"{count - failures} of {count} graphs agree")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
