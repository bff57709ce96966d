"""Tunes models, and says what that gains and how near their roofs they then are.

Usage: scripts/python benchmarks tests/benchmarks/tuning.py SECONDS THREADS MODEL...
"""

import json
import subprocess
import sys
import tempfile
from typing import Any

import real_models
from runners import CLI


def answer(*words: object) -> Any:
    return json.loads(subprocess.check_output([CLI, *map(str, words), "--json"]))


def main(seconds: str, threads: str, *names: str) -> None:
    print(
        "| Model | Trials | Seconds | Kept | Time after over before | Of the roofs |\n|"
        + " --- |" * 6
    )
    for name in names:
        model = real_models.prepare(name)
        options = model.path, "--data", model.data, "--threads", threads
        with tempfile.TemporaryDirectory() as folder:
            file = f"{folder}/tuned.json"
            tuned = answer("tune", *options, "--seconds", seconds, "-o", file)
            profile = answer("profile", *options, "--schedules", file)
        least = sum(kernel["of_roof"] * kernel["ms"] for kernel in profile["kernels"])
        print(
            f"| {name} | {tuned['trials']} | {tuned['seconds']:.0f} | {tuned['kept']} "
            f"| {tuned['after_ms'] / tuned['before_ms']:.2f} | {least / profile['total_ms']:.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
