"""Runs real networks in Stairwell and ONNX Runtime by turns, and prints Markdown tables.

Usage: scripts/python benchmarks tests/benchmarks/speed.py [--iree] [--plain] [MODEL...]
"""

import argparse
import json
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

import onnx
import onnxruntime
import real_models
import runners
from real_models import RealModel

MODELS = ["resnet18", "resnet50", "mobilenetv2", "minilm", "vit_base", "gpt2"]
TOLERANCE = 1e-3
SECONDS_A_TURN = 1.0


def peak_gflops(folder: Path) -> float:
    source = Path(__file__).with_name("fma_peak.c")
    subprocess.run(["clang-22", "-O2", "-march=native", source, "-o", folder / "peak"], check=True)
    return float(subprocess.check_output([folder / "peak"]))


def nominal_flops(model: RealModel, folder: Path) -> int:
    """Two for each term of a plain Conv, Gemm or MatMul, by the shapes in ONNX Runtime's trace."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.enable_profiling = True
    options.profile_file_prefix = str(folder / "trace")
    session = onnxruntime.InferenceSession(model.path, options)
    session.run(None, model.inputs)
    total = 0
    for event in json.loads(Path(session.end_profiling()).read_text()):
        node = event.get("args", {})
        if node.get("op_name") in ("Conv", "Gemm", "MatMul") and "input_type_shape" in node:
            left, right, *_ = (next(iter(shape.values())) for shape in node["input_type_shape"])
            result = next(iter(node["output_type_shape"][0].values()))
            depth = {
                "Conv": math.prod(right[1:]),
                "Gemm": math.prod(left) // result[0],
                "MatMul": left[-1],
            }[node["op_name"]]
            total += 2 * math.prod(result) * depth
    return total


def fixed_sizes(model: RealModel) -> list[str]:
    """The options that fix every size which the model leaves open."""
    graph = onnx.load(model.path, load_external_data=False).graph
    return [
        f"--shape={value.name}={'x'.join(map(str, model.inputs[value.name].shape))}"
        for value in graph.input
        if not all(dim.dim_value for dim in value.type.tensor_type.shape.dim)
    ]


def checked_error(model: RealModel, folder: Path, *options: object) -> float:
    expected = runners.onnx_runtime(model.path, 1, model.inputs)()
    error = runners.relative_error(runners.stairwell_outputs(model, folder, *options), expected)
    if not error <= TOLERANCE:
        raise SystemExit(f"{model.path} differs from ONNX Runtime by {error:.1e} with {options}")
    return error


def by_turns(
    model: RealModel, threads: int, rounds: int, variants: list[list[str]]
) -> tuple[float, list[runners.Timing]]:
    """ONNX Runtime's time, and Stairwell's with each set of options: medians over the rounds."""
    peer_times = []
    timings: list[list[runners.Timing]] = [[] for _ in variants]
    for _ in range(rounds):
        peer = runners.onnx_runtime(model.path, threads, model.inputs)
        runs = max(5, int(1e3 * SECONDS_A_TURN / runners.median_ms(peer, 1)))
        peer_times.append(runners.median_ms(peer, runs))
        # Its threads would go on spinning.
        del peer
        for own, options in zip(timings, variants, strict=True):
            own.append(
                runners.stairwell_bench(
                    model.path, runs, "--data", model.data, "--threads", threads, *options
                )
            )
    return statistics.median(peer_times), [
        runners.Timing(
            statistics.median(timing.median_ms for timing in own),
            statistics.median(timing.compile_seconds for timing in own),
            max(timing.peak_bytes for timing in own),
        )
        for own in timings
    ]


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*cells: str) -> str:
    return row(*cells) + "\n" + row(*["---"] * len(cells))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS, help="names, or model folders")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--iree", action="store_true", help="also time IREE, which takes minutes")
    parser.add_argument("--plain", action="store_true", help="also check the outputs at -O0")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        peak = peak_gflops(folder)
        print(f"One core's peak: {peak:.0f} GFLOP/s. ONNX Runtime {onnxruntime.__version__}.\n")
        columns = "Stairwell ms", "ONNX Runtime ms", "Ratio", "IREE ms", "GFLOP/s", "Of peak"
        print(heading("Model", "Threads", *columns))
        ratios = []
        compiles = []
        for name in arguments.models:
            model = (
                RealModel(Path(name) / "model.onnx", Path(name) / "test_data_set_0")
                if Path(name).is_dir()
                else real_models.prepare(name)
            )
            label = Path(name).name
            fixed = fixed_sizes(model)
            flops = nominal_flops(model, folder)
            iree = runners.iree_compile(model, folder) if arguments.iree else None
            error = 0.0
            for threads in arguments.threads:
                variants = [[], fixed] if fixed else [[]]
                for options in variants:
                    error = max(error, checked_error(model, folder, "--threads", threads, *options))
                peer, timings = by_turns(model, threads, arguments.rounds, variants)
                other = f"{runners.iree_ms(iree[0], model, threads, 5):.1f}" if iree else "-"
                ratios.append(timings[0].median_ms / peer)
                for timing, note in zip(timings, ("", ", fixed sizes"), strict=False):
                    rate = flops / timing.median_ms / 1e6
                    times = (f"{value:.2f}" for value in (timing.median_ms, peer))
                    ratio = f"{timing.median_ms / peer:.2f}"
                    share = f"{rate / peak / threads:.0%}"
                    cells = label + note, threads, *times, ratio, other, f"{rate:.0f}", share
                    print(row(*cells), flush=True)
            weights = sum(path.stat().st_size for path in model.path.parent.glob("model.onnx*"))
            compiles.append(
                row(
                    label,
                    f"{timings[0].compile_seconds:.2f}",
                    f"{iree[1]:.1f}" if iree else "-",
                    f"{weights / 1e6:.0f}",
                    f"{timings[0].peak_bytes / 1e6:.0f}",
                    f"{error:.0e}",
                    f"{checked_error(model, folder, '-O0'):.0e}" if arguments.plain else "-",
                )
            )
    print(f"\nGeometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}\n")
    columns = "Compile s", "iree-compile s", "File MB", "Peak MB", "Error at -O3", "Error at -O0"
    print(heading("Model", *columns), *compiles, sep="\n")


if __name__ == "__main__":
    main()
