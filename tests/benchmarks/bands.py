"""Measures what ordering, bands and parts in place save of the pool, and what they cost in time.

Usage: scripts/python benchmarks tests/benchmarks/bands.py [--threads N] [MODEL...]

Each time is a ratio to the same model with whole tensors, from `stairwell-cli compare`.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

from joined_models import JOINED
from memory import ask
from real_models import prepare
from runners import CLI

NAMED = ["mobilenetv2", "resnet18", "mobilenetv2_qdq", "resnet18_qdq"]
OTHERS = ["resnet50", "efficientnet_b0", "convnext_tiny", "densenet121", "segmenter", *JOINED]
SAVING = {"order-kernels", "onnx-concat-in-place", "band-kernels", "onnx-pad-in-place"}
MOST_TIME = 1.25


def measure(model: Path, threads: int, folder: Path) -> list[tuple[int, float]]:
    """Pool and time: with whole tensors, by default, and the smallest within `MOST_TIME`."""

    def workspace(name: str, **fields: object) -> Path:
        recipe = {"file": str(model), "threads": threads, **fields}
        (path := folder / f"{name}.stairwell").write_text(
            json.dumps({"version": 1, "recipe": recipe})
        )
        return path

    def against_whole(other: Path) -> tuple[int, float]:
        ratio = ask("compare", whole, other, "--seconds", 3)["time_ratio"]
        return ask("memory", other)["pool_bytes"], ratio

    usual = workspace("usual")
    passes = [name for name in ask("passes", usual)["pipeline"].split(",") if name not in SAVING]
    whole = workspace("whole", pipeline={"steps": [{"pass": name} for name in passes]})
    results = [(ask("memory", whole)["pool_bytes"], 1.0), against_whole(usual)]
    command = [str(CLI), "memory", str(usual), "--memory-budget", "1"]
    refusal = subprocess.run(command, capture_output=True, text=True).stderr
    budget = int(re.findall(r"smallest found has ([\d,]+)", refusal)[0].replace(",", ""))
    while (least := against_whole(workspace("least", memory_budget=budget)))[1] > MOST_TIME:
        budget = budget * 33 // 32
    return [*results, least]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("models", nargs="*", default=NAMED + OTHERS)
    arguments = parser.parse_args()

    print("| Model | Whole tensors, MB | Default, MB | Time | With a budget, MB | Time |")
    print("|---|--:|--:|--:|--:|--:|")
    shares = []
    for name in arguments.models:
        model = prepare(name, JOINED.get(name))
        with tempfile.TemporaryDirectory() as folder:
            (whole, _), *plans = measure(model.path, arguments.threads, Path(folder))
        cells = [f"{pool / 1e6:.2f} | {time:.2f}" for pool, time in plans]
        print(f"| {name} | {whole / 1e6:.2f} |", " | ".join(cells), "|", flush=True)
        if name not in NAMED:
            shares.append([pool / whole for pool, _ in plans])
    means = [f"{statistics.geometric_mean(column):.2f}" for column in zip(*shares, strict=True)]
    print("The others, as a part of their whole tensors:", ", ".join(means))


if __name__ == "__main__":
    main()
