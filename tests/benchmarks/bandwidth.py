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
RUNS = 9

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
# Each with the elements of its result.
LMHLO_KERNELS = {
    **{
        f"lmhlo.reduce {axis}": (
            lmhlo("reduce", "add", f"dimensions = dense<{axis}> : tensor<1xi64>", f"{SIDE}"),
            SIDE,
        )
        for axis in (0, 1)
    },
    "lmhlo.reduce_window": (
        lmhlo("reduce_window", "maximum", WINDOW, f"{SIDE // 2}x{SIDE // 2}"),
        SIDE * SIDE // 4,
    ),
}


def main() -> None:
    values = np.random.default_rng(0).uniform(0.01, 1, (SIDE, SIDE)).astype(np.float32)
    copy = np.empty_like(values)
    print(heading("Kernel", "ms", "GB/s", "Of a copy's", "Time over ONNX Runtime's"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        np.save(folder / "x.npy", values)
        for name in sys.argv[1:] or [*ONNX_KERNELS, *LMHLO_KERNELS]:
            peer_ms = None
            if name in ONNX_KERNELS:
                path = folder / "kernel.onnx"
                inputs = {"x": values} | ({"w": values + 1} if "w)" in ONNX_KERNELS[name] else {})
                arguments = ", ".join(f"float[{SIDE},{SIDE}] {key}" for key in inputs)
                header = '<ir_version: 10, opset_import: ["": 11]>'
                text = f"{header} g ({arguments}) => (float[?,?] y) {{ {ONNX_KERNELS[name]} }}"
                onnx.save(onnx.parser.parse_model(text), path)
                peer = runners.onnx_runtime(path, 1, inputs)
                peer_ms = runners.median_ms(peer, RUNS)
                moved = len(inputs) * values.nbytes + peer()[0].nbytes
            else:
                path = folder / "kernel.mlir"
                text, elements = LMHLO_KERNELS[name]
                path.write_text(text)
                moved = values.nbytes + 4 * elements
            copy_rate = 2 * values.nbytes / runners.median_ms(lambda: np.copyto(copy, values), RUNS)
            options = "--threads", 1, "--input", folder / "x.npy"
            ms = runners.stairwell_bench(path, RUNS, *options).median_ms
            ratio = f"{ms / peer_ms:.2f}" if peer_ms else "-"
            share = f"{moved / ms / copy_rate:.0%}"
            print(row(name, f"{ms:.1f}", f"{moved / ms / 1e6:.1f}", share, ratio), flush=True)


if __name__ == "__main__":
    main()
