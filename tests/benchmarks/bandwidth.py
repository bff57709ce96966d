"""Times simple kernels on arrays far larger than the caches, beside a plain copy and ONNX Runtime.

Usage: scripts/python benchmarks tests/benchmarks/bandwidth.py [KERNEL...]
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import runners
from speed import heading, row

SIDE = 4096
RUNS = 5
ROUNDS = 3

UNARY = "Relu Exp Tanh Sigmoid Log Cos Sinh Cosh Sqrt Reciprocal Softplus Softsign Elu Selu"
ONNX_KERNELS = {
    **{op: f"y = {op}(x)" for op in UNARY.split()},
    **{op: f"y = {op}(x, w)" for op in ("Add", "Div", "Max")},
    "Softmax": "y = Softmax<axis=1>(x)",
    **{
        f"Reduce{op} {axis}": f"y = Reduce{op}<axes=[{axis}]>(x)"
        for op in ("Sum", "Max")
        for axis in (0, 1)
    },
}


def lmhlo(op: str, reducer: str, attributes: str, result: str) -> str:
    types = f"memref<{SIDE}x{SIDE}xf32>", "memref<f32>", f"memref<{result}xf32>"
    return f"""func.func @kernel(%x: {types[0]}, %init: {types[1]}, %y: {types[2]}) {{
      "lmhlo.{op}"(%x, %init, %y) ({{
      ^bb0(%a: memref<f32>, %b: memref<f32>, %c: memref<f32>):
        "lmhlo.{reducer}"(%a, %b, %c) : (memref<f32>, memref<f32>, memref<f32>) -> ()
        "lmhlo.terminator"() : () -> ()
      }}) {{{attributes}}} : ({", ".join(types)}) -> ()
      return
    }}"""


WINDOW = """padding = dense<[[0, 1], [0, 1]]> : tensor<2x2xi64>,
  window_dimensions = dense<3> : tensor<2xi64>, window_strides = dense<2> : tensor<2xi64>"""
# Each with the ONNX ops that do the same for the peer.
LMHLO_KERNELS = {
    **{
        f"lmhlo.reduce {axis}": (
            lmhlo("reduce", "add", f"dimensions = dense<{axis}> : tensor<1xi64>", f"{SIDE}"),
            ONNX_KERNELS[f"ReduceSum {axis}"],
        )
        for axis in (0, 1)
    },
    "lmhlo.reduce_window": (
        lmhlo("reduce_window", "maximum", WINDOW, f"{SIDE // 2}x{SIDE // 2}"),
        "image = Unsqueeze<axes=[0,1]>(x) "
        "y = MaxPool<kernel_shape=[3,3], strides=[2,2], pads=[0,0,1,1]>(image)",
    ),
}


def save_onnx(body: str, names: list[str], path: Path) -> None:
    arguments = ", ".join(f"float[{SIDE},{SIDE}] {name}" for name in names)
    header = '<ir_version: 10, opset_import: ["": 11]>'
    model = onnx.parser.parse_model(f"{header} g ({arguments}) => () {{ {body} }}")
    model.graph.output.add().name = "y"
    onnx.save(model, path)


def main() -> None:
    values = np.random.default_rng(0).uniform(0.01, 1, (SIDE, SIDE)).astype(np.float32)
    copy = np.empty_like(values)
    print(heading("Kernel", "ms", "GB/s", "Of a copy's", "Time over ONNX Runtime's"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        np.save(folder / "x.npy", values)
        for name in sys.argv[1:] or [*ONNX_KERNELS, *LMHLO_KERNELS]:
            text, body = LMHLO_KERNELS.get(name) or (None, ONNX_KERNELS[name])
            inputs = {"x": values} | ({"w": values + 1} if ", w)" in body else {})
            path = folder / "kernel.onnx"
            save_onnx(body, list(inputs), path)
            peer = runners.onnx_runtime(path, 1, inputs)
            if text:
                path = folder / "kernel.mlir"
                path.write_text(text)
            moved = len(inputs) * values.nbytes + peer()[0].nbytes
            options = "--threads", 1, "--input", folder / "x.npy"
            rounds = [
                (
                    runners.median_ms(peer, RUNS),
                    runners.median_ms(lambda: np.copyto(copy, values), RUNS),
                    runners.stairwell_bench(path, RUNS, *options).median_ms,
                )
                for _ in range(ROUNDS)
            ]
            peer_ms, copy_ms, ms = np.min(rounds, axis=0)
            share = f"{moved / ms / (2 * values.nbytes / copy_ms):.0%}"
            rate = f"{moved / ms / 1e6:.1f}"
            print(row(name, f"{ms:.1f}", rate, share, f"{ms / peer_ms:.2f}"), flush=True)


if __name__ == "__main__":
    main()
