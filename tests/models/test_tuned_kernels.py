"""What only -O3 does: tiles, layouts, fusion, vectors and threads, against plain answers."""

import numpy as np
import pytest
from stairwell import (
    assert_close,
    check,
    cli,
    floats,
    graph,
    ints,
    normal,
    onnx_runtime,
    parse,
    refusal,
    run,
    save,
)

TARGETS = [("--threads", 1), ("--threads", 3), ("--threads", 2, "--cpu", "haswell")]
on_each_target = pytest.mark.parametrize("target", TARGETS, ids=["one", "three", "avx2"])
with_each_kind_of_size = pytest.mark.parametrize("dynamic", [False, True])


def agree(body, inputs, outputs, *options, dynamic=False, atol=2e-5, **weights):
    model = graph(body, inputs, outputs, dynamic, **weights)
    values = list(inputs.values())
    assert_close(run(model, values, "-O3", *options), onnx_runtime(model, values), atol=atol)
    return model


def stage(model, name, folder):
    return cli("ir", save(model, folder), "--after", name)


@on_each_target
def test_products_with_every_tail(target):
    sizes = [(1, 15, 17), (15, 17, 67), (17, 67, 1), (67, 1, 15), (67, 130, 131)]
    agree(
        "\n".join(f"y{n} = MatMul(a{n}, b{n})" for n in range(len(sizes))),
        {f"a{n}": normal(rows, depth) for n, (rows, depth, _) in enumerate(sizes)},
        [f"y{n}" for n in range(len(sizes))],
        *target,
        **{f"b{n}": normal(depth, columns) for n, (_, depth, columns) in enumerate(sizes)},
    )


@pytest.mark.parametrize("op", ["Sum", "Mean", "Max"])
def test_large_array_is_reduced_in_bands(op):
    x = normal(2, 1260, 1031)
    x[1, 1259, 5] = np.nan
    model = graph(f"y = Reduce{op}<keepdims = 0>(x, axes)", {"x": x}, "y", axes=ints(1))
    expected = getattr(np, op.lower())(x.astype(float), axis=1).astype(np.float32)
    assert_close(run(model, [x], "--cpu", "haswell"), [expected], atol=1e-4)


@with_each_kind_of_size
def test_products_of_run_time_operands(dynamic):
    agree(
        "y = MatMul(a, b)  z = MatMul(v, b)  w = MatMul(a, v)",
        {"a": normal(2, 1, 19, 7), "b": normal(3, 7, 67), "v": normal(7)},
        "yzw",
        dynamic=dynamic,
    )


@pytest.mark.parametrize("dtype", [np.float64, np.int32, np.int64])
def test_products_of_other_types(dtype):
    left, right = (10 * normal(9, 21)).astype(dtype), (10 * normal(21, 35)).astype(dtype)
    assert_close(run(graph("y = MatMul(a, b)", {"a": left}, "y", b=right), [left]), [left @ right])


@on_each_target
def test_weights_beyond_the_cache_and_rows_in_blocks(target):
    agree(
        "y = MatMul(a, b)",
        {"a": normal(1201, 1100)},
        "y",
        *target,
        dynamic=target == TARGETS[1],
        b=normal(1100, 150) / 32,
    )


@on_each_target
@with_each_kind_of_size
def test_convolutions_with_epilogues(target, dynamic):
    agree(
        """
        a = Conv<pads=[3,3,3,3], strides=[2,2]>(x, first, bias)
        b = Relu(a)
        c = MaxPool<kernel_shape=[3,3], pads=[1,1,1,1], strides=[2,2], ceil_mode=1>(b)
        d = Conv<group=17, pads=[2,0,1,2], dilations=[2,1]>(c, depthwise)
        e = Conv<group=17, pads=[1,1,1,1]>(d, doubling)
        f = Conv<group=2>(e, grouped)
        g = AveragePool<kernel_shape=[2,3], pads=[1,1,0,1]>(f)
        h = Add(g, f)
        y = Concat<axis=1>(h, e)
        z = GlobalAveragePool(y)
        """,
        {"x": normal(2, 3, 37, 31)},
        "yz",
        *target,
        dynamic=dynamic,
        first=normal(17, 3, 7, 7) / 12,
        bias=normal(17),
        depthwise=normal(17, 1, 3, 3) / 3,
        doubling=normal(34, 1, 3, 3) / 3,
        grouped=normal(134, 17, 1, 1) / 4,
    )


@pytest.mark.parametrize("shape", [(2, 5, 19), (1, 5, 6, 7, 8)])
def test_convolutions_of_one_and_three_dimensions(shape):
    weights = normal(15, 5, *[2] * (len(shape) - 2))
    agree('y = Conv<auto_pad="SAME_LOWER">(x, w)', {"x": normal(*shape)}, "y", w=weights)
    agree("y = Conv(x, w)", {"x": normal(*shape), "w": weights}, "y")


@pytest.mark.parametrize(
    ("height", "width", "channels", "tile", "target"),
    [(23, 18, 67, 4, TARGETS[1]), (16, 16, 64, 4, TARGETS[2]), (6, 6, 256, 2, TARGETS[0])],
)
def test_winograd(height, width, channels, tile, target, tmp_path):
    model = agree(
        "a = Conv<pads=[1,1,1,1]>(x, w) b = Add(a, x) c = Relu(b) y = Conv<pads=[0,1,2,0]>(c, w)",
        {"x": normal(1, channels, height, width)},
        "y",
        *target,
        atol=1e-4,
        w=normal(channels, channels, 3, 3) / np.float32(3 * channels**0.5),
    )
    assert f"tile = {tile}" in stage(model, "onnx-pack-weights", tmp_path)


def test_winograd_on_an_image_of_any_size(tmp_path):
    model = parse(
        "(float[N,64,H,W] x) => (float[N,64,H,W] y) { y = Conv<pads=[1,1,1,1]>(x, w) }",
        w=normal(64, 64, 3, 3) / 24,
    )
    assert "WinogradInput" in stage(model, "onnx-pack-weights", tmp_path)
    for image in normal(2, 64, 9, 14), normal(1, 64, 1, 1):
        assert_close(run(model, [image]), onnx_runtime(model, [image]), atol=1e-4)


@on_each_target
@with_each_kind_of_size
def test_attention(target, dynamic):
    agree(
        """
        q = Transpose<perm=[0,2,1,3]>(x)
        k = Transpose<perm=[0,2,3,1]>(x)
        scores = MatMul(q, k)
        masked = Where(mask, scores, lowest)
        weights = Softmax(masked)
        mixed = MatMul(weights, q)
        back = Transpose<perm=[0,2,1,3]>(mixed)
        added = Add(back, x)
        y = LayerNormalization(added, scale)
        """,
        {"x": normal(2, 67, 3, 20), "mask": normal(2, 1, 1, 67) > -1},
        "y",
        *target,
        dynamic=dynamic,
        lowest=np.float32(-1e9),
        scale=normal(20),
    )


@with_each_kind_of_size
def test_reductions_along_any_axes(dynamic):
    cases = [("Sum", [0]), ("Max", [1]), ("Min", [2]), ("Mean", [0, 2]), ("Sum", [0, 1, 2])]
    agree(
        "\n".join(
            f"y{n} = Reduce{op}<keepdims={n % 2}>(x, a{n})" for n, (op, _) in enumerate(cases)
        )
        + "\nz = Softmax<axis=1>(x)",
        {"x": normal(17, 67, 131) / 16},
        [f"y{n}" for n in range(len(cases))] + ["z"],
        dynamic=dynamic,
        atol=1e-4,
        **{f"a{n}": ints(*axes) for n, (_, axes) in enumerate(cases)},
    )


def test_sums_down_the_columns_of_a_large_array():
    agree("y = ReduceSum(x, first)", {"x": normal(1100, 2100) / 32}, "y", first=ints(0))


def test_nan_in_any_lane_reaches_the_maximum():
    rows = np.where(np.eye(83, dtype=bool), np.float32("nan"), normal(83, 83))
    model = graph("y = ReduceMax(x, last)  z = ReduceMin(x, last)", {"x": rows}, "yz", last=ints(1))
    assert all(np.isnan(output).all() for output in run(model, [rows]))


@with_each_kind_of_size
def test_movements_fold_into_indices(dynamic):
    agree(
        """
        a = Slice(x, starts, ends, axes, steps)
        b = Tanh(a)
        c = Pad(b, pads, filling)
        d = Transpose<perm=[2,0,1]>(c)
        e = Greater(d, filling)
        y = Not(e)
        z = Mul(d, d)
        w = Slice(x, starts, far, axes, skips)
        """,
        {"x": normal(5, 40, 75)},
        "yzw",
        dynamic=dynamic,
        starts=ints(-2, 3),
        ends=ints(0, 99),
        axes=ints(1, 2),
        steps=ints(-3, 1),
        far=ints(99, 99),
        skips=ints(1, 3),
        pads=ints(0, 2, 19, 1, -1, 3),
        filling=np.float32(0.25),
    )


@on_each_target
@pytest.mark.parametrize("dtype", [np.float32, np.int64])
def test_transposes_in_register_tiles(target, dtype):
    x = (1000 * normal(3, 37, 64)).astype(dtype)
    model = graph("y = Transpose<perm=[0,2,1]>(x)  z = Transpose<perm=[2,0,1]>(x)", {"x": x}, "yz")
    assert_close(run(model, [x], *target), [x.transpose(0, 2, 1), x.transpose(2, 0, 1)], 0, 0)


def test_resizing_keeps_the_channels_last(tmp_path):
    model = agree(
        'a = Conv(x, w)  b = Resize<mode="linear">(a, "", scales)  y = Conv(b, w)',
        {"x": normal(1, 20, 9, 7)},
        "y",
        w=normal(20, 20, 1, 1) / 4,
        scales=floats(1, 1, 2, 1.5),
    )
    assert stage(model, "cse#2", tmp_path).count("{perm = [0, ") == 2


def test_an_image_smaller_than_the_window_is_refused():
    image = "(float[1,2,H,W] x) => (float[1,3,?,?] y) { y = Conv(x, w) }"
    message = refusal(parse(image, w=normal(3, 2, 5, 5)), [normal(1, 2, 4, 4)])
    assert "node 'Conv_0': the window is larger than the padded input" in message


def test_a_size_of_one_broadcasts_in_vector_code():
    model = parse("(float[?,?] a, float[?,?] b) => (float[?,?] y) { y = Sub(a, b) }")
    for left, right in (normal(5, 1), normal(1, 37)), (normal(5, 37), normal(5, 1)):
        assert_close(run(model, [left, right]), [left - right])


@pytest.mark.parametrize("cpu", [(), ("--cpu", "haswell")], ids=["here", "avx2"])
def test_polynomials_keep_their_stated_error(cpu):
    from math import erf

    sizes = np.geomspace(1e-44, 3e38, 20_000).astype(np.float32)
    special = floats(0, np.inf, np.nan, np.pi, np.pi / 2, 88.7, 88.8)
    x = np.concatenate([special, np.linspace(0, 90, 200_000, dtype=np.float32), sizes])
    x = np.concatenate([x, -x])
    functions = {"Exp": np.exp, "Log": np.log, "Tanh": np.tanh, "Sin": np.sin, "Cos": np.cos}
    functions |= {"Erf": np.vectorize(erf), "Sinh": np.sinh, "Cosh": np.cosh}
    model = graph("\n".join(f"y{op} = {op}(x)" for op in functions), {"x": x}, [])
    for op in functions:
        model.graph.output.add().name = f"y{op}"
    with np.errstate(all="ignore"):
        exact = [f(x.astype(np.float64)).astype(np.float32) for f in functions.values()]
    assert_close(run(model, [x], *cpu), exact, rtol=1e-6, atol=1.2e-38)


@pytest.mark.parametrize("shape", [(2, 21, 35), (1, 64, 16)])
def test_computed_values_are_transposed_in_registers(shape, tmp_path):
    inputs = {"x": normal(*shape), "scale": normal(shape[1], 1), "bias": normal(shape[2])}
    body = "a = Mul(x, scale) b = Add(a, bias) c = Sigmoid(b) y = Transpose<perm = [0, 2, 1]>(c)"
    model = graph(body, inputs, "y")
    assert "algorithm = transpose" in cli(
        "ir", save(model, tmp_path), "--after", "choose-schedules"
    )
    check(model, list(inputs.values()), None, "--threads", 2)
