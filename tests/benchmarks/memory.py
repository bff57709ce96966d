"""Measures the memory planner: pool size over the lower bound, and planning time.

Usage: scripts/python benchmarks tests/benchmarks/memory.py [--problems FOLDER] [MODEL...]

FOLDER holds buffer CSV files, such as the challenging benchmarks of google/minimalloc.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from real_models import prepare
from runners import CLI

MODELS = ["resnet18", "resnet50", "mobilenetv2", "minilm", "vit_base", "gpt2"]


def ask(*arguments: object) -> Any:
    return json.loads(subprocess.check_output([CLI, *map(str, arguments), "--json"]))


def ratio(plan: Any) -> str:
    return f"{plan['pool_bytes'] / plan['lower_bound_bytes']:.3f}"


def report(name: str, file: Path, *options: object) -> None:
    """One row. For a model, the time is that of all the pool passes."""
    plan = ask("memory", file, *options)
    if "planning_seconds" in plan:
        seconds = plan["planning_seconds"]
    else:
        stages = ask("passes", file, *options)["stages"]
        seconds = sum(stage["seconds"] for stage in stages if "-memory-pool" in stage["pass"])
    greedy = ask("memory", file, *options, "--strategy", "greedy-by-size")
    cells = [name, len(plan["buffers"]), f"{plan['pool_bytes']:,}", ratio(plan), f"{seconds:.3f}"]
    print("|", " | ".join(map(str, [*cells, ratio(greedy)])), "|", flush=True)


def random_problem(folder: Path, longest: int) -> Path:
    """10,000 buffers, one born at each step."""
    choose = random.Random(0)
    rows = [
        f"{step},{step},{step + choose.randint(1, longest)},{64 * choose.randint(1, 1000)}"
        for step in range(10_000)
    ]
    (folder / "random.csv").write_text("\n".join(["id,lower,upper,size", *rows]))
    return folder / "random.csv"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=Path, metavar="FOLDER")
    parser.add_argument("models", nargs="*", default=MODELS)
    arguments = parser.parse_args()

    print("| Problem | Buffers | Pool bytes | Over the bound | Seconds | Greedy by size |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in arguments.models:
        model = prepare(name)
        if ask("memory", model.path)["sizes"]:
            report(f"{name}, dynamic", model.path)
        shapes = [
            f"--shape={key}={'x'.join(map(str, value.shape))}"
            for key, value in model.inputs.items()
        ]
        report(name, model.path, *shapes)
    for file in sorted(arguments.problems.glob("*.csv")) if arguments.problems else []:
        report(file.stem, file)
    with tempfile.TemporaryDirectory() as folder:
        for longest in (5, 300, 10_000):
            report(f"random, lives up to {longest:,}", random_problem(Path(folder), longest))


if __name__ == "__main__":
    main()
