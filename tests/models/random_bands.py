"""Runs random networks of images under every memory budget, and asks ONNX Runtime.

Usage: scripts/python tests tests/models/random_bands.py FIRST_SEED COUNT
"""

import json
import random
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import onnx
from seeds import try_seeds
from stairwell import assert_close, cli, default_passes, onnx_runtime, parse, run, save

Shape = tuple[int, int, int]


class Network:
    """Grows a graph of NCHW tensors. Shapes are (channels, height, width)."""

    element = "float"

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.lines: list[str] = []
        self.weights: dict[str, np.ndarray] = {}
        size = self.random.randint
        self.shapes: dict[str, Shape] = {"x": (self.width(), size(17, 50), size(8, 24))}

    def width(self) -> int:
        return self.random.choice([3, 8, 16, 20, 32, 48])

    def constant(self, value: np.ndarray) -> str:
        self.weights[name := f"w{len(self.weights)}"] = value
        return name

    def normal(self, *shape: int) -> str:
        values = self.numbers.standard_normal(shape) / np.sqrt(np.prod(shape[1:]))
        return self.constant(values.astype(np.float32))

    def ints(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def add(self, call: str, shape: Shape) -> str:
        self.shapes[name := f"t{len(self.shapes)}"] = shape
        self.lines.append(f"{name} = {call}")
        return name

    def window(self, x: str, dilates: bool) -> tuple[str, int, tuple[int, int]]:
        """Its attributes, its side, and the height and width of its result."""
        choice, sizes = self.random.choice, self.shapes[x][1:]
        side = choice([side for side in (1, 2, 3, 3, 3, 5) if side <= min(sizes)])
        step = choice([1, 1, 1, 2, 3]) if min(sizes) > 8 else 1
        gap = choice([1, 1, 1, 2]) if dilates and min(sizes) > 9 else 1
        pads = [choice([side // 2, self.random.randrange(side)]) for _ in range(4)]
        height, width = (
            (size + pads[axis] + pads[axis + 2] - gap * (side - 1) - 1) // step + 1
            for axis, size in enumerate(sizes)
        )
        text = f"kernel_shape = {[side] * 2}, strides = {[step] * 2}, pads = {pads}"
        return text + f", dilations = {[gap] * 2}" * dilates, side, (height, width)

    def convolve(self, x: str) -> str:
        channels, depthwise = self.shapes[x][0], self.random.random() < 0.3
        filters, groups = (channels, channels) if depthwise else (self.width(), 1)
        text, side, sizes = self.window(x, dilates=True)
        weights = f"{self.normal(filters, channels // groups, side, side)}, {self.normal(filters)}"
        return self.add(f"Conv<{text}, group = {groups}>({x}, {weights})", (filters, *sizes))

    def same_size(self, x: str, filters: int) -> str:
        side = self.random.choice([1, 3, 3])
        shape = (filters, *self.shapes[x][1:])
        weights = self.normal(filters, self.shapes[x][0], side, side)
        y = self.add(f"Conv<pads = {[side // 2] * 4}>({x}, {weights})", shape)
        return self.add(f"{self.random.choice(['Relu', 'Tanh'])}({y})", shape)

    def pool(self, x: str) -> str:
        text, _, sizes = self.window(x, dilates=False)
        op = self.random.choice(["MaxPool", "AveragePool"])
        return self.add(f"{op}<{text}>({x})", (self.shapes[x][0], *sizes))

    def residual(self, x: str) -> str:
        y = self.same_size(self.same_size(x, self.width()), self.shapes[x][0])
        return self.add(f"Add({x}, {y})", self.shapes[x])

    def concat(self, x: str) -> str:
        axis = self.random.choice([0, 0, 0, 1, 2])
        parts = [x]
        for _ in range(self.random.randint(1, 2)):
            source = self.random.choice(parts)
            parts.append(self.same_size(source, self.shapes[x][0] if axis else self.width()))
        parts = self.random.choice([parts, parts[::-1], [*parts, x]])
        shape = list(self.shapes[x])
        shape[axis] = sum(self.shapes[part][axis] for part in parts)
        channels, height, width = shape
        return self.add(f"Concat<axis = {axis + 1}>({', '.join(parts)})", (channels, height, width))

    def halves(self, x: str) -> str:
        channels, height, width = self.shapes[x]
        first = channels // 2
        bounds = f"{self.ints(first)}, {self.ints(channels)}, {self.ints(1)}"
        half = self.add(f"Slice({x}, {bounds})", (channels - first, height, width))
        a, b = self.same_size(half, 16), self.same_size(half, 16)
        return self.add(f"Mul({a}, {b})", self.shapes[a])

    def excite(self, x: str) -> str:
        mean = self.add(f"GlobalAveragePool({x})", (self.shapes[x][0], 1, 1))
        gate = self.add(f"Sigmoid({mean})", self.shapes[mean])
        return self.add(f"Mul({x}, {gate})", self.shapes[x])

    def normalize(self, x: str) -> str:
        return self.add(f"Softmax<axis = {self.random.choice([1, 3])}>({x})", self.shapes[x])

    def feed_forward(self, x: str) -> str:
        channels, height, width = self.shapes[x]
        wide = self.add(f"MatMul({x}, {self.normal(width, 40)})", (channels, height, 40))
        bent = self.add(f"Tanh({wide})", self.shapes[wide])
        return self.add(f"MatMul({bent}, {self.normal(40, width)})", self.shapes[x])

    def enlarge(self, x: str) -> str:
        channels, height, width = self.shapes[x]
        factor = self.random.choice([2, 2, 3]) if height < 60 else 1
        scales = self.constant(np.array([1, 1, factor, 1], np.float32))
        mode = 'coordinate_transformation_mode = "asymmetric", nearest_mode = "floor"'
        return self.add(f"Resize<{mode}>({x}, , {scales})", (channels, height * factor, width))

    def spread(self, x: str) -> str:
        channels, height, width = self.shapes[x]
        step = self.random.choice([2, 2, 3]) if height < 60 else 1
        taps, filters = self.random.choice([1, 2]), self.width()
        crop = self.random.randrange(taps)
        weights = f"{self.normal(channels, filters, step * taps, 2)}, {self.normal(filters)}"
        text = f"strides = [{step}, 2], pads = [{crop}, 0, {crop}, 0]"
        shape = (filters, (height + taps - 1) * step - 2 * crop, 2 * width)
        return self.add(f"ConvTranspose<{text}>({x}, {weights})", shape)

    def shuffle(self, x: str) -> str:
        _, height, width = self.shapes[x]
        filters, mode = self.random.choice([2, 8, 12]), self.random.choice(["DCR", "CRD"])
        deep = self.same_size(x, 4 * filters)
        call = f'DepthToSpace<blocksize = 2, mode = "{mode}">({deep})'
        return self.add(call, (filters, 2 * height, 2 * width))

    def steps(self) -> Sequence[Callable[[str], str]]:
        rare = [self.pool, self.halves, self.excite, self.normalize, self.feed_forward]
        growing = [self.enlarge, self.spread, self.shuffle]
        return [self.convolve, self.residual, self.concat] * 3 + rare + growing

    def image(self, batch: int) -> np.ndarray:
        return self.numbers.standard_normal((batch, *self.shapes["x"]), dtype=np.float32)


class ByteNetwork(Network):
    """Each layer keeps the low byte of exact sums, so any wrong term shows."""

    element = "uint8"

    def width(self) -> int:
        return self.random.choice([3, 8, 20, 48, 48, 48, 64])

    def bytes(self, *shape: int) -> np.ndarray:
        return self.numbers.integers(0, 256, shape, dtype=np.uint8)

    def sums(self, x: str, text: str, side: int, shape: Shape, groups: int = 1) -> str:
        weights = self.bytes(shape[0], self.shapes[x][0] // groups, side, side)
        operands = ", ".join(map(self.constant, [weights, self.bytes(), np.array(128, np.uint8)]))
        return self.add(f"ConvInteger<{text}, group = {groups}>({x}, {operands})", shape)

    def low_byte(self, x: str) -> str:
        mask = self.constant(np.array(255, np.int32))
        low = self.add(f"BitwiseAnd({x}, {mask})", self.shapes[x])
        return self.add(f"Cast<to = {onnx.TensorProto.UINT8}>({low})", self.shapes[x])

    def convolve(self, x: str) -> str:
        channels, depthwise = self.shapes[x][0], self.random.random() < 0.3
        filters, groups = (channels, channels) if depthwise else (self.width(), 1)
        text, side, sizes = self.window(x, dilates=True)
        return self.low_byte(self.sums(x, text, side, (filters, *sizes), groups))

    def same_size(self, x: str, filters: int) -> str:
        side, shape = self.random.choice([1, 3, 3]), (filters, *self.shapes[x][1:])
        return self.low_byte(self.sums(x, f"pads = {[side // 2] * 4}", side, shape))

    def steps(self) -> Sequence[Callable[[str], str]]:
        return [self.convolve, self.residual] * 2 + [self.concat]

    def image(self, batch: int) -> np.ndarray:
        return self.bytes(batch, *self.shapes["x"])


def random_network(seed: int) -> tuple[onnx.ModelProto, np.ndarray]:
    network = ByteNetwork(seed) if seed % 4 == 3 else Network(seed)
    chain = ["x"]
    for _ in range(network.random.randint(3, 8)):
        chain.append(network.random.choice(network.steps())(chain[-1]))
    outputs = {chain[-1], network.random.choice([chain[-1], *chain[1:]])}
    batch = network.random.choice([1, 1, 1, 2, 3])
    sizes = [network.random.choice([batch, batch, "N"]), *network.shapes["x"]]
    body = "\n".join(network.lines)
    signature = f"({network.element}[{','.join(map(str, sizes))}] x) => ()"
    model = parse(f"{signature} {{ {body} }}", 20, **network.weights)
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, sorted(outputs)))
    return model, network.image(batch)


def aiming_at(budget: int, *, poison: bool) -> str:
    """The default pipeline, with the independent checker."""
    poisoned = f"optimize-memory-pools{{poison={int(poison)}}}"
    changes = {
        "band-kernels": f"band-kernels{{budget={budget}}}",
        "optimize-memory-pools": f"{poisoned},check-memory-pools",
    }
    return "--pipeline=" + ",".join(changes.get(name, name) for name in default_passes("-O3"))


def check_seed(seed: int) -> None:
    (model, image), choices = random_network(seed), random.Random(seed)
    expected = onnx_runtime(model, [image])
    target = [f"--threads={choices.choice([1, 2, 3])}", *choices.choice([[], [], ["--cpu=x86-64"]])]
    with tempfile.TemporaryDirectory() as folder:
        file = save(model, Path(folder))

        def pool_at(budget: int) -> int:
            plan = json.loads(
                cli("memory", file, "--json", aiming_at(budget, poison=False), *target)
            )
            return int(plan["pool_bytes"])

        least, most = pool_at(0), pool_at(1 << 40)
        for budget in 0, choices.randint(min(least, most), most):
            actual = run(file, [image], aiming_at(budget, poison=True), *target)
            assert_close(actual, expected, 1e-3, 1e-4, f"seed {seed} within {budget}, {target}")


if __name__ == "__main__":
    try_seeds(check_seed)
