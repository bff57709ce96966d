"""Drives stairwell-cli for the numeric tests, and asks ONNX Runtime for independent answers."""

import functools
import json
import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import onnx.reference
import onnxruntime

CHECKOUT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("STAIRWELL_BIN", CHECKOUT / "build" / "bin"))
LEVELS = ("-O0", "-O3")
TARGETS = [("--threads", 1), ("--threads", 2, "--cpu", "haswell"), ("--cpu", "x86-64")]

# A model in memory, a file, or MLIR text.
Model = onnx.ModelProto | Path | str
Tensors = Sequence[np.ndarray]


class Refused(Exception):
    """stairwell-cli ended with status 1; holds its message."""


def cli(*arguments: object, timeout: float = 120) -> str:
    """The standard output of a command. Any status but 0 and 1 fails the test."""
    result = subprocess.run(
        [BIN / "stairwell-cli", *map(str, arguments)],
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
    )
    if result.returncode == 1:
        raise Refused(result.stderr)
    assert result.returncode == 0, f"exit status {result.returncode}: {result.stderr}"
    return result.stdout


def opt(text: str, *arguments: str) -> str:
    command = [str(BIN / "stairwell-opt"), *arguments]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def memory_cap(megabytes: int) -> list[str]:
    """Goes before a command. The sanitizer cannot start under a limit, but has one of its own."""
    if options := os.environ.get("ASAN_OPTIONS"):
        return ["env", f"ASAN_OPTIONS={options}:max_allocation_size_mb={megabytes}"]
    return ["prlimit", f"--data={megabytes << 20}"]


def save(model: Model, folder: Path) -> Path:
    if isinstance(model, Path):
        return model
    if isinstance(model, str):
        (folder / "model.mlir").write_text(model)
        return folder / "model.mlir"
    (folder / "model.onnx").write_bytes(model.SerializeToString())
    return folder / "model.onnx"


def passes_of(file: Path, *options: object) -> list[str]:
    return str(json.loads(cli("passes", file, "--json", *options))["pipeline"]).split(",")


@functools.cache
def default_passes(level: str) -> list[str]:
    """Those of every ONNX model."""
    return passes_of(CHECKOUT / "resources/samples/digits/digits.onnx", level)


def really_threaded(file: Path, *options: object) -> list[object]:
    """Options under which a test that asks for threads gets them, however small its model is."""
    line = " ".join(map(str, options))
    if not re.search(r"--threads[ =](?!1\b)", line):
        return list(options)
    level = "-O0" if "-O0" in options else "-O3"
    given = []
    if "--pipeline" not in line and file.suffix != ".stairwell":
        passes = default_passes(level) if file.suffix == ".onnx" else passes_of(file, level)
        given = ["--pipeline", ",".join(passes)]
    eager = r"thread-loops{least-work=0}"
    return [re.sub(r"thread-loops(?!{)", eager, str(option)) for option in [*options, *given]]


def run(model: Model, inputs: Tensors = (), *options: object) -> list[np.ndarray]:
    """Compiles and runs a model on inputs given in order."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        arguments: list[object] = ["--output-dir", folder]
        for index, value in enumerate(inputs):
            path = folder / f"input_{index}.pb"
            onnx.save_tensor(onnx.numpy_helper.from_array(np.asarray(value)), path)
            arguments += ["--input", path]
        file = save(model, folder)
        cli("run", file, *arguments, *really_threaded(file, *options))
        count = len(list(folder.glob("output_*.npy")))
        return [np.load(folder / f"output_{index}.npy") for index in range(count)]


def refusal(model: Model, inputs: Tensors = (), *options: object) -> str:
    """The message with which compiling or running ends."""
    try:
        outputs = run(model, inputs, *options)
    except Refused as refused:
        return str(refused)
    raise AssertionError(f"expected a refusal, but got {outputs}")


def onnx_runtime(model: onnx.ModelProto, inputs: Tensors = ()) -> list[np.ndarray]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    names = [value.name for value in session.get_inputs()]
    return session.run(None, dict(zip(names, map(np.asarray, inputs), strict=True)))


def onnx_reference(model: onnx.ModelProto, inputs: Tensors) -> list[np.ndarray]:
    evaluator = onnx.reference.ReferenceEvaluator(model)
    feeds = dict(zip(evaluator.input_names, map(np.asarray, inputs), strict=True))
    return list(map(np.asarray, evaluator.run(None, feeds)))


def assert_close(
    actual: Tensors, expected: Tensors, rtol: float = 1e-4, atol: float = 1e-5, note: str = ""
) -> None:
    """Shapes and types must be equal, and so must integers."""
    assert len(actual) == len(expected), f"{note}: {len(actual)} outputs, not {len(expected)}"
    for index, (got, wanted) in enumerate(zip(actual, map(np.asarray, expected), strict=True)):
        where = f"{note} output {index}"
        if wanted.dtype.name.startswith(("bfloat16", "float8")):
            wanted = wanted.astype(np.float32)
        elif wanted.dtype.name.endswith("int4"):
            wanted = wanted.astype(wanted.dtype.name.replace("4", "8"))
        assert got.shape == wanted.shape, f"{where}: shape {got.shape}, not {wanted.shape}"
        assert got.dtype == wanted.dtype, f"{where}: type {got.dtype}, not {wanted.dtype}"
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(got, wanted, rtol=rtol, atol=atol, err_msg=where)
        else:
            np.testing.assert_array_equal(got, wanted, err_msg=where)


def check(
    model: Model,
    inputs: Tensors = (),
    expected: Tensors | None = None,
    *options: object,
    rtol: float = 1e-4,
    atol: float = 1e-5,
) -> None:
    """Runs a model at -O0 and -O3 against `expected`, which defaults to ONNX Runtime's answer."""
    if expected is None:
        assert isinstance(model, onnx.ModelProto)
        expected = onnx_runtime(model, inputs)
    for level in LEVELS:
        assert_close(run(model, inputs, level, *options), expected, rtol, atol, level)


def parse(graph: str, opset: int = 20, **weights: np.ndarray) -> onnx.ModelProto:
    """A model from ONNX's text syntax: "(float[N,3] x) => (float[N,3] y) { y = Relu(x) }"."""
    model = onnx.parser.parse_model(
        f'<ir_version: 10, opset_import: ["": {opset}, "local": 1]> test {graph}'
    )
    for name, value in weights.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.asarray(value), name))
    return model


def graph(
    body: str,
    inputs: dict[str, np.ndarray],
    outputs: Sequence[str],
    dynamic: bool = False,
    opset: int = 20,
    **weights: Any,
) -> onnx.ModelProto:
    """Dynamic sizes of one value share a name, as an exporter would write them."""

    def declare(name: str, value: np.ndarray) -> str:
        kind = {"float32": "float", "float64": "double"}.get(value.dtype.name, value.dtype.name)
        sizes = [f"n{size}" if dynamic and size > 1 else str(size) for size in value.shape]
        return f"{kind}[{','.join(sizes)}] {name}"

    arguments = ", ".join(declare(name, value) for name, value in inputs.items())
    model = parse(f"({arguments}) => () {{ {body} }}", opset, **weights)
    for name in outputs:
        model.graph.output.add().name = name
    return model


def one_node(
    op: str,
    inputs: Sequence[np.ndarray | None],
    opset: int = 20,
    outputs: int = 1,
    constants: Sequence[int] = (),
    dynamic: bool = False,
    **attributes: Any,
) -> tuple[onnx.ModelProto, list[np.ndarray]]:
    """A model of one node named "node", and those of `inputs` that are not among its `constants`.

    None is an absent input. With `dynamic`, sizes over 1 are known only at run time.
    """
    names = ["" if value is None else f"x{index}" for index, value in enumerate(inputs)]
    results = [f"y{index}" for index in range(outputs)]
    node = onnx.helper.make_node(op, names, results, name="node", **attributes)
    model = parse("() => () {}", opset)
    model.graph.node.append(node)
    model.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, results))
    fed = []
    for index, value in enumerate(inputs):
        if value is None:
            continue
        tensor = onnx.numpy_helper.from_array(np.asarray(value), names[index])
        if index in constants:
            model.graph.initializer.append(tensor)
            continue
        shape = [None if dynamic and size > 1 else size for size in tensor.dims]
        model.graph.input.append(
            onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, shape)
        )
        fed.append(value)
    return model, fed


def normal(*shape: int, seed: int = 0) -> np.ndarray:
    """Seeded f32 values, which differ from shape to shape."""
    return np.random.default_rng([seed, *shape]).standard_normal(shape, dtype=np.float32)


def random_bytes(dtype: Any, *shape: int) -> np.ndarray:
    limits = np.iinfo(dtype)
    return np.asarray(
        np.random.default_rng(shape).integers(limits.min, limits.max, shape, dtype, True)
    )


def ints(*values: int) -> np.ndarray:
    return np.array(values, np.int64)


def floats(*values: float) -> np.ndarray:
    return np.array(values, np.float32)
