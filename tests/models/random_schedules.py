"""Gives the kernels of random graphs the schedules that are offered, and asks ONNX Runtime.

Usage: scripts/python tests tests/models/random_schedules.py FIRST_SEED COUNT
"""

import json
import random
import tempfile
from pathlib import Path

import numpy as np
from outside_tools import answer
from random_graphs import random_graph, tuned_options
from seeds import try_seeds
from stairwell import assert_close, onnx_runtime, run, save


def check_seed(seed: int) -> None:
    """Each round goes on from the last one's schedules, so that changes are combined."""
    graph, choices = random_graph(seed), random.Random(seed)
    expected, target = onnx_runtime(graph.model, graph.inputs), tuned_options(graph)
    with tempfile.TemporaryDirectory() as name:
        model, file = save(graph.model, Path(name)), Path(name, "schedules.json")
        file.write_text('{"schedules": {}}')
        inputs = []
        for index, value in enumerate(graph.inputs):
            np.save(Path(name, f"{index}.npy"), value)
            inputs.append(f"--input={name}/{index}.npy")
        for _ in range(4):
            kernels = answer("schedules", model, "--schedules", file, *target, *inputs)["kernels"]
            chosen = {
                each["key"]: choices.choice(each["alternatives"] or [each["schedule"]])
                for each in kernels
            }
            file.write_text(json.dumps({"schedules": chosen}))
            actual = run(model, graph.inputs, "--schedules", file, *target)
            assert_close(actual, expected, 1e-3, 1e-3, f"seed {seed} with {target} and {chosen}")


if __name__ == "__main__":
    try_seeds(check_seed)
