"""Integer kernels, against exact sums: words of bytes with VNNI, and of halves without."""

import numpy as np
import pytest
from stairwell import (
    TARGETS,
    assert_close,
    cli,
    graph,
    normal,
    one_node,
    onnx_reference,
    random_bytes,
    run,
    save,
)

on_each_target = pytest.mark.parametrize("target", TARGETS, ids=["host", "avx2", "sse2"])
BYTES = [np.uint8, np.int8]


def extremes(dtype, *shape):
    """Only the ends of the range, whose sums of pairs do not fit in 16 bits."""
    limits = np.iinfo(dtype)
    return np.where(random_bytes(np.uint8, *shape) < 64, limits.min, limits.max).astype(dtype)


def convolutions(left, right, values):
    inputs = {"x": values(left, 2, 24, 7, 6), "odd": values(left, 1, 3, 9)}
    inputs["zero"] = values(left, 1)
    weights = {
        "dense": values(right, 35, 24, 3, 3),
        "point": values(right, 17, 24, 1, 1),
        "fours": values(right, 6, 8, 2, 2),
        "twos": values(right, 8, 6, 1, 3),
        "threes": values(right, 16, 3, 3, 1),
        "depthwise": values(right, 24, 1, 3, 3),
        "line": values(right, 5, 3, 4),
        "offset": np.array(3, right),
    }
    body = """a = ConvInteger<pads = [1, 0, 1, 2], strides = [2, 1]>(x, dense, zero)
              b = ConvInteger(x, point)
              c = ConvInteger<group = 3, pads = [1, 1, 0, 0]>(x, fours, zero)
              d = ConvInteger<group = 4, dilations = [1, 2]>(x, twos, zero, offset)
              e = ConvInteger<group = 8, pads = [1, 0, 1, 0]>(x, threes, zero)
              f = ConvInteger<group = 24, pads = [1, 1, 1, 1]>(x, depthwise, zero, offset)
              g = ConvInteger<pads = [2, 1]>(odd, line, zero)"""
    return body, inputs, weights


@on_each_target
@pytest.mark.parametrize("left", BYTES)
@pytest.mark.parametrize("right", BYTES)
@pytest.mark.parametrize("values", [random_bytes, extremes])
def test_convolutions_are_exact(target, left, right, values):
    body, inputs, weights = convolutions(left, right, values)
    model = graph(body, inputs, "abcdefg", dynamic=values is extremes, **weights)
    given = list(inputs.values())
    assert_close(run(model, given, *target), onnx_reference(model, given))


def test_words_of_bytes_are_right_on_any_cpu(tmp_path):
    body, inputs, weights = convolutions(np.int8, np.int8, random_bytes)
    model, packed = graph(body, inputs, "abcdefg", **weights), tmp_path / "packed.mlir"
    options = "--cpu", "znver4", "--after", "onnx-pack-weights", "--emit", "mlir", "-o", packed
    cli("export", save(model, tmp_path), *options)
    assert packed.read_text().count('kernel.dot "u8x4_i8x4"') == 4
    assert packed.read_text().count('kernel.dot "i16x2"') == 1
    given = list(inputs.values())
    assert_close(run(packed, given, "--cpu", "haswell"), onnx_reference(model, given))


@pytest.mark.parametrize("left", [np.uint8, np.int8])
@pytest.mark.parametrize("right", [np.uint8, np.int8])
def test_products_of_bytes(left, right, tmp_path):
    inputs = {"a": random_bytes(left, 2, 7, 67), "rows": random_bytes(left, 2, 7, 1)}
    inputs |= {"c": random_bytes(left, 19, 1), "zero": random_bytes(left, 1)}
    weights = {"b": random_bytes(right, 67, 35), "columns": random_bytes(right, 35)}
    weights |= {"d": random_bytes(right, 1, 3)}
    body = """x = MatMulInteger(a, b)  y = MatMulInteger(a, b, rows, columns)
              z = MatMulInteger(c, d, zero)"""
    a, rows, c, zero, b, columns, d = (x.astype(np.int32) for x in (inputs | weights).values())
    expected = [a @ b, (a - rows) @ (b - columns), (c - zero) @ d]
    model = graph(body, inputs, "xyz", **weights)
    assert_close(run(model, list(inputs.values())), expected)

    # Packed for a CPU that has the instruction, and finished for one that has not.
    packed = tmp_path / "packed.mlir"
    options = "--cpu", "znver4", "--after", "onnx-pack-weights", "--emit", "mlir", "-o", packed
    cli("export", save(model, tmp_path), *options)
    assert packed.read_text().count('kernel.dot "u8x4_i8x4"') == 3
    assert_close(run(packed, list(inputs.values()), "--cpu", "haswell"), expected)


@on_each_target
def test_products_of_extremes_do_not_saturate(target):
    a, b = extremes(np.uint8, 9, 131), extremes(np.int8, 131, 21)
    model = graph("y = MatMulInteger(a, b)", {"a": a}, "y", b=b)
    assert_close(run(model, [a], *target), [a.astype(np.int32) @ b.astype(np.int32)])


@on_each_target
@pytest.mark.parametrize("byte", BYTES)
def test_qdq_layers_work_on_bytes(target, byte, tmp_path):
    """Scales are powers of two, so floats make no rounding error and all results are equal."""

    def scales(count):
        return 2.0 ** -(6 + np.arange(count, dtype=np.float32) % 3)

    inputs = {"x": random_bytes(byte, 2, 8, 6, 6), "m": random_bytes(byte, 5, 12)}
    weights = {
        "s": np.float32(0.25),
        "t": np.float32(2),
        "zero": np.array(9, byte),
        "w": random_bytes(np.int8, 8, 8, 3, 3),
        "ws": scales(8),
        "bias": np.round(8 * normal(8)),
        "v": random_bytes(np.int8, 7, 12),
        "vs": scales(7),
        "c": np.round(8 * normal(7)),
        "trained": normal(12, 7),
        "signed": np.zeros(7, np.int8),
    }
    body = """xf = DequantizeLinear(x, s, zero)  wf = DequantizeLinear<axis = 0>(w, ws)
              sums = Conv<pads = [1, 1, 1, 1]>(xf, wf, bias)  both = Add(sums, xf)
              q = QuantizeLinear(both, t, zero)  qf = DequantizeLinear(q, t, zero)
              a = MaxPool<kernel_shape = [3, 3], pads = [1, 1, 1, 1], strides = [2, 2]>(qf)
              mf = DequantizeLinear(m, s, zero)  vf = DequantizeLinear<axis = 0>(v, vs)
              b = Gemm<transB = 1, alpha = 0.5, beta = 2.0>(mf, vf, c)
              uq = QuantizeLinear(trained, vs, signed)  uf = DequantizeLinear(uq, vs, signed)
              d = MatMul(mf, uf)"""
    model = graph(body, inputs, "qabd", **weights)
    given = list(inputs.values())
    assert_close(run(model, given, *target), onnx_reference(model, given), rtol=0, atol=0)
    text = cli("ir", save(model, tmp_path), "--after", "onnx-keep-integers")
    assert (text.count("onnx.ConvInteger"), text.count("onnx.MatMulInteger")) == (1, 2)


def test_scales_along_the_depth_stay_in_floats():
    x, w = random_bytes(np.uint8, 3, 4), random_bytes(np.int8, 4, 4)
    body = """xf = DequantizeLinear(x, s)  wf = DequantizeLinear<axis = 0>(w, rows)
              y = MatMul(xf, wf)"""
    rows = np.array([1, 2, 4, 8], np.float32)
    model = graph(body, {"x": x}, "y", s=np.float32(1), w=w, rows=rows)
    assert_close(run(model, [x]), [x.astype(np.float32) @ (w * rows[:, None])])


@pytest.mark.parametrize("level", ["-O0", "-O3"])
@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.uint16, np.int16])
def test_quantising_rounds_to_even_and_saturates(level, dtype):
    limits, zero = np.iinfo(dtype), 3
    edges = np.array([limits.min, 0, limits.max])[:, None] + np.arange(-6, 6, 0.25)
    x = np.append(edges, [1e30, -1e30, np.inf, -np.inf, 2**23, 2**24 + 2]).astype(np.float32)
    expected = np.clip(np.rint(x.astype(float)) + zero, limits.min, limits.max).astype(dtype)
    model, given = one_node("QuantizeLinear", [x, np.float32(1), np.array(zero, dtype)], 21)
    assert_close(run(model, given, level), [expected])


@pytest.mark.parametrize("values", [random_bytes, extremes])
@pytest.mark.parametrize("left, right", [BYTES, BYTES[::-1]])
def test_winograd_in_integers_is_exact(left, right, values, tmp_path):
    inputs = {"x": values(left, 2, 50, 9, 12), "zero": values(left, 1)}
    weights = {"w": values(right, 49, 50, 3, 3), "offset": np.array(3, right)}
    body = "a = ConvInteger<pads = [1, 0, 2, 1]>(x, w, zero, offset) b = ConvInteger(x, w)"
    model = graph(body, inputs, "ab", dynamic=False, **weights)
    if values is extremes:
        model.graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    options, given = ("--cpu", "haswell", "--threads", 2), list(inputs.values())
    assert (
        cli("ir", save(model, tmp_path), "--after", "onnx-fuse", *options).count('"WinogradInput')
        == 2
    )
    assert_close(run(model, given, *options), onnx_reference(model, given))


@pytest.mark.parametrize("last, microkernel", [(64, "u8x4_i8x4_modest"), (65, "i16x2")])
@pytest.mark.parametrize("sign", [1, -1])
def test_bytes_are_paired_only_where_no_sum_can_saturate(last, microkernel, sign, tmp_path):
    a, b = np.full((9, 132), 255, np.uint8), np.full((132, 21), sign * 64, np.int8)
    b[-1, -1] = sign * last
    model = graph("y = MatMulInteger(a, b)", {"a": a}, "y", b=b)
    assert f'"{microkernel}"' in cli(
        "ir", save(model, tmp_path), "--after", "onnx-fuse", "--cpu", "haswell"
    )
    assert_close(run(model, [a], "--cpu", "haswell"), [a.astype(np.int32) @ b.astype(np.int32)])
