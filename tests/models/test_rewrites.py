"""Stepping inside passes, our own and others', and blaming one rewrite."""

import json
import subprocess

import numpy as np
import pytest
from stairwell import BIN, CHECKOUT, Refused, assert_close, cli, passes_of, run, save

SAMPLES = CHECKOUT / "resources" / "samples"
ATTENTION = SAMPLES / "attention" / "attention.onnx"
RESIDUAL = SAMPLES / "residual" / "residual.onnx"
PLUGIN = BIN.parent / "tests" / "plugins" / "libfaulty-patterns.so"


def rewrites(*arguments):
    return json.loads(cli("rewrites", *arguments, "--json"))["rewrites"]


def test_folds_and_patterns_of_an_upstream_pass_are_steps(tmp_path):
    file = save(
        """func.func @main(%x: i32) -> i32 {
          %zero = arith.constant 0 : i32
          %two = arith.constant 2 : i32
          %three = arith.constant 3 : i32
          %same = arith.addi %x, %zero : i32 loc("same")
          %more = arith.addi %same, %two : i32 loc("more")
          %most = arith.addi %more, %three : i32 loc("most")
          return %most : i32
        }""",
        tmp_path,
    )
    stage = file, "--pipeline", "canonicalize", "--after", "canonicalize"
    steps = rewrites(*stage)
    assert [step["index"] for step in steps] == list(range(1, len(steps) + 1))
    assert [
        (step["pattern"], step["root"], step["nodes"])
        for step in steps
        if step["pattern"] != "erase"
    ][:2] == [("fold", "arith.addi", ["same"]), ("AddIAddConstant", "arith.addi", ["most"])]

    texts = [cli("ir", *stage, "--rewrite", index) for index in range(len(steps) + 1)]
    assert texts[0] == cli("ir", file, "--after", 0) and texts[-1] == cli("ir", *stage)
    assert len(set(texts)) == len(texts)
    assert "arith.addi: 3 -> 2" in cli("diff", *stage, "--rewrite", 1)
    with pytest.raises(Refused, match=f"there is no rewrite 99: canonicalize makes {len(steps)}"):
        cli("ir", *stage, "--rewrite", 99)


@pytest.mark.parametrize("stage", range(1, len(passes_of(ATTENTION)) + 1))
def test_every_pass_can_be_stepped_through(stage):
    count = len(rewrites(ATTENTION, "--after", stage))
    before, after = (cli("ir", ATTENTION, "--after", index) for index in (stage - 1, stage))
    assert count > 0 or before == after
    if count > 1:
        middle = ATTENTION, "--after", stage, "--rewrite", count // 2
        assert cli("ir", *middle) not in (before, after)
        assert json.loads(cli("graph", *middle, "--json"))["nodes"] > 0
        assert cli("ir", ATTENTION, "--after", stage, "--rewrite", count) == after


def test_a_lowering_shows_new_code_before_the_ops_that_are_left():
    stage = RESIDUAL, "-O0", "--after", "convert-onnx-to-krnl"
    [step] = rewrites(*stage, "--node", "/block1/Add")
    assert (step["pattern"], step["root"]) == ("LowerAdd", "onnx.Add")
    text = cli("ir", *stage, "--rewrite", step["index"])
    assert text.rindex('"/block1/Add" {') < text.index("onnx.Relu ")
    assert 'onnx.Add "/block1/Add"' not in text


def test_a_fusion_names_all_that_it_joins():
    found = json.loads(
        cli("rewrites", RESIDUAL, "--after=onnx-fuse", "--pattern=FuseEpilogue", "--json")
    )
    assert found["counts"] == {"FuseEpilogue": len(found["rewrites"])}
    assert ["/stem/Conv", "/stem/Relu"] in [sorted(step["nodes"]) for step in found["rewrites"]]


def subtractions(tmp_path, wrong=None, count=5):
    """x - 1 - 1 ..., whose right answer is returned too."""
    lines = [
        f'%v{n + 1} = arith.subf %v{n}, %one : tensor<4xf32> loc("{"wrong" if n == wrong else n}")'
        for n in range(count)
    ]
    body = "\n".join(lines)
    text = f"""func.func @main(%v0: tensor<4xf32>, %one: tensor<4xf32>) -> tensor<4xf32> {{
      {body}
      return %v{count} : tensor<4xf32>
    }}"""
    np.save(tmp_path / "right.npy", np.full(4, 10 - count, np.float32))
    return [save(text, tmp_path), "--values=input_0=10", "--values=input_1=1"]


def with_pass(name):
    return ["--load-pass-plugin", PLUGIN, "--pipeline", name]


def test_a_conversion_shows_each_replacement_and_hides_what_it_undoes(tmp_path):
    stage = [*subtractions(tmp_path), *with_pass("subtract-by-conversion"), "--after", 1]
    assert [step["pattern"] for step in rewrites(*stage)] == ["SubtractByAdding"] * 5
    text = cli("ir", *stage, "--rewrite", 2)
    assert [text.count(op) for op in ("addf", "subf", "remf", "cast")] == [2, 3, 0, 0]


def test_patterns_that_undo_each_other_are_named_and_stopped(tmp_path):
    arguments = [*subtractions(tmp_path, count=1), *with_pass("subtract-for-ever")]
    command = [BIN / "stairwell-cli", "passes", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    named = "AddBySubtracting on arith.addf and SubtractByAdding on arith.subf undo each other"
    assert result.returncode == 0 and named in result.stderr
    assert named in json.loads(cli("rewrites", *arguments, "--after", 1, "--json"))["cycle"]
    assert_close(run(arguments[0], [], *arguments[1:]), [np.load(tmp_path / "right.npy")])


def blame(*arguments):
    return json.loads(cli("blame", *arguments, "--json"))


@pytest.mark.parametrize("name", ["subtract-greedily", "subtract-by-conversion"])
@pytest.mark.parametrize("wrong", [0, 3, 4])
def test_blame_finds_the_rewrite(tmp_path, name, wrong):
    arguments = [*subtractions(tmp_path, wrong), *with_pass(name)]
    found = blame(*arguments)
    assert (found["pass"], found["pattern"], found["nodes"]) == (
        name,
        "SubtractByAdding",
        ["wrong"],
    )
    assert rewrites(*arguments, "--after", 1)[found["rewrite"] - 1]["nodes"] == ["wrong"]


def test_expected_outputs_show_that_a_necessary_pass_is_wrong(tmp_path):
    arguments = [*subtractions(tmp_path, wrong=2), "-O0", "--load-dialect-plugin", PLUGIN]
    assert blame(*arguments)["pass"] is None
    found = blame(*arguments, "--expect", tmp_path / "right.npy")
    assert (found["pass"], found["pattern"]) == ("canonicalize", "SubtractByAdding")


@pytest.mark.parametrize("node", ["wrong", "right"])
def test_expected_outputs_judge_a_pass_without_which_nothing_runs(tmp_path, node):
    text = f"""func.func @main(%x: f32) -> f32 {{
      %y = "toy.twice"(%x) : (f32) -> f32 loc("{node}")
      return %y : f32
    }}"""
    np.save(tmp_path / "right.npy", np.float32(6))
    arguments = [save(text, tmp_path), *with_pass("cse,lower-toy"), "--values=input_0=3"]
    found = blame(*arguments, "--expect", tmp_path / "right.npy")
    wanted = ["lower-toy", 1, "LowerTwice"] if node == "wrong" else [None] * 3
    assert [found[field] for field in ("pass", "rewrite", "pattern")] == wanted


def test_expected_outputs_that_nothing_gives_accuse_no_pass(tmp_path):
    arguments = subtractions(tmp_path)
    np.save(tmp_path / "other.npy", np.zeros(4, np.float32))
    found = blame(*arguments, "--expect", tmp_path / "other.npy")
    assert found["pass"] is None and "differ" in found["symptom"]


def test_a_plugins_remarks_are_listed(tmp_path):
    arguments = [*subtractions(tmp_path, count=1), *with_pass("subtract-greedily"), "--json"]
    [remark] = json.loads(cli("why", *arguments))["remarks"]
    assert (remark["kind"], remark["nodes"]) == ("done", ["0"])
    assert remark["message"] == "it adds instead; ops: 2"


def test_a_diff_by_lineage_sets_each_op_beside_what_it_became():
    stage = RESIDUAL, "-O0", "--after", "convert-onnx-to-krnl"
    before = cli("ir", *stage, "--rewrite", 0).splitlines()
    after = cli("ir", *stage).splitlines()
    bands = json.loads(cli("diff", *stage, "--by-lineage", "--json"))["bands"]
    convolutions = [band for band in bands if "onnx.Conv" in before[band["before"][0] - 1]]
    assert len(convolutions) == 8
    for band in convolutions:
        [line] = band["before"]
        node = before[line - 1].split('"')[1]
        code = "\n".join(after[line - 1] for line in band["after"])
        assert f'"{node}" {{' in code and "arith.mulf" in code
        assert "arith.constant" not in code and "memref.alloc" not in code
