"""The attention kernel, against NumPy in f64."""

import json

import numpy as np
import pytest
from stairwell import assert_close, cli, graph, normal, one_node, run, save

TARGETS = [("--threads", 1), ("--threads", 2, "--cpu", "haswell")]
on_each_target = pytest.mark.parametrize("target", TARGETS, ids=["host", "avx2"])
HEADS_LAST = """qh = Transpose<perm = [0, 2, 1, 3]>(q)
                kh = Transpose<perm = [0, 2, 3, 1]>(k)
                vh = Transpose<perm = [0, 2, 1, 3]>(v)
                scaled = Mul(kh, half)
                products = MatMul(qh, scaled)
                scores = Add(products, mask)
                p = Softmax(scores)
                {}
                heads = MatMul(weights, vh)
                y = Transpose<perm = [0, 2, 1, 3]>(heads)"""
PLAIN, WITHOUT_NANS = "weights = Identity(p)", "bad = IsNaN(p) weights = Where(bad, zero, p)"


def attended(q, k, v, mask, scale, drops_nans=False):
    with np.errstate(invalid="ignore"):
        scores = q.astype(np.float64) @ k.swapaxes(-1, -2) * scale + mask
        powers = np.exp(scores - scores.max(-1, keepdims=True, initial=-np.inf))
        weights = powers / powers.sum(-1, keepdims=True)
    return ((np.nan_to_num(weights) if drops_nans else weights) @ v).astype(np.float32)


def assert_fused(model, folder):
    assert "algorithm = attention" in cli("ir", save(model, folder), "--after", "choose-schedules")


def tensors(queries, keys):
    shapes = {"q": (2, queries, 3, 20), "k": (2, keys, 3, 20), "v": (2, keys, 3, 13)}
    inputs = {name: normal(*shape) for name, shape in shapes.items()}
    return inputs | {"mask": normal(2, 1, queries, keys)}


def agree(inputs, folder, target, step=PLAIN, dynamic=False, atol=1e-5):
    constants = {"half": np.float32(0.5), "zero": np.float32(0)}
    model = graph(HEADS_LAST.format(step), inputs, "y", **constants)
    for value in model.graph.input if dynamic else []:
        sizes = value.type.tensor_type.shape.dim
        lengths = {"q": {1: "queries"}, "mask": {2: "queries", 3: "keys"}}
        for axis, name in lengths.get(value.name, {1: "keys"}).items():
            sizes[axis].dim_param = name
    assert_fused(model, folder)
    q, k, v = (inputs[name].swapaxes(1, 2) for name in "qkv")
    wanted = attended(q, k, v, inputs["mask"], 0.5, step == WITHOUT_NANS).swapaxes(1, 2)
    assert_close(run(model, list(inputs.values()), *target), [wanted], atol=atol)


@on_each_target
@pytest.mark.parametrize("queries, keys", [(8, 2), (64, 96), (70, 301)])
def test_fixed_lengths(target, queries, keys, tmp_path):
    agree(tensors(queries, keys), tmp_path, target)


@on_each_target
@pytest.mark.parametrize("queries, keys", [(1, 1), (1, 205), (65, 97), (130, 5), (0, 4), (3, 0)])
def test_dynamic_lengths(target, queries, keys, tmp_path):
    agree(tensors(queries, keys), tmp_path, target, dynamic=True)


@pytest.mark.parametrize("step", [PLAIN, WITHOUT_NANS])
@pytest.mark.parametrize("queries", [1, 9])
def test_masks_that_hide_blocks_or_all(step, queries, tmp_path):
    for hidden in slice(0, 200), slice(100, 300), slice(0, 300):
        inputs = tensors(queries, 300)
        inputs["mask"][0, 0, 0, hidden] = -np.inf
        inputs["mask"][1, 0, -1, hidden.stop - 1] = np.nan if hidden.start else np.inf
        agree(inputs, tmp_path, (), step, dynamic=True)


def test_scores_that_rise_from_block_to_block(tmp_path):
    inputs = tensors(9, 1000)
    inputs["mask"] += np.linspace(-60, 60, 1000, dtype=np.float32)
    agree(inputs, tmp_path, ())


def test_large_values_do_not_overflow(tmp_path):
    inputs = tensors(9, 256)
    inputs["q"][:] = inputs["mask"][:] = 0
    inputs["v"][:] = 3e38
    agree(inputs, tmp_path, ())


@pytest.mark.parametrize("mask_shape", [(40, 50), (6, 40, 50), (2, 1, 1, 50)])
def test_grouped_heads(mask_shape, tmp_path):
    q, k, v = normal(2, 6, 40, 8), normal(2, 2, 50, 8), normal(2, 2, 50, 12)
    mask = normal(*mask_shape)
    model, given = one_node("Attention", [q, k, v, mask], 23, is_causal=1)
    assert_fused(model, tmp_path)
    mask = np.where(np.tri(40, 50, dtype=bool), mask, -np.inf)
    wanted = attended(q, k.repeat(3, 1), v.repeat(3, 1), mask, 8**-0.5)
    assert_close(run(model, given), [wanted])


@pytest.mark.parametrize(
    "attributes", [{"is_causal": 1}, {"left_window_size": 100, "is_causal": 1}]
)
def test_a_causal_mask_is_never_stored(attributes, tmp_path):
    inputs = [normal(1, 4, 3000, 8), normal(1, 2, 3000, 8), normal(1, 2, 3000, 8, seed=1)]
    model, _ = one_node("Attention", inputs, 25, dynamic=True, **attributes)
    for value in model.graph.input:
        value.type.tensor_type.shape.dim[2].dim_param = "length"
        for axis in 1, 3:
            value.type.tensor_type.shape.dim[axis].dim_value = inputs[int(value.name[1])].shape[
                axis
            ]
    plan = json.loads(cli("memory", save(model, tmp_path), "--dim", "length=3000", "--json"))
    assert plan["pool_bytes"] < 3000 * 3000 / 8
