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
from speed import heading, row


def answer(*words: object) -> Any:
    return json.loads(subprocess.check_output([CLI, *map(str, words), "--json"]))


def seconds_of_edits(options: tuple[object, ...]) -> list[float]:
    """From another schedule to its time, for kernels that have been timed once."""
    seconds = []
    for kernel in answer("schedules", *options)["kernels"][:12:4]:
        tries = [f"--try={each}" for each in [kernel["schedule"], *kernel["alternatives"][:2]]]
        trials = answer("schedules", *options, "--kernel", kernel["key"], *tries)["trials"]
        seconds += [trial["seconds"] for trial in trials[1:]]
    return seconds


def main(seconds: str, threads: str, *names: str) -> None:
    print(
        heading("Model", "Trials a second", "Time after over before", "Of the roofs", "An edit, s")
    )
    for name in names:
        model = real_models.prepare(name)
        options = model.path, "--data", model.data, "--threads", threads
        with tempfile.TemporaryDirectory() as folder:
            file = f"{folder}/tuned.json"
            tuned = answer("tune", *options, "--seconds", seconds, "-o", file)
            profile = answer("profile", *options, "--schedules", file)
        least = sum(kernel["of_roof"] * kernel["ms"] for kernel in profile["kernels"])
        figures = (
            f"{tuned['trials'] / tuned['seconds']:.1f}",
            f"{tuned['after_ms'] / tuned['before_ms']:.2f}",
            f"{least / profile['total_ms']:.0%}",
            f"{max(seconds_of_edits(options)):.2f}",
        )
        print(row(name, *figures), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
