"""Times the first graph of models whose shapes are hard for Graphviz, beside plain dot.

Usage: scripts/python tests tests/benchmarks/graph_layout.py [--dot-limit SECONDS] [MODEL.onnx...]

Stairwell's time is that of the whole `stairwell-cli graph`, from starting it to the last byte of
DOT: first as the window first shows the model, then with every group open.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import onnx
from onnx import TensorProto, helper

BIN = Path(os.environ.get("STAIRWELL_BIN", Path(__file__).resolve().parents[2] / "build" / "bin"))

# For each node, the earlier ones that it uses. 0 is the input and 1 the first node.
Sources = list[list[int]]


def chain(count: int) -> Sources:
    return [[node, node - 3] if node % 4 == 3 else [node] for node in range(count)]


def far_mask() -> Sources:
    return [[node, 1] if node % 50 == 49 else [node] for node in range(1000)]


def dense_blocks() -> Sources:
    """As in DenseNet-121, each layer of a block takes the results of all the layers before."""
    sources: Sources = []
    for layers in (6, 12, 24, 16):
        features = [len(sources)]
        for _ in range(layers):
            sources.append(list(features))
            sources.extend([[len(sources) + step] for step in range(6)])
            features.append(len(sources))
        sources.append(features)
    return sources


def save(sources: Sources, path: Path) -> Path:
    nodes = [
        helper.make_node("Sum", [f"v{source}" for source in used], [f"v{node + 1}"])
        for node, used in enumerate(sources)
    ]
    ports = [
        [helper.make_tensor_value_info(f"v{value}", TensorProto.FLOAT, [8])]
        for value in (0, len(sources))
    ]
    graph = helper.make_graph(nodes, path.stem, ports[0], ports[1])
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)]), path)
    return path


def plain_dot(graph: onnx.GraphProto) -> str:
    maker = {value: index for index, node in enumerate(graph.node) for value in node.output}
    edges = (
        f"{maker[value]} -> {index}"
        for index, node in enumerate(graph.node)
        for value in node.input
        if value in maker
    )
    return "digraph { node [shape=box]\n" + "\n".join(edges) + "}"


def seconds(command: list[str], text: str = "", limit: float | None = None) -> str:
    start = time.perf_counter()
    try:
        subprocess.run(
            command, input=text, text=True, capture_output=True, check=True, timeout=limit
        )
    except subprocess.TimeoutExpired:
        return f"over {limit:g} s"
    return f"{time.perf_counter() - start:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path)
    parser.add_argument("--dot-limit", type=float, default=10)
    arguments = parser.parse_args()
    shapes = {
        "chain with short skips": chain(3000),
        "one value with 20 far users": far_mask(),
        "dense blocks": dense_blocks(),
        "long chain": chain(10000),
    }
    print("| Model | Nodes | First graph | All groups open | Plain dot |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        models = {name: save(shape, Path(folder, f"{name}.onnx")) for name, shape in shapes.items()}
        models |= {path.resolve().parent.name: path for path in arguments.models}
        for name, path in models.items():
            graph = onnx.load(path, load_external_data=False).graph
            command = [str(BIN / "stairwell-cli"), "graph", str(path)]
            times = [
                seconds(command),
                seconds([*command, "--groups", "open"]),
                seconds(["dot", "-Tdot"], plain_dot(graph), arguments.dot_limit),
            ]
            print(f"| {name} | {len(graph.node)} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
