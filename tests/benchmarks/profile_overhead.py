"""Measures what the profiler's timers add to a run, on one thread.

Usage: scripts/python benchmarks tests/benchmarks/profile_overhead.py [MODEL]
"""

import statistics
import sys

from memory import ask
from real_models import prepare

ROUNDS = 3


def main() -> None:
    model = prepare(sys.argv[1] if len(sys.argv) > 1 else "resnet50")
    options = [model.path, "--data", model.data, "--threads", 1, "--runs", 20]
    ratios = []
    for _ in range(ROUNDS):
        plain = ask("bench", *options)["median_ms"]
        profile = ask("profile", *options)
        between = profile["total_ms"] - sum(kernel["ms"] for kernel in profile["kernels"])
        ratios.append(profile["total_ms"] / plain)
        print(f"plain {plain:.2f} ms, timed {profile['total_ms']:.2f} ms", end=", ")
        print(f"of which {between:.3f} ms between kernels")
    print(f"median ratio {statistics.median(ratios):.3f}")


if __name__ == "__main__":
    main()
