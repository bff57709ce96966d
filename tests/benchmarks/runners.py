"""Times one model in Stairwell, ONNX Runtime, OpenVINO and IREE."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from real_models import Inputs, RealModel

CHECKOUT = Path(__file__).resolve().parents[2]
CLI = Path(os.environ.get("STAIRWELL_BIN", CHECKOUT / "build" / "bin")) / "stairwell-cli"
# The transformers do not compile within IREE's default.
IREE_STACK_BYTES = 2**20


def median_ms(run: Callable[[], object], runs: int) -> float:
    run()
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


@dataclass(frozen=True)
class Timing:
    median_ms: float
    compile_seconds: float
    peak_bytes: int


def stairwell_bench(model: Path, runs: int, *options: object) -> Timing:
    # A child's peak memory starts at its parent's, so a small parent must measure it.
    command = ["time", "--format=%M", CLI, "bench", model, "--json", "--runs", runs, *options]
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if process.returncode:
        raise RuntimeError(f"stairwell-cli bench failed on {model}: {process.stderr}")
    result = json.loads(process.stdout)
    peak_bytes = 1024 * int(process.stderr.split()[-1])
    return Timing(result["median_ms"], result["compile_seconds"], peak_bytes)


def stairwell_outputs(model: RealModel, folder: Path, *options: object) -> list[np.ndarray]:
    inputs = [f"--input={path}" for path in sorted(model.data.glob("input_*.pb"))]
    command = [CLI, "run", model.path, "--output-dir", folder, *inputs, *options]
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return [np.load(folder / f"output_{index}.npy") for index in range(len(model.expected))]


def onnx_runtime(model: Path, threads: int, inputs: Inputs) -> Callable[[], list[np.ndarray]]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model, options)
    return lambda: session.run(None, inputs)


def openvino_run(model: Path, threads: int, inputs: Inputs) -> Callable[[], object]:
    """Floats stay in f32, which it would lower to bf16 where the CPU has that."""
    # Otherwise, importing it sends a usage report.
    os.environ["CI"] = "true"
    import openvino

    options = {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32"}
    request = openvino.Core().compile_model(model, "CPU", options).create_infer_request()
    return lambda: request.infer(inputs, share_inputs=True, share_outputs=True)


def iree_compile(model: RealModel, folder: Path) -> tuple[Path, float]:
    """The compiled module, and the seconds that iree-compile took. Importing is not counted."""
    fixed = onnx.load(model.path)
    for value in fixed.graph.input:
        for dim, size in zip(
            value.type.tensor_type.shape.dim, model.inputs[value.name].shape, strict=True
        ):
            dim.dim_value = size
    source, text, compiled = (folder / f"iree.{suffix}" for suffix in ("onnx", "mlir", "vmfb"))
    onnx.save(fixed, source)
    tools = Path(sys.executable).parent
    opset = max(17, *(entry.version for entry in fixed.opset_import))
    subprocess.run(
        [tools / "iree-import-onnx", source, f"--opset-version={opset}", "-o", text], check=True
    )
    flags = [
        "--iree-hal-target-device=local",
        "--iree-hal-local-target-device-backends=llvm-cpu",
        "--iree-llvmcpu-target-cpu=host",
        "--iree-opt-level=O3",
        "--iree-opt-data-tiling",
        f"--iree-llvmcpu-stack-allocation-limit={IREE_STACK_BYTES}",
    ]
    start = time.perf_counter()
    subprocess.run([tools / "iree-compile", text, *flags, "-o", compiled], check=True)
    return compiled, time.perf_counter() - start


def iree_ms(compiled: Path, model: RealModel, threads: int, runs: int) -> float:
    """IREE fixes its threads once for a process, so each timing has its own."""
    command = [sys.executable, __file__, compiled, model.path, model.data, threads, runs]
    return float(subprocess.check_output(list(map(str, command))))


def relative_error(actual: list[np.ndarray], expected: list[np.ndarray]) -> float:
    """The largest difference, as a share of the largest expected value of its output."""
    errors = [
        np.abs(got - wanted).max() / np.abs(wanted).max()
        for got, wanted in zip(actual, expected, strict=True)
    ]
    return float(np.max(errors))


def time_iree_here(compiled: str, path: str, data: str, threads: str, runs: str) -> None:
    import iree.runtime

    iree.runtime.flags.parse_flags(
        f"--task_topology_group_count={threads}", f"--task_worker_stack_size={2 * IREE_STACK_BYTES}"
    )
    model = RealModel(Path(path), Path(data))
    driver = "local-sync" if threads == "1" else "local-task"
    module = iree.runtime.load_vm_flatbuffer_file(compiled, driver=driver)
    name = next(name for name in module.vm_module.function_names if name.isidentifier())
    inputs = list(model.inputs.values())
    first = next(iter(model.expected.values()))
    if not relative_error([np.asarray(module[name](*inputs))], [first]) <= 1e-3:
        raise RuntimeError("IREE disagrees with ONNX Runtime")
    print(median_ms(lambda: module[name](*inputs), int(runs)))


if __name__ == "__main__":
    time_iree_here(*sys.argv[1:])
