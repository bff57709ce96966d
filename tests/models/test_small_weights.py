"""Weights of a few bits, which are decoded in registers, against NumPy in f64."""

import numpy as np
import onnx
import pytest
from stairwell import (
    TARGETS,
    assert_close,
    check,
    cli,
    graph,
    normal,
    one_node,
    random_bytes,
    run,
    save,
)


def mat_mul_n_bits(x, columns, bits, block, zeros=None, constants=(1, 2, 3), level=0):
    depth = x.shape[-1]
    blocks = -(-depth // block)
    packed = random_bytes(np.uint8, columns, blocks, block * bits // 8)
    scales = (normal(columns, blocks) / 2**bits / depth**0.5).astype(x.dtype)
    sizes = {"K": depth, "N": columns, "bits": bits, "block_size": block, "accuracy_level": level}
    model, given = one_node("MatMulNBits", [x, packed, scales, zeros], constants=constants, **sizes)
    model.graph.node[0].domain = "com.microsoft"
    model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "rows"

    codes = (packed[..., None] >> np.arange(0, 8, bits)) % 2**bits
    middle = 2 ** (bits - 1) if zeros is None else zeros[..., None]
    weights = (codes.reshape(columns, blocks, block) - middle) * scales[..., None].astype(float)
    return model, given, [(x @ weights.reshape(columns, -1)[:, :depth].T).astype(x.dtype)]


@pytest.mark.parametrize("target", TARGETS, ids=["host", "avx2", "sse2"])
@pytest.mark.parametrize("rows, depth, bits", [(1, 96, 4), (25, 70, 2), (10, 2080, 8)])
def test_rows_and_depths(target, rows, depth, bits):
    model, given, wanted = mat_mul_n_bits(normal(rows, depth), 101, bits, 32)
    assert_close(run(model, given, *target), wanted)


def test_zero_points_of_floats():
    check(*mat_mul_n_bits(normal(3, 256), 9, 4, 128, zeros=8 + normal(9, 2)))


@pytest.mark.parametrize("target", TARGETS[:2], ids=["host", "avx2"])
@pytest.mark.parametrize(
    "rows, columns, block, zeros",
    [(1, 64, 32, None), (7, 48, 16, None), (5, 96, 128, 8 + normal(96, 2))],
)
def test_rows_are_rounded_to_bytes_where_the_model_allows(target, rows, columns, block, zeros):
    x = normal(rows, 256).reshape(rows, -1, block)
    x[0, 1] = 0
    scales = np.maximum(np.abs(x).max(-1, keepdims=True) / np.float32(127), np.float32(1e-30))
    rounded = (np.rint(x / scales) * scales).reshape(rows, -1)
    model, _, wanted = mat_mul_n_bits(rounded, columns, 4, block, zeros, level=4)
    assert_close(run(model, [x.reshape(rows, -1)], *target), wanted)


def test_rounded_rows_keep_a_nan_to_its_own_row():
    x = normal(3, 64)
    x[1, 40] = np.nan
    (y,) = run(*mat_mul_n_bits(x, 32, 4, 32, level=4)[:2])
    assert np.isnan(y[1]).all() and np.isfinite(y[::2]).all()


def test_halves():
    check(*mat_mul_n_bits(normal(3, 64).astype(np.float16), 20, 4, 16), rtol=1e-3)


def test_codes_that_are_inputs():
    check(*mat_mul_n_bits(normal(3, 64), 20, 4, 16, constants=()))


def test_no_weight_is_stored_as_a_float(tmp_path):
    model, _, _ = mat_mul_n_bits(normal(1, 1024), 1024, 4, 32)
    cli("export", save(model, tmp_path), "--emit", "obj", "-o", tmp_path / "model.o")
    assert (tmp_path / "model.o").stat().st_size < 1024 * 1024


@pytest.mark.parametrize("byte", [np.uint8, np.int8])
@pytest.mark.parametrize("zero", ["", ", zero"])
@pytest.mark.parametrize("shape", [(), (35,)])
def test_dequantised_weights(byte, zero, shape, tmp_path):
    weights = {"w": random_bytes(byte, 48, 35), "scale": np.abs(normal(*shape)) / 256}
    weights["zero"] = random_bytes(byte, *shape)
    inputs = {"x": normal(2, 7, 48)}
    model = graph(f"b = DequantizeLinear(w, scale{zero}) y = MatMul(x, b)", inputs, "y", **weights)
    assert "BlockMatMul" in cli("ir", save(model, tmp_path), "--after", "onnx-fuse")
    floats = (weights["w"].astype(float) - (weights["zero"] if zero else 0)) * weights["scale"]
    check(model, [inputs["x"]], [(inputs["x"] @ floats).astype(np.float32)])
