"""Pooled models compute what ONNX Runtime does, and stairwell-cli memory tells the truth."""

import json
import random
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest
from stairwell import (
    BIN,
    CHECKOUT,
    LEVELS,
    Refused,
    assert_close,
    cli,
    normal,
    onnx_runtime,
    parse,
    run,
    save,
)

SAMPLES = CHECKOUT / "resources" / "samples"


def tangle(seed: int, rows: str) -> onnx.ModelProto:
    """Random ops on tensors of two sizes, with views and uses long after a definition."""
    choose = random.Random(seed)
    wide, square, lines = ["x"], ["s"], ["t = Transpose(x)", "s = MatMul(x, t)"]
    for index in range(24):
        name = f"v{index}"
        group = choose.choice([wide, square])
        a, b = choose.choice(group[-3:]), choose.choice(group)
        forms = [
            f"{name} = Tanh({a})",
            f"{name} = Sub({a}, {b})",
            f"{name} = Softmax({a})",
            f"u{name} = Unsqueeze({a}, one) n{name} = Neg(u{name}) {name} = Squeeze(n{name}, one)",
            f"{name}p = MatMul({choose.choice(square)}, {b})\n{name} = Sin({name}p)",
        ]
        lines.append(choose.choice(forms))
        group.append(name)
    lines += [f"y = Sum({', '.join(wide[-4:])})", f"z = Sum({', '.join(square[-4:])})"]
    body = "\n".join(lines)
    graph = f"(float[{rows},5] x) => (float[{rows},5] y, float[{rows},{rows}] z) {{ {body} }}"
    return parse(graph, one=np.array([1]))


def plan_of(file: Path, *options: object) -> Any:
    return json.loads(cli("memory", file, "--json", *options))


def assert_sound(plan: Any) -> None:
    buffers = plan["buffers"]
    for index, a in enumerate(buffers):
        assert 0 <= a["offset"] <= plan["pool_bytes"] - a["size"]
        for b in buffers[:index]:
            together = max(a["lower"], b["lower"]) < min(a["upper"], b["upper"])
            end = min(a["offset"] + a["size"], b["offset"] + b["size"])
            assert not together or max(a["offset"], b["offset"]) >= end
    live = [
        sum(b["size"] for b in buffers if b["lower"] <= a["lower"] < b["upper"]) for a in buffers
    ]
    assert plan["lower_bound_bytes"] == max(live)


def optimise(text: str, *passes: str) -> str:
    command = [BIN / "stairwell-opt", "--mlir-print-debuginfo", *passes]
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("seed", "rows", "strategy"),
    [(0, "7", "search"), (1, "N", "search"), (2, "N", "first-fit"), (3, "N", "greedy-by-size")],
)
def test_poisoned_pools_keep_results_at_every_size(tmp_path, level, seed, rows, strategy):
    model = tangle(seed, rows)
    stacked = cli("ir", save(model, tmp_path), level, "--after", "bundle-memory-pools")
    option = f"--optimize-memory-pools=strategy={strategy} poison"
    planned = optimise(stacked, option, "--check-memory-pools")
    for count in (2, 41) if rows == "N" else (7,):
        x = normal(count, 5) / 4
        assert_close(run(planned, [x], level), onnx_runtime(model, [x]), 1e-3, 1e-3)


@pytest.mark.parametrize("level", LEVELS)
def test_what_is_never_written_is_nan(level):
    unwritten = """func.func @f() -> (memref<40xf32>, memref<40xf32>, memref<3xi32>) {
      %returned = memref.alloc() : memref<40xf32>
      %pooled = memref.alloc() : memref<40xf32>
      %copy = memref.alloc() : memref<40xf32>
      memref.copy %pooled, %copy : memref<40xf32> to memref<40xf32>
      %integers = memref.alloc() : memref<3xi32>
      return %returned, %copy, %integers : memref<40xf32>, memref<40xf32>, memref<3xi32>
    }"""
    returned, copy, integers = run(unwritten, [], level)
    assert np.isnan([returned, copy]).all()
    assert integers.tolist() == [-1] * 3


def test_poison_exposes_a_read_of_dead_bytes():
    stale = """
    func.func @main_graph(%x: memref<4xf32>) -> memref<4xf32> {
      %zero = arith.constant 0 : i64
      %pool = memref.alloc() {alignment = 64, krnl.strategy = "search"} : memref<64xi8>
      %a = "krnl.getref"(%pool, %zero) : (memref<64xi8>, i64) -> memref<4xf32>
      %b = "krnl.getref"(%pool, %zero) : (memref<64xi8>, i64) -> memref<4xf32>
      %y = memref.alloc() : memref<4xf32>
      memref.copy %x, %a : memref<4xf32> to memref<4xf32>
      memref.copy %b, %y : memref<4xf32> to memref<4xf32>
      memref.dealloc %pool : memref<64xi8>
      return %y : memref<4xf32>
    }"""
    assert_close(run(stale, [normal(4)]), [normal(4)])
    assert np.isnan(run(optimise(stale, "--optimize-memory-pools=poison"), [normal(4)])).all()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", ["residual", "attention"])
def test_samples_are_near_the_bound(name, level):
    plan = plan_of(SAMPLES / name / f"{name}.onnx", level)
    assert_sound(plan)
    assert plan["pool_bytes"] <= 1.02 * plan["lower_bound_bytes"] < plan["no_reuse_bytes"]
    assert all(buffer["offset"] % 64 == 0 for buffer in plan["buffers"])
    assert plan["not_pooled"] == []


def test_views_and_in_place_results_are_one_buffer(tmp_path):
    graph = """(float[4,8] x) => (float[8,4] y) {
        a = Transpose(x)  b = Reshape(a, shape)  c = Relu(b)  y = Transpose(c) }"""
    plan = plan_of(save(parse(graph, shape=np.array([4, 8])), tmp_path), "-O0")
    [buffer] = plan["buffers"]
    assert [tensor["sharing"] for tensor in buffer["tensors"]] == ["owner", "view", "in_place"]
    assert (buffer["size"], buffer["lower"], buffer["upper"]) == (128, 0, 3)
    assert (plan["input_bytes"], plan["output_bytes"], plan["no_reuse_bytes"]) == (128, 128, 256)


@pytest.mark.parametrize("level", LEVELS)
def test_buffers_in_loops_and_branches_are_pooled(tmp_path, level):
    model = parse(
        """(float[N,4] x, bool c, int64 n) => (float[N,4] y) {
        a = Softmax(x)
        b = If(c) <then_branch = t () => (float[N,4] p) { q = Softmax(a)  p = Add(q, a) },
                   else_branch = e () => (float[N,4] r) { s = Softmax(x)  r = Softmax(s) }>
        go = Less(zero, n)
        l = Loop(n, go, b) <body = f (int64 i, bool k, float[N,4] u) => (bool m, float[N,4] z) {
            m = Identity(k)  v = Add(u, a)  w = Softmax(v)  z = Softmax(w) }>
        y = Softmax(l) }""",
        zero=np.array(0),
    )
    file = save(model, tmp_path)
    plan = plan_of(file, level, "--at", "N=64")
    assert plan["sizes"] == {"N": 64}
    assert plan["not_pooled"] == []
    assert plan["pool_bytes"] < plan["no_reuse_bytes"]
    stacked = cli("ir", file, level, "--after", "bundle-memory-pools")
    planned = optimise(stacked, "--optimize-memory-pools=poison", "--check-memory-pools")
    for condition in (True, False):
        inputs = [normal(19, 4), np.array(condition), np.array(3)]
        assert_close(run(planned, inputs, level), onnx_runtime(model, inputs))


def test_a_size_from_data_is_not_pooled(tmp_path):
    graph = "(int64[1] n) => (float y) { a = ConstantOfShape(n)  y = ReduceSum<keepdims=0>(a) }"
    plan = plan_of(save(parse(graph), tmp_path), "-O0")
    assert [each["reason"] for each in plan["not_pooled"]] == ["size_from_data"]


def test_sizes_that_have_no_name_are_not_taken_for_one(tmp_path):
    text = """
    func.func @f(%x: memref<?x?xf32> {onnx.name = "x", onnx.dim_params = "0:?,1:?"}) {
      return
    }"""
    assert plan_of(save(text, tmp_path))["sizes"] == {"x[0]": 1, "x[1]": 128}


def test_offset_code_does_not_grow_with_depth():
    def arithmetic(layers: int) -> int:
        lines = ["%c0 = arith.constant 0 : index", "%n = memref.dim %b0, %c0 : memref<?xf32>"]
        for i in range(1, layers):
            lines.append(f"%b{i} = memref.alloc(%n) : memref<?xf32>")
            lines.append(f"memref.copy %b{i - 1}, %b{i} : memref<?xf32> to memref<?xf32>")
        text = "func.func @f(%b0: memref<?xf32>) {\n" + "\n".join(lines) + "\nreturn }"
        passes = ["--enable-memory-pool", "--bundle-memory-pools", "--optimize-memory-pools"]
        return optimise(text, *passes).count("arith.")

    assert arithmetic(2000) == arithmetic(10) < 20


def table(folder: Path, text: str) -> Path:
    (folder / "buffers.csv").write_bytes(text.encode())
    return folder / "buffers.csv"


@pytest.mark.parametrize(
    "text",
    [
        "id,lower,upper,size\na,0,2,100\nb,1,4,200\nc,2,4,300",
        "a,0,2,100\rb,1,4,200\rc,2,4,300\r",
        '\ufeffPlan;;;\r\n\r\n"Size";ID;Lower;Upper;note\r\n100;a;0;2;"x;\ny"\r\n;;\r\n200;b;1;4\r\n300;c;2;4',
        "id\tlower\tupper\tsize\toffset\na\t0\t2\t0x64\t\nb\t1\t4\t200.0\t\n c \t2\t4\t300\t\n",
    ],
)
def test_buffer_files_as_people_save_them(tmp_path, text):
    plan = plan_of(table(tmp_path, text))
    assert_sound(plan)
    rows = [(b["id"], b["lower"], b["upper"], b["size"]) for b in plan["buffers"]]
    assert rows == [("a", 0, 2, 100), ("b", 1, 4, 200), ("c", 2, 4, 300)]
    assert plan["pool_bytes"] == 500


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("b,3,1,8,0", "line 3: upper .1. is less than lower .3."),
        ("b,0,1,-8,0", "line 3: size is negative"),
        ("b,0,1,1.000,0", "line 3: size is '1.000'"),
        ("b,0,1,99999999999999999999,0", "line 3: size is"),
        ("b,0,1,1,024,0", "line 3 has 6 values"),
        ("Total,0,2,8,8", "line 3 adds up the others"),
        ("b,0,1,8", "line 3: offset is missing"),
        ("a,2,3,8,0", "line 3: line 2 already has the id 'a'"),
        ("b,1,3,8,4", "'b' .* overlaps 'a' .* at step 1"),
        ("b,2,3,8,2", "'b' .* is misaligned"),
    ],
)
def test_wrong_rows_are_named(tmp_path, row, message):
    file = table(tmp_path, f"id,lower,upper,size,offset\na,0,2,8,0\n{row}\n")
    with pytest.raises(Refused, match=message):
        cli("memory", file, "--alignment", 4)


def test_exports_keep_awkward_ids(tmp_path):
    file = table(tmp_path, 'id,lower,upper,size\n=1+1,0,2,8\n"a,""<b>""",1,3,8\n')
    for name in ("plan.csv", "plan.svg", "plan.png"):
        cli("memory", file, "-o", tmp_path / name)
    assert "\n'=1+1," in (tmp_path / "plan.csv").read_text()
    assert plan_of(tmp_path / "plan.csv")["buffers"] == plan_of(file)["buffers"]
    assert "&lt;b&gt;" in (tmp_path / "plan.svg").read_text()
    assert (tmp_path / "plan.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(Refused, match="missing"):
        cli("memory", file, "-o", tmp_path / "missing" / "plan.svg")
