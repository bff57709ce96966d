"""Integers of 4 bits and floats of 8, against ml_dtypes."""

import ml_dtypes
import numpy as np
import onnx
import pytest
from stairwell import (
    assert_close,
    check,
    cli,
    graph,
    ints,
    normal,
    one_node,
    onnx_runtime,
    refusal,
    run,
)

FLOATS = [
    getattr(ml_dtypes, f"float8_{form}") for form in ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz")
]
NIBBLES = [ml_dtypes.int4, ml_dtypes.uint4]


def number_of(dtype):
    return onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def every_value(dtype):
    return np.arange(16 if dtype in NIBBLES else 256, dtype=np.uint8).view(dtype)


def nibbles(dtype, *shape):
    return np.random.default_rng(shape).choice(every_value(dtype), shape)


def check_cast(x, wanted, **attributes):
    """At run time, and folded."""
    for constants in (), (0,):
        model, given = one_node(
            "Cast", [x], 21, constants=constants, to=number_of(wanted.dtype), **attributes
        )
        check(model, given, [wanted], rtol=0, atol=0)


@pytest.mark.parametrize("dtype", FLOATS + NIBBLES)
def test_every_value_is_read(dtype):
    check_cast(every_value(dtype), every_value(dtype).astype(np.float32))


@pytest.mark.parametrize("saturate", [0, 1])
@pytest.mark.parametrize("dtype", FLOATS)
def test_rounding_at_and_beside_every_tie(dtype, saturate):
    values = np.unique(np.nan_to_num(every_value(dtype).astype(np.float32), posinf=0, neginf=0))
    values = np.r_[2 * values[0] - values[1], values, 2 * values[-1] - values[-2]]
    ties = (values[1:] + values[:-1]) / 2
    x = np.r_[values, ties, np.nextafter(ties, np.float32(0)), np.nextafter(ties, ties * 2)]
    x = np.r_[x, np.nan, np.inf, -np.inf, 3e38, 1e-40].astype(np.float32)
    largest = float(ml_dtypes.finfo(dtype).max) if saturate else np.inf
    check_cast(x, np.clip(x, -largest, largest).astype(dtype), saturate=saturate)


@pytest.mark.parametrize("dtype", [FLOATS[1], *NIBBLES])
def test_movements_keep_the_bits(dtype):
    x = every_value(dtype)[1:16].reshape(3, 5)
    model, given = one_node("Transpose", [x], 21)
    model.graph.node[0].output[0] = "t"
    model.graph.node.append(onnx.helper.make_node("Pad", ["t", "pads"], ["y0"]))
    model.graph.initializer.append(onnx.numpy_helper.from_array(ints(1, 0, 0, 2), "pads"))
    check(model, given, [np.pad(x.T.astype(np.float32), [(1, 0), (0, 2)]).astype(dtype)])


def test_arithmetic_is_refused():
    x = every_value(FLOATS[0])
    assert "does not take elements of type 'f8E4M3FN'" in refusal(*one_node("Max", [x, x], 21))


@pytest.mark.parametrize(
    "dtype, wide, too_large",
    [(FLOATS[0], np.float32, 500), (FLOATS[3], np.float32, 1e5), (NIBBLES[0], np.int8, 8)],
)
def test_an_input_may_be_given_in_a_type_of_numpy(dtype, wide, too_large):
    x = every_value(dtype)
    model, _ = one_node("Identity", [x], 21)
    assert_close(run(model, [x.astype(wide)]), [x], 0, 0)
    assert "cannot hold" in refusal(model, [np.full(x.shape, too_large, wide)])


@pytest.mark.parametrize("external", [False, True])
@pytest.mark.parametrize(
    "dtype, depth, real",
    [(NIBBLES[0], 96, np.float32), (NIBBLES[1], 75, np.float32), (NIBBLES[0], 64, np.float16)],
)
def test_blocks_of_weights_stay_small(dtype, depth, real, external, tmp_path):
    blocks = -(-depth // 32)
    weights = {"w": nibbles(dtype, depth, 35), "zero": nibbles(dtype, blocks, 35)}
    weights["scale"] = (normal(blocks, 35) / 64).astype(real)
    x = normal(7, depth).astype(real)
    body = "b = DequantizeLinear<axis = 0, block_size = 32>(w, scale, zero) y = MatMul(x, b)"
    model = graph(body, {"x": x}, "y", opset=21, **weights)
    path = tmp_path / "model.onnx"
    onnx.save(model, path, save_as_external_data=external, size_threshold=0)
    fused = cli("ir", path, "--after", "onnx-fuse")
    assert "BlockMatMul" in fused and "i4>" not in fused
    zero, scale = (
        np.repeat(weights[name].astype(float), 32, 0)[:depth] for name in ("zero", "scale")
    )
    wanted = x @ ((weights["w"].astype(float) - zero) * scale)
    tolerance = 1e-5 if real == np.float32 else 2e-3
    check(path, [x], [wanted.astype(real)], rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("gather_axis, quantize_axis", [(0, 1), (1, 0), (0, 0)])
@pytest.mark.parametrize("dtype", NIBBLES)
def test_gathering_blocks(dtype, gather_axis, quantize_axis):
    shape = [40, 40]
    shape[quantize_axis] = 3
    inputs = [
        nibbles(dtype, 40, 40),
        ints(39, -2, 0, 17).reshape(2, 2),
        normal(*shape),
        nibbles(dtype, *shape),
    ]
    axes = {"gather_axis": gather_axis, "quantize_axis": quantize_axis, "block_size": 16}
    model, given = one_node("GatherBlockQuantized", inputs, 21, constants=(0, 2, 3), **axes)
    model.graph.node[0].domain = "com.microsoft"
    model.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))
    check(model, given, onnx_runtime(model, given))
