"""An ONNX graph that grows node by node, with seeded choices.

ONNX Runtime computes each node as it is added, so the next step knows its operands' shapes and
magnitudes. Sizes are odd and around vector widths, and the inputs' are fixed, named or unnamed.
"""

import random
from typing import Any

import numpy as np
import onnx
import textures
from onnx import helper
from onnxruntime.capi import onnxruntime_pybind11_state as runtime_errors
from stairwell import ints, one_node, onnx_runtime, parse

OPSET = 23
SMALL_SIZES = [1, 2, 3, 4, 5, 7, 8, 15, 16, 17, 33]
# Where threads, Winograd tiles and blocks of depth start to pay.
LARGE_SIZES = [1, 1, 2, 3, 13, 14, 28, 32, 48, 64, 65, 96, 130, 257, 1031]
TYPES = [*[np.float32] * 9, np.float64, np.int32, np.int64]


class Unfit(Exception):
    """A step does not suit its operand, or ONNX Runtime has no kernel for it."""


class GrowingGraph:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.model = parse("() => () {}", OPSET)
        self.inputs: list[np.ndarray] = []
        self.values: dict[str, np.ndarray] = {}
        self.dtype = np.dtype(self.random.choice(TYPES))
        self.dynamic_share = self.random.choice([0, 0, 0.3, 1])
        self.sizes, self.largest = (LARGE_SIZES, 400_000) if self.odds(4) else (SMALL_SIZES, 20_000)
        self.live = [self.input(self.shape(self.random.choice([1, 2, 2, 3, 3, 4, 4, 4, 4, 5])))]

    def odds(self, one_in: int) -> bool:
        return self.random.randrange(one_in) == 0

    def shape(self, rank: int) -> list[int]:
        while np.prod(shape := self.random.choices(self.sizes, k=rank)) > self.largest / 4:
            pass
        return shape

    def axis(self, shape: list[int]) -> int:
        return self.random.choice([-1, self.random.randrange(-len(shape), len(shape))])

    def name(self, value: np.ndarray) -> str:
        name = f"v{len(self.values)}"
        self.values[name] = value
        return name

    def draw(self, shape: list[int], scale: float = 1) -> np.ndarray:
        if np.prod(shape) > 4 * self.largest:
            raise Unfit
        spread = scale if self.dtype.kind == "f" else 3
        texture = self.random.choice(textures.MODERATE) if self.odds(2) else textures.noise
        return np.asarray(spread * texture(self.numbers, shape)).astype(self.dtype)

    def feed(self, value: np.ndarray) -> str:
        self.inputs.append(value)
        sizes: list[int | str | None] = [
            self.random.choice([f"n{size}", None])
            if self.random.random() < self.dynamic_share
            else size
            for size in value.shape
        ]
        element = helper.np_dtype_to_tensor_dtype(value.dtype)
        name = self.name(value)
        self.model.graph.input.append(helper.make_tensor_value_info(name, element, sizes))
        return name

    def constant(self, value: np.ndarray) -> str:
        name = self.name(value)
        self.model.graph.initializer.append(onnx.numpy_helper.from_array(value, name))
        return name

    def given(self, value: np.ndarray) -> str:
        return self.feed(value) if self.odds(3) else self.constant(value)

    def input(self, shape: list[int]) -> str:
        return self.feed(self.draw(shape))

    def weight(self, *shape: int, scale: float = 1) -> str:
        return self.constant(self.draw(list(shape), scale))

    def scalar(self, value: float) -> str:
        return self.constant(np.array(value).astype(self.dtype))

    def integers(self, *values: int) -> str:
        return self.constant(ints(*values))

    def operand(self, shape: list[int]) -> str:
        """An earlier value, a new input or a weight of that shape."""
        earlier = [name for name in self.live if list(self.values[name].shape) == shape]
        if earlier and self.random.random() < 0.7:
            return self.random.choice(earlier)
        return self.given(self.draw(shape))

    def broadcasting(self, shape: list[int]) -> str:
        if self.odds(2):
            trailing = shape[self.random.randint(0, len(shape)) :]
            shape = [self.random.choice([1, size, size]) for size in trailing]
        return self.operand(shape)

    def cast(self, x: str, dtype: Any = None) -> str:
        """To the graph's type, unless another is given."""
        element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype or self.dtype))
        return self.node("Cast", x, to=element)

    def nodes(self, count: int, op: str, *inputs: str, **attributes: Any) -> list[str]:
        """The outputs of a new node. An input with no name is absent."""
        operands = [self.values.get(name) for name in inputs]
        try:
            results = onnx_runtime(*one_node(op, operands, OPSET, count, **attributes))
        except (runtime_errors.NotImplemented, runtime_errors.InvalidGraph) as error:
            raise Unfit from error
        if any(result.size > self.largest for result in results):
            raise Unfit
        names = list(map(self.name, results))
        self.model.graph.node.append(helper.make_node(op, inputs, names, **attributes))
        return names

    def node(self, op: str, *inputs: str, **attributes: Any) -> str:
        return self.nodes(1, op, *inputs, **attributes)[0]
