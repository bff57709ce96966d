"""Runs quantised, speech and language models beside ONNX Runtime and OpenVINO, by turns.

Usage: scripts/python benchmarks tests/benchmarks/shipped.py [MODEL...]
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import real_models
import runners
from speed import SECONDS_A_TURN, heading, row

MODELS = ["minilm_quantized", "resnet18_qdq", "mobilenetv2_qdq", "whisper_encoder"]
MODELS += ["whisper_decoder", "smollm2_token", "smollm2_prompt", "piper", "kokoro"]
MODELS += ["efficientnet_b0", "convnext_tiny", "densenet121", "segmenter", "image_decoder"]


def openvino_reads(model: real_models.RealModel) -> bool:
    try:
        runners.openvino_run(model.path, 1, model.inputs)
    except RuntimeError:
        return False
    return True


def measure(model: real_models.RealModel, threads: int, rounds: int) -> list[str]:
    peers = [runners.onnx_runtime, runners.openvino_run]
    if not openvino_reads(model):
        peers.pop()
    times: list[list[float]] = [[] for _ in peers]
    own = []
    for _ in range(rounds):
        for peer, seen in zip(peers, times, strict=True):
            run = peer(model.path, threads, model.inputs)
            runs = max(5, int(1e3 * SECONDS_A_TURN / runners.median_ms(run, 1)))
            seen.append(runners.median_ms(run, runs))
            # Its threads would go on spinning.
            del run
        options = "--data", model.data, "--threads", threads
        own.append(runners.stairwell_bench(model.path, runs, *options))
    ours = statistics.median(timing.median_ms for timing in own)
    theirs = list(map(statistics.median, times))
    compiling = statistics.median(timing.compile_seconds for timing in own)
    cells = [f"{figure:.2f}" for figure in (ours, *theirs)] + ["refuses it"]
    return [*cells[:3], f"{ours / min(theirs):.2f}", f"{compiling:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    columns = "Stairwell ms", "ONNX Runtime ms", "OpenVINO ms", "Ratio", "Compile s", "Difference"
    print(heading("Model", "Threads", *columns))
    for name in arguments.models:
        model = real_models.prepare(name)
        with tempfile.TemporaryDirectory() as folder:
            outputs = runners.stairwell_outputs(model, Path(folder))
        difference = runners.relative_error(outputs, list(model.expected.values()))
        for threads in arguments.threads:
            figures = measure(model, threads, arguments.rounds)
            print(row(name, threads, *figures, f"{difference:.0e}"), flush=True)


if __name__ == "__main__":
    main()
