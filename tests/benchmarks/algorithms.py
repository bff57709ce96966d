"""Times the operators whose cost depends on their algorithm, beside ONNX Runtime.

Usage: scripts/python benchmarks tests/benchmarks/algorithms.py [START OF A CASE'S NAME...]
"""

import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import runners
from onnx import helper, numpy_helper
from speed import heading, row

RUNS = 5
ROUNDS = 3
THREADS = 1, 2

random = np.random.default_rng(0)


@dataclass
class Case:
    name: str
    op: str
    inputs: list[np.ndarray]
    constants: list[np.ndarray] = field(default_factory=list)
    attributes: dict[str, Any] = field(default_factory=dict)
    outputs: int = 1
    dynamic: bool = False

    def model(self) -> onnx.ModelProto:
        names = [f"x{index}" for index in range(len(self.inputs + self.constants))]
        tensors = list(map(numpy_helper.from_array, self.inputs + self.constants, names))
        results = [f"y{index}" for index in range(self.outputs)]
        inputs = [
            helper.make_tensor_value_info(
                tensor.name,
                tensor.data_type,
                [None if self.dynamic and size > 4 else size for size in tensor.dims],
            )
            for tensor in tensors[: len(self.inputs)]
        ]
        graph = helper.make_graph(
            [helper.make_node(self.op, names, results, **self.attributes)],
            self.op,
            inputs,
            list(map(helper.make_empty_tensor_value_info, results)),
            tensors[len(self.inputs) :],
        )
        return helper.make_model(graph, ir_version=10, opset_imports=[helper.make_opsetid("", 20)])


def normal(*shape: int) -> np.ndarray:
    return random.standard_normal(shape, dtype=np.float32)


def transforms() -> Iterator[Case]:
    for rows, length in (1, 65536), (1, 65537), (64, 4096), (256, 400), (64, 1009), (16384, 8):
        yield Case(f"DFT, {rows} x {length}", "DFT", [normal(rows, length, 2)])
    for length in 4096, 1009:
        yield Case(f"DFT, 64 x {length}, dynamic", "DFT", [normal(64, length, 2)], dynamic=True)
    yield Case("DFT, 64 x 4096, inverse", "DFT", [normal(64, 4096, 2)], [], {"inverse": 1})
    for window, step in (400, 160), (512, 128), (2048, 512):
        constants = [np.array(step), np.hanning(window).astype(np.float32)]
        yield Case(f"STFT, windows of {window}", "STFT", [normal(1, 160000, 1)], constants)


def selections() -> Iterator[Case]:
    for k, rows, length in (
        (1, 8, 151936),
        (50, 8, 151936),
        (5000, 8, 151936),
        (151936, 2, 151936),
        (2, 16384, 8),
        (8, 4096, 64),
        (20, 1024, 1024),
        (100, 1024, 1024),
    ):
        x = normal(rows, length)
        yield Case(f"TopK, {k} of {rows} x {length}", "TopK", [x], [np.array([k])], outputs=2)
    for k in 1, 50:
        x = np.sort(normal(8, 151936))
        yield Case(f"TopK, {k} of 8 x 151936, rising", "TopK", [x], [np.array([k])], outputs=2)

    for classes, kept, lowest in (80, 100, 0), (80, 100, 0.99), (80, 1, 0), (1, 8400, 0):
        corners = random.uniform(0, 600, (1, 8400, 2))
        boxes = np.concatenate([corners, corners + random.uniform(10, 120, corners.shape)], 2)
        yield Case(
            f"NonMaxSuppression, {kept} of {classes} x 8400, over {lowest}",
            "NonMaxSuppression",
            [boxes.astype(np.float32), random.random((1, classes, 8400), np.float32)],
            [np.array([kept]), np.array([0.5], np.float32), np.array([lowest], np.float32)],
        )
    yield Case("Unique, 200000", "Unique", [random.integers(0, 50000, 200000)], outputs=4)


def contractions() -> Iterator[Case]:
    for equation, side in ("ij,jk,k->i", 512), ("ab,cd,bc->ad", 64):
        inputs = [normal(*[side] * len(term)) for term in equation.split("->")[0].split(",")]
        yield Case(f"Einsum, {equation}", "Einsum", inputs, [], {"equation": equation})


def recurrences() -> Iterator[Case]:
    for op, gates in ("LSTM", 4), ("GRU", 3):
        for batch, size in (1, 256), (16, 128):
            weights = [normal(1, gates * size, size) / 16 for _ in range(2)]
            name = f"{op}, 200 steps of {batch} x {size}"
            yield Case(name, op, [normal(200, batch, size)], weights, {"hidden_size": size})


def resizings() -> Iterator[Case]:
    for mode in "nearest", "linear":
        for shape, scales in ((1, 64, 80, 80), (1, 1, 2, 2)), ((1, 128, 4000), (1, 1, 4)):
            constants = [np.zeros(0, np.float32), np.array(scales, np.float32)]
            yield Case(
                f"Resize, {mode}, {shape}", "Resize", [normal(*shape)], constants, {"mode": mode}
            )


def compare(case: Case, threads: int, folder: Path) -> tuple[float, float]:
    """Stairwell's time and ONNX Runtime's, in milliseconds."""
    path = folder / "case.onnx"
    onnx.save(case.model(), path)
    feeds = {f"x{index}": value for index, value in enumerate(case.inputs)}
    options = ["--threads", threads]
    for name, value in feeds.items():
        np.save(folder / name, value)
        options += ["--input", folder / f"{name}.npy"]
    # The peer's idle threads spin, so its session ends before Stairwell's run starts.
    rounds = [
        (
            runners.stairwell_bench(path, RUNS, *options).median_ms,
            runners.median_ms(runners.onnx_runtime(path, threads, feeds), RUNS),
        )
        for _ in range(ROUNDS)
    ]
    ms, peer_ms = np.min(rounds, axis=0)
    return ms, peer_ms


def main() -> None:
    print(heading("Case", *(f"{threads} threads: ms, ratio" for threads in THREADS)))
    with tempfile.TemporaryDirectory() as scratch:
        for case in *transforms(), *selections(), *contractions(), *recurrences(), *resizings():
            if case.name.startswith(tuple(sys.argv[1:]) or ""):
                times = [compare(case, threads, Path(scratch)) for threads in THREADS]
                cells = [f"{ms:.2f}, {ms / peer_ms:.2f}" for ms, peer_ms in times]
                print(row(case.name, *cells), flush=True)


if __name__ == "__main__":
    main()
