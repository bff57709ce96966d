"""Times programs written in JAX against XLA, the same network from ONNX, and a copy.

Usage: scripts/python tests tests/benchmarks/jax_speed.py [THREADS [NAME...]]
"""

import os
import sys

THREADS = int(sys.argv[1]) if len(sys.argv) > 1 else 1
# XLA takes every core that the process may use.
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:THREADS])
os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]

# ruff: noqa: E402
import statistics
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
import onnx.parser
from jax import Array, lax
from runners import median_ms, stairwell_bench

ROUNDS, RUNS = 3, 30
TOKENS, WIDTH, HEADS = 128, 384, 6


def mlp(x: Array, w0: Array, b0: Array, w1: Array, b1: Array, w2: Array, b2: Array) -> Array:
    return jax.nn.relu(jax.nn.relu(x @ w0 + b0) @ w1 + b1) @ w2 + b2


MLP = """a = Gemm(x, w0, b0) b = Relu(a) c = Gemm(b, w1, b1) d = Relu(c) y = Gemm(d, w2, b2)"""


def max_pool(x: Array, size: int = 2) -> Any:
    return lax.reduce_window(x, -np.inf, lax.max, (1, size, size, 1), (1, 2, 2, 1), "VALID")


def convolutional(
    x: Array, k0: Array, b0: Array, k1: Array, b1: Array, k2: Array, b2: Array, w: Array
) -> Array:
    for kernel, bias in ((k0, b0), (k1, b1), (k2, b2)):
        x = lax.conv_general_dilated(
            x, kernel, (1, 1), "SAME", None, None, ("NHWC", "HWIO", "NHWC")
        )
        x = max_pool(jax.nn.relu(x + bias))
    return x.mean((1, 2)) @ w


CONVOLUTIONAL = (
    "p0 = Transpose<perm=[0,3,1,2]>(x) "
    + "".join(
        f"""t{n} = Transpose<perm=[3,2,0,1]>(k{n}) c{n} = Conv<pads=[1,1,1,1]>(p{n}, t{n}, b{n})
        r{n} = Relu(c{n}) p{n + 1} = MaxPool<kernel_shape=[2,2], strides=[2,2]>(r{n}) """
        for n in range(3)
    )
    + "m = GlobalAveragePool(p3) f = Flatten(m) y = MatMul(f, w)"
)


def block(
    x: Array, wq: Array, wk: Array, wv: Array, wo: Array, up: Array, down: Array, g: Array
) -> Array:
    def normalized(y: Array) -> Array:
        y = y - y.mean(-1, keepdims=True)
        return y * lax.rsqrt((y * y).mean(-1, keepdims=True) + 1e-5) * g

    n = normalized(x)
    q, k, v = ((n @ w).reshape(TOKENS, HEADS, -1) for w in (wq, wk, wv))
    scores = jax.nn.softmax(jax.numpy.einsum("qhd,khd->hqk", q, k) * 0.125)
    x = x + jax.numpy.einsum("hqk,khd->qhd", scores, v).reshape(TOKENS, WIDTH) @ wo
    return x + jax.nn.gelu(normalized(x) @ up) @ down


BLOCK = (
    f"""split = Constant<value_ints=[{TOKENS},{HEADS},-1]>()
    join = Constant<value_ints=[{TOKENS},-1]>()
    n = LayerNormalization(x, g) scale = Constant<value_float=0.125>() """
    + "".join(
        f"{n}0 = MatMul(n, w{n}) {n}1 = Reshape({n}0, split) {n} = Transpose<perm={order}>({n}1) "
        for n, order in (("q", [1, 0, 2]), ("k", [1, 2, 0]), ("v", [1, 0, 2]))
    )
    + """s0 = MatMul(q, k) s1 = Mul(s0, scale) s = Softmax(s1) a0 = MatMul(s, v)
    a1 = Transpose<perm=[1,0,2]>(a0) a = Reshape(a1, join) o = MatMul(a, wo) r = Add(x, o)
    m = LayerNormalization(r, g) u = MatMul(m, up) e = Gelu<approximate="tanh">(u)
    d = MatMul(e, down) y = Add(r, d)"""
)


@dataclass(frozen=True)
class Network:
    function: Callable[..., Any]
    shapes: list[tuple[int, ...]]
    onnx_text: str


NETWORKS = {
    "mlp": Network(
        mlp, [(64, 784), (784, 1024), (1024,), (1024, 1024), (1024,), (1024, 10), (10,)], MLP
    ),
    "convolutional": Network(
        convolutional,
        [
            (4, 64, 64, 3),
            (3, 3, 3, 32),
            (32,),
            (3, 3, 32, 64),
            (64,),
            (3, 3, 64, 128),
            (128,),
            (128, 10),
        ],
        CONVOLUTIONAL,
    ),
    "transformer": Network(
        block,
        [(TOKENS, WIDTH), *[(WIDTH, WIDTH)] * 4, (WIDTH, 4 * WIDTH), (4 * WIDTH, WIDTH), (WIDTH,)],
        BLOCK,
    ),
}
STREAMED_SHAPE = (16, 128, 128, 64)
STREAMS: dict[str, Callable[[Array], Any]] = {
    "row_sum": lambda x: x.reshape(4096, -1).sum(1),
    "row_max": lambda x: x.reshape(4096, -1).max(1),
    "column_sum": lambda x: x.reshape(4096, -1).sum(0),
    "column_max": lambda x: x.reshape(4096, -1).max(0),
    "softmax": lambda x: jax.nn.softmax(x.reshape(-1, 1024)),
    "window_2x2": max_pool,
    "window_3x3": lambda x: max_pool(x, 3),
}


def by_turns(*timings: Callable[[], float]) -> list[float]:
    rounds = [[timing() for timing in timings] for _ in range(ROUNDS)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


def ours(file: Path, *options: object) -> Callable[[], float]:
    return lambda: stairwell_bench(file, RUNS, "--threads", THREADS, *options).median_ms


def time_network(name: str, network: Network, folder: Path) -> None:
    numbers = np.random.default_rng(0)
    arrays = [0.05 * numbers.standard_normal(shape, np.float32) for shape in network.shapes]
    weights = dict(zip(network.function.__code__.co_varnames[1:], arrays[1:], strict=False))
    lowered = jax.jit(network.function).lower(*arrays)
    (text := folder / f"{name}.mlir").write_text(lowered.as_text(debug_info=True))
    np.savez(folder / f"{name}.npz", allow_pickle=False, **weights)
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 20]> '
        f"net (float{list(arrays[0].shape)} x) => () {{ {network.onnx_text} }}"
    )
    model.graph.output.add().name = "y"
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(weights[each], each) for each in weights
    )
    onnx.save(model, folder / f"{name}.onnx")
    compiled, given = lowered.compile(), jax.device_put(arrays)
    xla, arguments, constants, from_onnx = by_turns(
        lambda: median_ms(lambda: compiled(*given).block_until_ready(), RUNS),
        ours(text),
        ours(text, "--constant", folder / f"{name}.npz"),
        ours(folder / f"{name}.onnx"),
    )
    print(
        f"{name}: XLA {xla:.2f} ms; over that, {arguments / xla:.2f} with weights as arguments and "
        f"{constants / xla:.2f} as constants, which is {constants / from_onnx:.2f} of ONNX's time"
    )


def time_stream(name: str, folder: Path) -> None:
    """A copy is Stairwell's own, on as many threads. Bytes are those read and written once."""
    x = jax.ShapeDtypeStruct(STREAMED_SHAPE, np.float32)
    for each, function in ((name, STREAMS[name]), ("copy", lax.neg)):
        (folder / f"{each}.mlir").write_text(jax.jit(function).lower(x).as_text())
    own, copy = by_turns(ours(folder / f"{name}.mlir"), ours(folder / "copy.mlir"))
    moved = x.size + jax.eval_shape(STREAMS[name], x).size
    share = moved / own / (2 * x.size / copy)
    print(f"{name}: {share:.0%} of a copy's {8e-6 * x.size / copy:.1f} GB/s")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for each in sys.argv[2:] or [*NETWORKS, *STREAMS]:
            if each in NETWORKS:
                time_network(each, NETWORKS[each], folder)
            else:
                time_stream(each, folder)


if __name__ == "__main__":
    main()
