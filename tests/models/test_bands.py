"""Pools below the bound of whole tensors: order, bands, parts in place and the budget."""

import ctypes
import json
import re

import jax.numpy as jnp
import numpy as np
import pytest
import random_bands
from jax_programs import only_converter, text_of, xla
from outside_tools import attempt
from stairwell import (
    CHECKOUT,
    Refused,
    assert_close,
    check,
    cli,
    default_passes,
    ints,
    normal,
    onnx_runtime,
    parse,
    random_bytes,
    refusal,
    run,
    save,
)

IMAGE = normal(1, 8, 96, 40)


def bottleneck(batch="1"):
    """The tensors inside are twelve times the size of those around them."""
    return parse(
        f"""(float[{batch},8,96,40] x) => (float[{batch},8,96,40] y) {{
          [widen] a = Conv(x, wide)  b = Relu(a)
          [spread] c = Conv<pads = [1, 1, 1, 1], group = 96>(b, spatial)  d = Relu(c)
          [narrow] e = Conv(d, thin)  y = Add(e, x) }}""",
        wide=normal(96, 8, 1, 1) / 3,
        spatial=normal(96, 1, 3, 3) / 3,
        thin=normal(8, 96, 1, 1) / 9,
    )


def plan_of(file, *options):
    return json.loads(cli("memory", file, "--json", "--threads", 1, *options))


def without(*passes):
    return "--pipeline=" + ",".join(name for name in default_passes("-O3") if name not in passes)


@pytest.mark.parametrize("seed", range(20))
def test_random_networks_agree_under_any_budget(seed):
    random_bands.check_seed(seed)


def test_the_default_is_far_below_whole_tensors(tmp_path):
    file = save(bottleneck(), tmp_path)
    plan, whole = plan_of(file), plan_of(file, without("band-kernels"))
    assert whole["pool_bytes"] >= 2 * 96 * 96 * 40 * 4
    assert plan["pool_bytes"] < whole["pool_bytes"] / 2
    assert plan["chains"] and not plan["not_pooled"] and plan["stack_bytes"] < 4096
    check(bottleneck(), [IMAGE])


@pytest.mark.parametrize("side", [1, 3], ids=["words", "winograd"])
def test_layers_of_bytes_run_in_bands(side, tmp_path):
    model = parse(
        f"""(uint8[1,48,97,24] x) => (int32[1,48,97,24] y) {{
          a = ConvInteger<pads = {[side // 2] * 4}>(x, wide)  b = BitwiseAnd(a, mask)
          c = Cast<to = 2>(b)  y = ConvInteger<pads = {[side // 2] * 4}>(c, thin) }}""",
        18,
        wide=random_bytes(np.uint8, 96, 48, side, side),
        thin=random_bytes(np.uint8, 48, 96, side, side),
        mask=np.array(255, np.int32),
    )
    file, image = save(model, tmp_path), random_bytes(np.uint8, 1, 48, 97, 24)
    budget = plan_of(file, "--cpu", "haswell", without("band-kernels"))["pool_bytes"] // 3
    actual = run(file, [image], "--cpu", "haswell", "--memory-budget", budget)
    assert_close(actual, onnx_runtime(model, [image]))


@pytest.mark.parametrize(
    ("text", "size"), [("300000", 300_000), ("0.4MB", 400_000), ("256 KiB", 262_144)]
)
def test_a_budget_is_kept_in_runs_and_exports(text, size, tmp_path):
    file = save(bottleneck(), tmp_path)
    assert size / 3 < plan_of(file, "--memory-budget", text)["pool_bytes"] <= size
    expected = onnx_runtime(bottleneck(), [IMAGE])
    assert_close(run(file, [IMAGE], "--memory-budget", text, "--threads", 2), expected)

    cli("export", file, "--memory-budget", text, "--emit", "shared", "-o", tmp_path / "m.so")
    header = (tmp_path / "m.h").read_text()
    workspace = np.empty(int(re.findall(r"WORKSPACE_BYTES (\d+)", header)[0]), np.uint8)
    assert workspace.size <= size + 64 and "It allocates nothing" in header
    arrays = IMAGE, np.empty_like(IMAGE), workspace
    entry = ctypes.CDLL(str(tmp_path / "m.so")).run_main_graph_into
    assert entry(*(ctypes.c_void_p(array.ctypes.data) for array in arrays)) == 0
    assert_close([arrays[1]], expected)


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_a_budget_that_nothing_fits_names_the_smallest_plan_and_its_tensors(level, tmp_path):
    file = save(bottleneck(), tmp_path)
    with pytest.raises(Refused, match="no plan fits the memory budget of 1,000 bytes") as refused:
        plan_of(file, level, "--memory-budget", "1kB")
    assert re.search(r"held there by '.*' \(memref<", str(refused.value))
    smallest = int(
        re.findall(r"smallest found has ([\d,]+)", str(refused.value))[0].replace(",", "")
    )
    assert plan_of(file, level, "--memory-budget", smallest)["pool_bytes"] == smallest


def winograd_layers():
    layers = " ".join(f"h{n + 1} = Conv<pads = [1, 1, 1, 1]>(h{n}, w{n})" for n in range(4))
    weights = {f"w{n}": normal(64, 64, 3, 3, seed=n) / 24 for n in range(4)}
    return parse(f"(float[1,64,48,48] h0) => (float[1,64,48,48] h4) {{ {layers} }}", **weights)


def test_winograd_takes_smaller_tiles_only_for_a_budget_that_needs_them(tmp_path):
    model = winograd_layers()
    file, image = save(model, tmp_path), normal(1, 64, 48, 48)
    least = min(advice["budget"] for advice in plan_of(file, "--cpu", "haswell")["advice"])
    for budget, tile in (least, "4"), (least * 3 // 4, "2"):
        options = "--cpu", "haswell", "--threads", 1, "--memory-budget", budget
        text = cli("ir", file, "--after", "choose-schedules", *options)
        assert set(re.findall(r"winograd, tile = \[(\d)", text)) == {tile}
        assert_close(run(file, [image], *options), onnx_runtime(model, [image]), atol=1e-4)


def test_the_frontier_goes_on_with_smaller_tiles(tmp_path):
    file = save(winograd_layers(), tmp_path)
    options = "--cpu", "haswell"
    least = min(advice["budget"] for advice in plan_of(file, *options)["advice"])
    last = plan_of(file, "--frontier", *options)["points"][-1]
    assert last["pool_bytes"] < least * 3 // 4
    chosen = plan_of(file, "--memory-budget", last["budget"], *options)
    assert chosen["pool_bytes"] == last["pool_bytes"]


def test_the_tiles_that_are_only_tried_give_no_reasons(tmp_path):
    file = save(winograd_layers(), tmp_path)
    said = json.loads(cli("why", file, "--json", "--cpu", "haswell", "--memory-budget", "10MB"))
    usual = json.loads(cli("why", file, "--json", "--cpu", "haswell"))

    def of_schedules(answer):
        return [remark for remark in answer["remarks"] if remark["pass"] == "choose-schedules"]

    assert of_schedules(said) == of_schedules(usual) != []


@pytest.mark.parametrize("threads", [1, 2])
def test_bands_pass_through_a_concat_and_a_transposed_convolution(threads, tmp_path):
    model = parse(
        """(float[1,8,128,24] x) => (float[1,8,128,24] y) {
          skip = Conv(x, first)  low = MaxPool<kernel_shape = [2, 2], strides = [2, 2]>(skip)
          up = ConvTranspose<strides = [2, 2]>(low, spread, bias)
          both = Concat<axis = 1>(up, skip)  y = Conv<pads = [1, 1, 1, 1]>(both, last) }""",
        first=normal(32, 8, 1, 1) / 3,
        spread=normal(32, 16, 2, 2) / 6,
        bias=normal(16),
        last=normal(8, 48, 3, 3) / 20,
    )
    file, image, joined = save(model, tmp_path), normal(1, 8, 128, 24), 48 * 128 * 24 * 4
    actual = run(file, [image], "--threads", threads, "--memory-budget", joined // 3)
    assert_close(actual, onnx_runtime(model, [image]), atol=1e-4)


def test_a_concat_gives_up_its_buffer_only_for_a_budget_that_needs_it(tmp_path):
    """Its first part waits through a softmax over the rows, which no band can pass."""
    model = parse(
        """(float[256,8] x) => (float[256,8] y) {
          skip = MatMul(x, thin)  a = MatMul(skip, up)  b = Softmax<axis = 0>(a)
          c = MatMul(b, down)  d = MatMul(c, wide)  both = Concat<axis = 1>(d, skip)
          y = MatMul(both, last) }""",
        thin=normal(8, 16),
        up=normal(16, 16) / 4,
        down=normal(16, 8),
        wide=normal(8, 112),
        last=normal(128, 8),
    )
    file, tokens, joined = save(model, tmp_path), normal(256, 8), 256 * 128 * 4
    assert "in_place [0, 1]" in cli("ir", file, "--after", "band-kernels")
    actual = run(file, [tokens], "--memory-budget", joined // 2)
    assert_close(actual, onnx_runtime(model, [tokens]), atol=1e-4)


@pytest.mark.parametrize("text", ["", "-1", "1.5", "2M", "1,5MB", "lots", "1e999MB"])
def test_a_size_that_is_not_clear_is_refused(text):
    result = attempt(
        "memory", CHECKOUT / "resources/samples/digits/digits.onnx", "--memory-budget", text
    )
    assert result.returncode == 2 and "--memory-budget" in result.stderr


def test_inputs_that_would_exceed_the_budget_are_refused_when_they_come():
    model, images = bottleneck("N"), normal(9, 8, 96, 40)
    options = "--memory-budget", "300kB"
    assert_close(run(model, [IMAGE], *options), onnx_runtime(model, [IMAGE]))
    assert "over the memory budget of 300,000 bytes" in refusal(model, [images], *options)


def test_each_point_of_the_frontier_and_each_advice_can_be_compiled(tmp_path):
    file = save(bottleneck(), tmp_path)
    points = plan_of(file, "--frontier")["points"]
    pools = [point["pool_bytes"] for point in points]
    assert len(pools) > 3 and pools == sorted(set(pools), reverse=True)
    for point in points:
        budget = [] if point["budget"] is None else ["--memory-budget", point["budget"]]
        assert point["ms"] > 0 and plan_of(file, *budget)["pool_bytes"] == point["pool_bytes"]
    roomy = plan_of(file, "--memory-budget", pools[1])
    assert len(roomy["advice"]) == 2
    for advice in roomy["advice"]:
        assert (
            plan_of(file, "--memory-budget", advice["budget"])["pool_bytes"] < roomy["pool_bytes"]
        )


@pytest.mark.parametrize("stage", ["band-kernels", "optimize-memory-pools"])
def test_the_graph_shows_a_chain_without_its_halos(stage, tmp_path):
    drawn = cli("graph", save(bottleneck(), tmp_path), "--after", stage, "--memory-budget", "300kB")
    assert "bands of height" in drawn and not re.search(r"×4[02]×96", drawn)


def test_a_profile_counts_the_same_work_in_bands(tmp_path):
    def flops(*options):
        kernels = json.loads(cli("profile", save(bottleneck(), tmp_path), "--json", *options))[
            "kernels"
        ]
        return max(kernel["flops"] or 0 for kernel in kernels if "widen" in kernel["nodes"])

    assert flops("--memory-budget", "300kB") == pytest.approx(flops(without("band-kernels")))


@only_converter("jaxlib")
def test_a_feed_forward_layer_goes_token_by_token_from_either_front_end(tmp_path):
    tokens, up, down = normal(500, 32), normal(32, 512) / 6, normal(512, 32) / 20
    model = parse(
        """(float[500,32] x) => (float[500,32] y) {
          a = MatMul(x, up)  b = Tanh(a)  c = MatMul(b, down)  y = Add(c, x) }""",
        up=up,
        down=down,
    )

    def program(x):
        return x + jnp.tanh(x @ up) @ down

    for source in model, text_of(program, tokens):
        file = save(source, tmp_path)
        plan = plan_of(file, "--memory-budget", "100kB")
        assert plan["chains"] and plan["weight_bytes"] == up.nbytes + down.nbytes
        assert_close(run(file, [tokens], "--memory-budget", "100kB"), xla(program, tokens))


@pytest.mark.parametrize("width", [3, 40])
def test_bands_may_have_a_width_that_the_sizes_or_the_data_give(width, tmp_path):
    model = parse(
        """(float[200,16] x, float[16,W] keys, int64[1] end) => (float[200,1] y) {
          kept = Slice(keys, zero, end, one)  a = MatMul(x, kept)  b = Softmax(a)
          t = Transpose(kept)  c = MatMul(b, t)  d = Mul(a, b)  e = ReduceMax(d, one)
          f = ReduceMax(c, one)  y = Add(e, f) }""",
        18,
        zero=ints(0),
        one=ints(1),
    )
    inputs = [normal(200, 16), normal(16, width + 2), ints(width)]
    pipeline = random_bands.aiming_at(1, poison=True)
    assert "kernel.bands" in cli("ir", save(model, tmp_path), pipeline, "--after", "band-kernels")
    assert_close(run(model, inputs, pipeline), onnx_runtime(model, inputs))


def test_independent_branches_run_one_after_the_other(tmp_path):
    widen = "\n".join(f"w{n} = MatMul(x, up{n})" for n in range(4))
    narrow = "\n".join(
        f"s{n} = Softmax<axis = 0>(w{n})  n{n} = MatMul(s{n}, down)" for n in range(4)
    )
    model = parse(
        f"(float[16,8] x) => (float[16,8] y) {{ {widen} {narrow} y = Sum(n0, n1, n2, n3) }}",
        down=normal(256, 8),
        **{f"up{n}": normal(8, 256, seed=n) for n in range(4)},
    )
    file, wide = save(model, tmp_path), 16 * 256 * 4
    assert plan_of(file, without("order-kernels"))["pool_bytes"] >= 5 * wide
    assert plan_of(file)["pool_bytes"] < 2.5 * wide
    check(model, [normal(16, 8)])


def test_a_cheap_value_is_computed_again(tmp_path):
    model = parse(
        """(float[64,64] x) => (float[64,64] y) {
          twice = Add(x, x)  a = MatMul(twice, w)  b = Softmax<axis = 0>(a)  c = MatMul(b, down)
          y = MatMul(twice, c) }""",
        w=normal(64, 128) / 8,
        down=normal(128, 64),
    )
    file = save(model, tmp_path)
    assert (
        plan_of(file)["pool_bytes"]
        == plan_of(file, without("order-kernels"))["pool_bytes"] - 64 * 64 * 4
    )
    check(model, [normal(64, 64)])


def test_concats_pads_and_slices_copy_nothing(tmp_path):
    model = parse(
        """(float[1,16,12,12] x) => (float[1,16,6,6] y) {
          a = Conv(x, w1)  b = Conv(x, w2)  ab = Concat<axis = 1>(a, b)
          m = Conv(ab, w3)  c = Conv(m, w2)  abc = Concat<axis = 1>(ab, c)
          d = Conv(abc, w4)  part = Slice(d, from, to, one)
          e = Conv(part, w1)  f = Conv(part, w2)  g = Mul(e, f)
          y = Conv<pads = [1, 1, 1, 1], strides = [2, 2]>(g, w5) }""",
        **{f"w{n}": normal(16, 16, 1, 1, seed=n) / 4 for n in (1, 2)},
        w3=normal(16, 32, 1, 1) / 6,
        w4=normal(32, 48, 1, 1) / 7,
        w5=normal(16, 16, 3, 3) / 12,
        one=ints(1),
        to=ints(32),
        **{"from": ints(16)},
    )
    text = cli("ir", save(model, tmp_path), "--after", "onnx-pad-in-place")
    assert len(re.findall(r"kernel.assemble .* in_place \[0", text)) == 3
    assert '"Slice"' not in text and '"Pad"' not in text
    check(model, [normal(1, 16, 12, 12)])


def test_equal_layers_share_their_code_wherever_in_a_concat_they_write(tmp_path):
    layers = " ".join(f"p{n} = Conv(a, w{n})" for n in range(4))
    model = parse(
        f"""(float[1,16,12,12] x) => (float[1,16,12,12] y) {{
          a = Conv(x, first)  {layers}  all = Concat<axis = 1>(p0, p1, p2, p3)
          y = Conv(all, last) }}""",
        first=normal(16, 16, 1, 1) / 4,
        last=normal(16, 64, 1, 1) / 8,
        **{f"w{n}": normal(16, 16, 1, 1, seed=n) / 4 for n in range(4)},
    )
    text = cli("ir", save(model, tmp_path), "--after", "outline-kernels")
    callees = re.findall(r"call (@\w+)\(.*index, memref<1x144x64xf32>\)", text)
    assert len(callees) == 4 and len(set(callees)) == 1
    check(model, [normal(1, 16, 12, 12)])


def test_a_resize_is_fused_with_what_follows(tmp_path):
    model = parse(
        """(float[1,8,9,7] x) => (float[1,8,72,56] y) {
          a = Conv(x, w)  y = Resize<mode = "linear">(a, , scales) }""",
        w=normal(8, 8, 1, 1),
        scales=np.array([1, 1, 8, 8], np.float32),
    )
    assert plan_of(save(model, tmp_path))["pool_bytes"] < 8 * 72 * 56 * 4 / 2
    check(model, [normal(1, 8, 9, 7)])


@pytest.mark.parametrize("length", [1, 5, 20, 32, 50, 64, 100, 200, 700])
def test_a_dynamic_pool_is_near_its_bound_at_any_size(length, tmp_path):
    model = parse(
        """(float[1,L,32] x) => (float[1,L,32] y) {
          a = MatMul(x, up)  t = Transpose<perm = [0, 2, 1]>(a)  s = MatMul(a, t)  u = Sin(s)
          v = MatMul(u, a)  b = MatMul(v, wide)  c = Tanh(b)  d = MatMul(c, down)
          w = MatMul(u, d)  y = MatMul(w, back) }""",
        up=normal(32, 48) / 30,
        wide=normal(48, 128) / 7,
        down=normal(128, 16) / 11,
        back=normal(16, 32) / 9,
    )
    plan = plan_of(save(model, tmp_path), "--at", f"L={length}")
    assert plan["pool_bytes"] <= 1.10 * plan["aligned_bound_bytes"] and not plan["violations"]
    tokens = normal(1, length, 32)
    assert_close(run(model, [tokens]), onnx_runtime(model, [tokens]), 1e-3, 1e-3)
