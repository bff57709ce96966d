"""Makes the models in resources/samples, with inputs and the outputs that ONNX Runtime gives.

Run it with: scripts/python benchmarks scripts/make_samples.py

The digit classifier is trained here, on digits that this script draws from pen strokes. The other
two models have seeded random weights: they are there for their structure.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from PIL import Image, ImageDraw

SAMPLES = Path(__file__).resolve().parent.parent / "resources" / "samples"

Stroke = list[tuple[float, float]]


def arc(x: float, y: float, width: float, height: float, start: float, end: float) -> Stroke:
    """Points on an ellipse around (x, y); angles are in degrees, clockwise from the right."""
    angles = np.radians(np.linspace(start, end, 14))
    return [(x + width * np.cos(angle), y + height * np.sin(angle)) for angle in angles]


# For each digit, the ways in which people write it, as strokes in a unit square.
HANDS: list[list[list[Stroke]]] = [
    [[arc(0.5, 0.5, 0.33, 0.5, 0, 360)], [arc(0.5, 0.5, 0.42, 0.48, -80, 290)]],
    [[[(0.5, 0), (0.5, 1)]], [[(0.28, 0.25), (0.55, 0), (0.55, 1)]]],
    [
        [arc(0.5, 0.27, 0.3, 0.27, 190, 400) + [(0.15, 1), (0.9, 1)]],
        [
            arc(0.45, 0.3, 0.3, 0.3, 210, 390)
            + arc(0.28, 0.83, 0.17, 0.15, 40, 300)
            + [(0.95, 0.95)]
        ],
    ],
    [
        [arc(0.47, 0.24, 0.3, 0.24, 210, 450) + arc(0.47, 0.74, 0.35, 0.26, 270, 510)],
        [[(0.2, 0), (0.75, 0)] + arc(0.45, 0.7, 0.36, 0.3, 265, 510)],
    ],
    [
        [[(0.68, 1), (0.68, 0), (0.1, 0.68), (0.92, 0.68)]],
        [[(0.22, 0), (0.14, 0.55), (0.85, 0.52)], [(0.74, 0), (0.7, 1)]],
    ],
    [[[(0.85, 0), (0.27, 0.02)] + arc(0.45, 0.69, 0.35, 0.31, 230, 510)]],
    [[arc(0.72, 0.68, 0.52, 0.68, 270, 180) + arc(0.5, 0.73, 0.3, 0.27, 180, -180)]],
    [
        [[(0.12, 0), (0.85, 0), (0.4, 1)]],
        [[(0.12, 0.2), (0.17, 0.02), (0.82, 0), (0.55, 1)]],
        [[(0.12, 0), (0.85, 0), (0.42, 1)], [(0.35, 0.52), (0.88, 0.52)]],
    ],
    [[arc(0.5, 0.24, 0.27, 0.24, 0, 360), arc(0.5, 0.74, 0.3, 0.26, 0, 360)]],
    [
        [arc(0.48, 0.27, 0.3, 0.27, 360, 0) + [(0.7, 1)]],
        [arc(0.48, 0.27, 0.3, 0.27, 360, 0) + arc(0.45, 0.6, 0.35, 0.4, 0, 140)],
    ],
]


def draw_digit(digit: int, random: np.random.Generator) -> np.ndarray:
    """A 28x28 picture, white on black, slanted, stretched and bent at random."""
    side = 112
    image = Image.new("L", (side, side))
    pen = int(random.integers(5, 14))
    transform = np.diag(random.uniform([0.45, 0.6], [0.75, 0.75])) + random.normal(
        0, [[0, 0.06], [0.13, 0]]
    )
    centre = 0.5 + random.normal(0, 0.03, 2)
    bend, phase = random.normal(0, 0.035, 2), random.uniform(0, 2 * np.pi, 2)
    for stroke in HANDS[digit][random.integers(len(HANDS[digit]))]:
        points = np.array(stroke) - 0.5
        points += bend * np.sin(5 * points[:, ::-1] + phase) + random.normal(0, 0.012, points.shape)
        pixels = (points @ transform + centre) * side
        ImageDraw.Draw(image).line(pixels.ravel().tolist(), 255, pen, joint="curve")
    return np.asarray(image.reduce(4), np.float32) / 255


def train_classifier(random: np.random.Generator) -> dict[str, np.ndarray]:
    labels = torch.arange(13000) % 10
    images = torch.tensor(np.stack([draw_digit(int(label), random) for label in labels]))[:, None]
    network = torch.nn.Sequential(
        *(torch.nn.Conv2d(1, 8, 3, padding=1), torch.nn.ReLU(), torch.nn.MaxPool2d(2)),
        *(torch.nn.Conv2d(8, 16, 3, padding=1), torch.nn.ReLU(), torch.nn.MaxPool2d(2)),
        *(torch.nn.Flatten(), torch.nn.Linear(16 * 7 * 7, 10)),
    )
    held_out = 1000
    optimizer = torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(3):
        for batch in (held_out + torch.randperm(len(labels) - held_out)).split(64):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(images[batch]), labels[batch]).backward()
            optimizer.step()
    right = network(images[:held_out]).argmax(1) == labels[:held_out]
    print(f"digits: {right.sum()} of {held_out} held-out drawings are classified right")
    return {name: value.numpy() for name, value in network.state_dict().items()}


class ModelBuilder:
    """Names nodes as PyTorch's exporter does: /module/submodule/Op."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def constant(self, name: str, values: np.ndarray) -> str:
        self.weights.append(numpy_helper.from_array(values, name))
        return name

    def noise(self, name: str, shape: Sequence[int], spread: float, mean: float = 0) -> str:
        return self.constant(name, self.random.normal(mean, spread, shape).astype(np.float32))

    def op(self, module: str, kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"/{module}/{kind}" if module else f"/{kind}"
        self.nodes.append(helper.make_node(kind, inputs, [name + "_output"], name, **attributes))
        return name + "_output"

    def save(
        self,
        name: str,
        source: tuple[str, Sequence[int | str]],
        result: tuple[str, Sequence[int | str]],
        examples: Sequence[np.ndarray],
    ) -> Path:
        """Writes the model, whose result is its last node's, and a test-data folder an example."""
        self.nodes[-1].output[0] = result[0]
        inputs, outputs = (
            [helper.make_tensor_value_info(port, TensorProto.FLOAT, shape)]
            for port, shape in (source, result)
        )
        graph = helper.make_graph(self.nodes, name, inputs, outputs, self.weights)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        onnx.checker.check_model(model, full_check=True)
        folder = SAMPLES / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        onnx.save(model, folder / f"{name}.onnx")
        session = onnxruntime.InferenceSession(model.SerializeToString())
        for index, example in enumerate(examples):
            data = folder / f"test_data_set_{index}"
            data.mkdir()
            (output,) = session.run(None, {source[0]: example})
            onnx.save_tensor(numpy_helper.from_array(example, source[0]), data / "input_0.pb")
            onnx.save_tensor(numpy_helper.from_array(output, result[0]), data / "output_0.pb")
        return folder


def make_digits(random: np.random.Generator) -> None:
    trained = train_classifier(random)
    model = ModelBuilder(random)

    def layer(module: str, index: int) -> list[str]:
        return [
            model.constant(f"{module}.{p}", trained[f"{index}.{p}"]) for p in ("weight", "bias")
        ]

    x = "image"
    for module, index in (("conv1", 0), ("conv2", 3)):
        x = model.op(module, "Conv", x, *layer(module, index), kernel_shape=[3, 3], pads=[1] * 4)
        x = model.op(module, "Relu", x)
        x = model.op(module, "MaxPool", x, kernel_shape=[2, 2], strides=[2, 2])
    x = model.op("classifier", "Flatten", x)
    x = model.op("classifier", "Gemm", x, *layer("classifier", 7), transB=1)
    model.op("", "Softmax", x)

    examples = [draw_digit(digit, random)[None, None] for digit in (7, 2, 5)]
    folder = model.save("digits", ("image", [1, 1, 28, 28]), ("probabilities", [1, 10]), examples)
    Image.fromarray(np.uint8(draw_digit(3, random) * 255)).save(folder / "three.png")
    words = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    (folder / "labels.txt").write_text("\n".join(words) + "\n")


def make_residual(random: np.random.Generator) -> None:
    model = ModelBuilder(random)

    def convolve(module: str, x: str, source: int, result: int, size: int, stride: int = 1) -> str:
        prefix = module.replace("/", ".")
        spread = (source * size * size) ** -0.5
        weight = model.noise(f"{prefix}.weight", (result, source, size, size), spread)
        bias = model.noise(f"{prefix}.bias", (result,), 0.1)
        window = {"kernel_shape": [size] * 2, "pads": [size // 2] * 4, "strides": [stride] * 2}
        return model.op(module, "Conv", x, weight, bias, **window)

    x = model.op("stem", "Relu", convolve("stem", "image", 3, 16, 3))
    for module, source, result in (("block1", 16, 16), ("block2", 16, 24), ("block3", 24, 24)):
        stride = 1 if source == result else 2
        y = convolve(f"{module}/conv1", x, source, result, 3, stride)
        y = convolve(f"{module}/conv2", model.op(f"{module}/conv1", "Relu", y), result, result, 3)
        if stride > 1:
            x = convolve(f"{module}/shortcut", x, source, result, 1, stride)
        x = model.op(module, "Relu", model.op(module, "Add", y, x))
    x = model.op("head", "Flatten", model.op("head", "GlobalAveragePool", x))
    weight, bias = model.noise("head.weight", (10, 24), 0.2), model.noise("head.bias", (10,), 0.1)
    model.op("head", "Gemm", x, weight, bias, transB=1)

    example = random.uniform(0, 1, (1, 3, 32, 32)).astype(np.float32)
    model.save("residual", ("image", [1, 3, 32, 32]), ("scores", [1, 10]), [example])


def make_attention(random: np.random.Generator) -> None:
    width, heads = 32, 4
    model = ModelBuilder(random)

    def linear(module: str, x: str, source: int = width, result: int = width) -> str:
        prefix = module.replace("/", ".")
        weight = model.noise(f"{prefix}.weight", (source, result), source**-0.5)
        bias = model.noise(f"{prefix}.bias", (result,), 0.1)
        return model.op(module, "Add", model.op(module, "MatMul", x, weight), bias)

    def add_and_normalize(module: str, x: str, y: str) -> str:
        scale = model.noise(f"{module}.norm.weight", (width,), 0.1, mean=1)
        bias = model.noise(f"{module}.norm.bias", (width,), 0.1)
        return model.op(module, "LayerNormalization", model.op(module, "Add", x, y), scale, bias)

    split = model.constant("split_heads", np.array([0, 0, heads, width // heads]))

    def project(module: str, order: list[int]) -> str:
        x = model.op(module, "Reshape", linear(module, "tokens"), split)
        return model.op(module, "Transpose", x, perm=order)

    query = project("attention/query", [0, 2, 1, 3])
    key = project("attention/key", [0, 2, 3, 1])
    value = project("attention/value", [0, 2, 1, 3])
    scale = model.constant("scale", np.array((width // heads) ** -0.5, np.float32))
    x = model.op(
        "attention/scores", "Mul", model.op("attention/scores", "MatMul", query, key), scale
    )
    x = model.op("attention", "MatMul", model.op("attention/scores", "Softmax", x), value)
    x = model.op("attention", "Transpose", x, perm=[0, 2, 1, 3])
    x = model.op("attention", "Reshape", x, model.constant("join_heads", np.array([0, 0, width])))
    x = add_and_normalize("attention", "tokens", linear("attention/output", x))
    y = model.op("feed_forward", "Relu", linear("feed_forward/up", x, width, 2 * width))
    add_and_normalize("feed_forward", x, linear("feed_forward/down", y, 2 * width, width))

    shape: list[int | str] = ["batch", "length", width]
    examples = [random.normal(size=(*size, width)).astype(np.float32) for size in ((1, 16), (2, 7))]
    model.save("attention", ("tokens", shape), ("encoded", shape), examples)


def main() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)
    for seed, make in enumerate((make_digits, make_residual, make_attention)):
        make(np.random.default_rng(seed))


if __name__ == "__main__":
    main()
