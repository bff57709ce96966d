"""A fused kernel of f16 rounds once, so it is about as close to the truth as ONNX Runtime."""

import numpy as np
import pytest
from stairwell import assert_close, cli, graph, normal, onnx_reference, onnx_runtime, run, save

KERNELS = {
    "elementwise": "a = Mul(x, x) b = Add(a, one) c = Sqrt(b) d = Sub(c, one) y = Div(d, b)",
    "layer": "a = MatMul(x, w) b = Add(a, row) c = Sigmoid(b) d = Mul(b, c) y = Sub(d, x)",
    "norm": """m = ReduceMean<axes = [-1]>(x) c = Sub(x, m) s = Mul(c, c)
        v = ReduceMean<axes = [-1]>(s) d = Sqrt(v) n = Div(c, d) r = Mul(n, row) y = Add(r, one)""",
    "composite": "a = Add(x, row) n = LayerNormalization(a, row) y = Sub(n, one)",
    "attention": """k = Transpose(x) s = MatMul(x, k) t = Mul(s, small) p = Softmax(t)
        y = MatMul(p, x)""",
}
VALUES = {
    "x": normal(64, 64),
    "w": normal(64, 64, seed=1) / 8,
    "row": normal(64),
    "one": 1,
    "small": 0.02,
}


def in_type(body, dtype):
    values = {name: np.asarray(value, np.float16).astype(dtype) for name, value in VALUES.items()}
    x = values.pop("x")
    return graph(body, {"x": x}, "y", opset=17, **values), [x]


@pytest.mark.parametrize("name", KERNELS)
def test_no_further_from_the_answer_than_twice_onnx_runtime(name):
    (exact,) = onnx_reference(*in_type(KERNELS[name], np.float64))
    halves = in_type(KERNELS[name], np.float16)
    ours, theirs = (np.abs(way(*halves)[0] - exact) for way in (run, onnx_runtime))
    assert ours.max() <= 2 * theirs.max() and ours.mean() <= 2 * theirs.mean()


def test_attention_is_one_kernel(tmp_path):
    model, _ = in_type(KERNELS["attention"], np.float16)
    assert 'Attention"' in cli("ir", save(model, tmp_path), "--after", "onnx-fuse")


@pytest.mark.parametrize("cast", ["Cast<to = 10>(a)", "CastLike(a, half)"])
def test_a_cast_of_the_model_always_rounds(cast):
    x = normal(100)
    model = graph(f"a = Neg(x) h = {cast} y = Cast<to = 1>(h)", {"x": x}, "y", half=np.float16(0))
    assert_close(run(model, [x]), [-x.astype(np.float16).astype(np.float32)], 0, 0)
