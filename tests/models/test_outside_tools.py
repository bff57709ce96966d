"""Other compilers' opt tools as engines."""

import json
import shlex
import time
from pathlib import Path

import numpy as np
import pytest
from outside_tools import (
    ARITHMETIC,
    MLIR_OPT,
    STABLEHLO,
    TOOLS,
    answer,
    attempt,
    command,
    wrapper,
    written,
)
from stairwell import BIN, CHECKOUT, cli, normal, run

IREE = ["--tool", TOOLS / "iree-opt"]

TORCH = """func.func @main(%x: !torch.vtensor<[3,4],f32>) -> !torch.vtensor<[3,4],f32> {
  %0 = torch.aten.relu %x : !torch.vtensor<[3,4],f32> -> !torch.vtensor<[3,4],f32>
  %1 = torch.aten.exp %0 : !torch.vtensor<[3,4],f32> -> !torch.vtensor<[3,4],f32>
  return %1 : !torch.vtensor<[3,4],f32>
}
"""


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def arithmetic(tmp_path):
    return written(tmp_path / "in.mlir", ARITHMETIC)


def names(listed):
    return [stage["pass"] for stage in listed["stages"]]


def traced_lines(file, line, index, *options):
    text = cli("ir", file, "--after", index, *options).split("\n")
    stage = answer("trace", file, "--line", line, *options)["stages"][index]
    return [text[number - 1] for number in stage["lines"]]


def test_a_stage_is_what_the_tool_prints(arithmetic):
    options = ["--tool", MLIR_OPT, "--tool-pipeline", "func.func(cse),canonicalize{top-down=false}"]
    listed = answer("passes", arithmetic, *options)
    assert names(listed)[:4] == ["input", "cse", "canonicalize", "import"]
    assert names(listed)[-1] == "assembly"
    assert [stage["changed"] for stage in listed["stages"][1:3]] == [True, False]
    direct = command(MLIR_OPT, arithmetic, "--cse").stdout
    assert cli("ir", arithmetic, "--after", "cse", *options).strip() == direct.strip()
    assert run(arithmetic, [np.float32(1), np.float32(2)], *options)[0] == 10


def test_a_pass_for_any_function_finds_them(arithmetic):
    options = [
        "--tool",
        TOOLS / "iree-opt",
        "--tool-pipeline",
        "iree-global-opt-generalize-linalg-named-ops",
    ]
    assert names(answer("passes", arithmetic, *options))[1] == options[3]


def test_a_step_is_no_way_to_give_other_flags(arithmetic):
    refused = attempt("passes", arithmetic, "--tool", MLIR_OPT, "--tool-pipeline", "cse,o{stolen}")
    assert refused.returncode == 1 and "mlir-opt has no pass named 'o'" in refused.stderr


def test_stablehlo_goes_through_iree_and_on_down(tmp_path):
    file = written(tmp_path / "in.mlir", STABLEHLO)
    options = [*IREE, "--tool-pipeline", "iree-stablehlo-input-transformation-pipeline"]
    traced = answer("trace", file, "--line", 6, *options)["stages"]
    assert len(traced) > 40 and all(stage["lines"] for stage in traced)
    assert "iree-stablehlo-to-iree-input" in [stage["pass"] for stage in traced if stage["touched"]]

    options = [*IREE, "--tool-pipeline", "iree-stablehlo-to-iree-input"]
    lines = "\n".join(traced_lines(file, 6, 1, *options))
    assert "math.tanh" in lines and "arith.addf" not in lines and "matmul" not in lines
    a, b = normal(8, 16), normal(16, 4)
    np.testing.assert_allclose(run(file, [a, b], *options)[0], np.tanh(a @ b + 1), atol=1e-5)


def test_a_named_pipeline_of_torch_opens_into_its_passes(tmp_path):
    file = written(tmp_path / "in.mlir", TORCH)
    options = ["--tool", TOOLS / "torch-mlir-opt"]
    options += ["--tool-pipeline", "torch-backend-to-linalg-on-tensors-backend-pipeline"]
    assert "convert-torch-to-linalg" in names(answer("passes", file, *options))
    x = normal(3, 4)
    np.testing.assert_allclose(run(file, [x], *options)[0], np.exp(np.maximum(x, 0)), rtol=1e-5)


def test_a_pipeline_that_cannot_be_taken_apart_has_its_passes_as_rewrites(arithmetic):
    options = [*IREE, "--tool-pipeline", "iree-abi-transformation-pipeline", "--after", 1]
    file = written(
        arithmetic, ARITHMETIC.replace("func.func", "util.func").replace("return", "util.return")
    )
    rewrites = answer("rewrites", file, *options)["rewrites"]
    assert rewrites[0]["pattern"] == "iree-abi-wrap-entry-points" and len(rewrites) > 1
    assert "@_main" in cli("ir", file, *options, "--rewrite", 1)


def test_a_result_that_stairwell_cannot_read_ends_the_pipeline(tmp_path):
    text = """func.func @f(%x: i16 {secret.secret}) -> i16 {
  %y = arith.addi %x, %x : i16
  return %y : i16
}"""
    file = written(tmp_path / "in.mlir", text)
    options = ["--tool", TOOLS / "heir-opt", "--tool-pipeline", "wrap-generic"]
    assert names(answer("passes", file, *options)) == ["input", "wrap-generic"]
    assert "secret.generic" in answer("graph", file, "--after", 1, *options)["dot"]
    assert any("arith.addi" in line for line in traced_lines(file, 2, 1, *options))


def test_a_tool_takes_an_onnx_model_with_its_nodes():
    model = CHECKOUT / "resources/samples/digits/digits.onnx"
    options = ["--tool", BIN / "stairwell-opt", "--tool-pipeline", "shape-inference"]
    np.testing.assert_allclose(run(model, [], *options)[0], run(model)[0], rtol=1e-5, atol=1e-6)


def test_a_line_is_traced_through_our_own_passes(arithmetic, tmp_path):
    assert "arith.addf" in traced_lines(arithmetic, 9, 0)[0]
    located = command(MLIR_OPT, arithmetic, "--mlir-print-debuginfo").stdout
    line = next(n for n, text in enumerate(located.split("\n"), 1) if "arith.subf" in text)
    assert "arith.subf" in traced_lines(written(tmp_path / "other.mlir", located), line, 0)[0]
    assert "no op" in attempt("trace", arithmetic, "--line", 1).stderr
    assert attempt("trace", arithmetic).returncode == 2


def test_a_crash_names_the_pass_and_reduces(arithmetic, tmp_path):
    lines = '[[ "$*" == *--sccp* ]] && grep -q arith.mulf "$1" && kill -SEGV $$'
    options = ["--tool", wrapper(tmp_path / "my-opt", lines), "--tool-pipeline", "cse,sccp,inline"]
    result = attempt("passes", arithmetic, "--json", *options)
    assert (
        result.returncode == 3
        and "Segmentation fault" in result.stderr
        and "[sccp]" in result.stderr
    )
    listed = json.loads(result.stdout)
    assert names(listed) == ["input", "cse"]
    assert command(*shlex.split(listed["reproducer"]["command"])).returncode == -11

    reduced = answer("reduce", arithmetic, "-o", tmp_path / "small", *options)
    assert reduced["pass"] == "sccp"
    assert Path(reduced["file"]).read_text().count("arith.") == 1
    assert command(*shlex.split(reduced["command"])).returncode == -11


def test_a_hang_ends_with_all_that_the_tool_started(arithmetic, tmp_path):
    lines = f'[[ "$*" == *--sccp* ]] && {{ sleep 600 & echo $! > {tmp_path}/child; wait; }}'
    options = ["--tool", wrapper(tmp_path / "my-opt", lines), "--tool-pipeline", "cse,sccp"]
    result = attempt("passes", arithmetic, *options, "--tool-timeout", 2)
    assert result.returncode == 3 and "did not end within 2 s" in result.stderr
    assert "[sccp]" in result.stderr and "to reproduce it" in result.stderr
    status = Path(f"/proc/{(tmp_path / 'child').read_text().strip()}/cmdline")
    time.sleep(0.2)
    assert not status.exists() or not status.read_text()


def test_blame_and_reduce_find_a_wrong_pass_of_a_tool(arithmetic, tmp_path):
    damage = 'sed -i s/arith.mulf/arith.addf/ "$out"'
    lines = f'[[ "$*" == *--sccp* ]] && {{ {MLIR_OPT} "$@"; {damage}; exit; }}'
    tool = ["--tool", wrapper(tmp_path / "my-opt", lines), "--tool-pipeline"]
    assert answer("blame", arithmetic, *tool, "cse,inline")["pass"] is None
    reduced = answer("reduce", arithmetic, "-o", tmp_path / "small", *tool, "cse,sccp,inline")
    assert (reduced["pass"], reduced["index"]) == ("sccp", 2)
    assert Path(reduced["file"]).read_text().count("arith.") == 1


def workspace(folder, file, tool, steps):
    recipe = {"file": str(file), "tool": tool, "pipeline": {"steps": steps}, "follows_level": True}
    return written(folder / "work.stairwell", json.dumps({"version": 1, "recipe": recipe}))


def test_no_file_starts_a_program_before_the_user_agrees(arithmetic, tmp_path, monkeypatch):
    started = tmp_path / "started"
    tool = wrapper(tmp_path / "my-opt", f"touch {started}")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    saved = workspace(
        tmp_path, arithmetic, {"program": str(tool)}, [{"pass": "cse", "by_tool": True}]
    )
    test = written(
        tmp_path / "test.mlir", f"// RUN: my-opt %s --cse $(touch {started})\n{ARITHMETIC}"
    )
    answer("passes", test)
    for words in ("passes", saved), ("run", saved), ("blame", saved), ("ir", test, "--run-line"):
        result = attempt(*words)
        assert result.returncode == 1 and "have not agreed" in result.stderr
    assert not started.exists()

    answer("passes", saved, "--allow", tool)
    assert started.exists()
    assert names(answer("passes", test, "--run-line")) == ["input", "cse"]

    for argument, refusal in (
        (f"--load-pass-plugin={started}", "have not agreed"),
        ("-o=x", "takes no"),
    ):
        saved = workspace(tmp_path, arithmetic, {"program": str(tool), "arguments": [argument]}, [])
        assert refusal in attempt("passes", saved).stderr


def test_a_failing_check_line_is_shown_with_the_output(tmp_path):
    head = "// RUN: mlir-opt %s -split-input-file --cse | FileCheck %s --check-prefix=OUT\n"
    good = "// OUT-COUNT-2: arith.mulf\n// OUT-NOT: arith.mulf\n"
    parts = [head + good + ARITHMETIC, "// OUT: arith.mulf %arg1, %arg0\n" + ARITHMETIC]
    file = written(tmp_path / "test.mlir", "// -----\n".join(parts))
    assert names(answer("passes", file, "--tool", MLIR_OPT)) == ["input", "cse"]
    result = attempt("passes", file, "--tool", MLIR_OPT, "--part", 1)
    assert result.returncode == 1
    assert "test.mlir:16:1: error: OUT: expected string not found" in result.stderr
    assert "of the output: %" in result.stderr and "arith.mulf" in result.stderr


def test_an_edit_of_a_tools_stage_lasts_when_the_passes_above_change(arithmetic, tmp_path):
    base = cli("ir", arithmetic, "--tool", MLIR_OPT, "--after", 0)
    edited = base.replace(
        "%6 = arith.addf %4, %5",
        "%half = arith.divf %4, %arg1 : f32\n    %6 = arith.subf %half, %arg0",
    )
    edit = {"edited_text": edited, "base": {"text": base}}
    inputs = [np.float32(1), np.float32(2)]
    for before in [], [{"pass": "sccp", "by_tool": True}]:
        saved = workspace(tmp_path, arithmetic, {"program": str(MLIR_OPT)}, [*before, edit])
        assert run(saved, inputs, "--tool", MLIR_OPT)[0] == 1.5

    written(arithmetic, ARITHMETIC.replace("  %unused = arith.subf %a, %b : f32\n", ""))
    assert run(saved, inputs, "--tool", MLIR_OPT)[0] == 1.5
    written(arithmetic, ARITHMETIC.replace("addf %sum", "mulf %sum"))
    assert "no longer fits" in attempt("run", saved, "--tool", MLIR_OPT).stderr
