"""Compares -O0, -O3, -O3 with some passes off, and ONNX Runtime on small random graphs.

Usage: scripts/python tests tests/models/random_graphs.py FIRST_SEED COUNT
"""

import contextlib
import platform

import numpy as np
import onnx
from growing_graph import GrowingGraph, Unfit
from random_steps import STEPS, binary
from seeds import try_seeds
from stairwell import Tensors, assert_close, default_passes, onnx_runtime, run

# Narrower vectors than this machine's, with and without FMA.
OTHER_CPUS = ["x86-64", "haswell"] if platform.machine() == "x86_64" else ["generic"]


def tamed(graph: GrowingGraph, name: str) -> str:
    if np.abs(graph.values[name]).max() <= 20:
        return name
    if graph.dtype.kind == "i":
        return graph.node("Mod", name, graph.scalar(19))
    return graph.node("Div", name, graph.node("Add", graph.node("Abs", name), graph.scalar(1)))


def random_graph(seed: int) -> GrowingGraph:
    graph = GrowingGraph(seed)
    live, choice = graph.live, graph.random.choice
    length = graph.random.randint(4, 13)
    # A graph with few kinds of step has the long chains of one kind that passes look for.
    steps = [binary, *graph.random.sample(STEPS, choice([2, 4, 8, len(STEPS)]))]
    while len(live) < length:
        x = live[-1] if graph.random.random() < 0.7 else choice(live)
        with contextlib.suppress(Unfit):
            y = choice(steps)(graph, x, list(graph.values[x].shape))
            if graph.values[y].size and 1 <= graph.values[y].ndim <= 6:
                live.append(tamed(graph, y))
    read = {name for node in graph.model.graph.node for name in node.input}
    for name in live:
        if name not in read or name == live[-1] or graph.odds(10):
            graph.model.graph.output.append(onnx.helper.make_empty_tensor_value_info(name))
    return graph


def tuned_options(graph: GrowingGraph) -> list[str]:
    options = [f"--threads={graph.random.choice([1, 2, 3, 8])}"]
    if graph.odds(3):
        options.append(f"--cpu={graph.random.choice(OTHER_CPUS)}")
    shapes = [value.type.tensor_type.shape for value in graph.model.graph.input]
    names = {axis.dim_param for shape in shapes for axis in shape.dim} - {""}
    # A size is named by its value, as n16.
    return options + [f"--dim={name}={name[1:]}" for name in sorted(names) if graph.odds(4)]


def compare(seed: int) -> None:
    graph = random_graph(seed)
    expected = onnx_runtime(graph.model, graph.inputs)
    tuned = tuned_options(graph)
    some = [
        name for name in default_passes("-O3") if name in default_passes("-O0") or not graph.odds(4)
    ]
    plain = run(graph.model, graph.inputs, "-O0")
    assert_close(plain, expected, 1e-3, 1e-3, f"seed {seed} with -O0")
    for options in ["-O3", *tuned], [f"--pipeline={','.join(some)}", *tuned]:
        actual = run(graph.model, graph.inputs, *options)
        assert_close(actual, expected, 1e-3, 1e-3, f"seed {seed} with {' '.join(options)}")
    if graph.dtype.kind == "f":
        compare_with_an_outlier(graph, plain, tuned, seed)


def compare_with_an_outlier(
    graph: GrowingGraph, clean: Tensors, tuned: list[str], seed: int
) -> None:
    """What a huge, infinite or NaN input leaves alone at -O0, it leaves alone at -O3."""
    first, outlier = graph.inputs[0].copy(), graph.random.choice([1e30, np.inf, -np.inf, np.nan])
    first.flat[graph.random.randrange(first.size)] = outlier
    inputs = [first, *graph.inputs[1:]]
    plain = run(graph.model, inputs, "-O0")
    for before, after, actual in zip(clean, plain, run(graph.model, inputs, *tuned), strict=True):
        alone = before == after
        assert_close([actual[alone]], [before[alone]], 1e-3, 1e-3, f"seed {seed} with {outlier}")


def outline(model: onnx.ModelProto) -> str:
    """The graph as text, without its long weights."""
    for weight in list(model.graph.initializer):
        if np.prod(weight.dims) > 12:
            model.graph.initializer.remove(weight)
    return onnx.printer.to_text(model.graph)


if __name__ == "__main__":
    try_seeds(compare, lambda seed: outline(random_graph(seed).model))
