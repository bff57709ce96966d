"""Times compilation of ever deeper stacks of dense layers.

Usage: scripts/python benchmarks tests/benchmarks/compile_time.py
"""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import runners
from speed import heading, row

WIDTH = 32
NODES_A_LAYER = 5


def dense_stack(nodes: int) -> onnx.ModelProto:
    layers = nodes // NODES_A_LAYER
    body = "\n".join(
        f"p{n} = MatMul(x{n}, w{n})  q{n} = Add(p{n}, b{n})  r{n} = Tanh(q{n})"
        f"  s{n} = Add(r{n}, x{n})  x{n + 1} = Softmax(s{n})"
        for n in range(layers)
    )
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 20]>'
        f"g (float[8,{WIDTH}] x0) => (float[8,{WIDTH}] x{layers}) {{ {body} }}"
    )
    random = np.random.default_rng(0)
    for n in range(layers):
        for name, shape in (f"w{n}", (WIDTH, WIDTH)), (f"b{n}", (WIDTH,)):
            values = random.standard_normal(shape, dtype=np.float32)
            model.graph.initializer.append(onnx.numpy_helper.from_array(values, name))
    return model


def main() -> None:
    print(heading("Nodes", "Compile s", "Times the row above"))
    before = None
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "stack.onnx"
        for nodes in 10, 100, 1000, 10000:
            onnx.save(dense_stack(nodes), path)
            seconds = min(runners.stairwell_bench(path, 1).compile_seconds for _ in range(3))
            growth = f"{seconds / before:.1f}" if before else "-"
            print(row(nodes, f"{seconds:.2f}", growth), flush=True)
            before = seconds


if __name__ == "__main__":
    main()
