"""Times compilation of ever deeper stacks of dense layers, wider graphs and longer functions.

Usage: scripts/python benchmarks tests/benchmarks/compile_time.py
"""

import tempfile
from collections.abc import Callable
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


def graph(text: str) -> onnx.ModelProto:
    return onnx.parser.parse_model('<ir_version: 10, opset_import: ["": 20]> g ' + text)


def many_outputs(count: int) -> onnx.ModelProto:
    outputs = ", ".join(f"float[64] y{n}" for n in range(count))
    body = " ".join(
        f"c{n} = Constant<value_float = {n}.5>() y{n} = Add(x, c{n})" for n in range(count)
    )
    return graph(f"(float[64] x) => ({outputs}) {{ {body} }}")


def many_inputs(count: int) -> onnx.ModelProto:
    names = [f"x{n}" for n in range(count)]
    inputs = ", ".join(f"float[64] {name}" for name in names)
    return graph(f"({inputs}) => (float[64] y) {{ y = Sum({', '.join(names)}) }}")


def long_function(ops: int) -> str:
    body = "".join(
        f"%v{n + 1} = arith.{('addf', 'mulf')[n % 2]} %v{n}, %b : f32\n" for n in range(ops)
    )
    return f"func.func @f(%v0: f32, %b: f32) -> f32 {{\n{body} return %v{ops} : f32\n}}"


SERIES: dict[str, tuple[Callable[[int], onnx.ModelProto | str], list[int]]] = {
    "nodes in dense layers": (dense_stack, [10, 100, 1000, 10000]),
    "outputs": (many_outputs, [100, 1000]),
    "inputs of a Sum": (many_inputs, [100, 1000]),
    "ops in a row": (long_function, [5000, 50000]),
}


def main() -> None:
    print(heading("Model", "Compile s", "Times the row above"))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "model"
        for name, (make, sizes) in SERIES.items():
            before = None
            for size in sizes:
                model = make(size)
                path.write_bytes(
                    model.encode() if isinstance(model, str) else model.SerializeToString()
                )
                seconds = min(runners.stairwell_bench(path, 1).compile_seconds for _ in range(3))
                growth = f"{seconds / before:.1f}" if before else "-"
                print(row(f"{size:,} {name}", f"{seconds:.2f}", growth), flush=True)
                before = seconds


if __name__ == "__main__":
    main()
