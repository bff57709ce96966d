"""Variants, comparisons, edits of many ops, and one kernel in focus, on the command line."""

import json

import numpy as np
import pytest
from stairwell import CHECKOUT, Refused, cli, parse, passes_of, save

RESIDUAL = CHECKOUT / "resources/samples/residual/residual.onnx"
LEAKY = """(float[4] x) => (float[4] z) {
    y = LeakyRelu<alpha=0.5>(x)
    z = LeakyRelu(y)
}"""
TWO_PARTS = """// RUN: stairwell-opt %s --cse --split-input-file | FileCheck %s
func.func @f(%x: f32) -> f32 {
  %unused = arith.negf %x : f32
  return %x : f32
}
// -----
func.func @wrong() { return %nothing : f32 }
// -----
func.func @f(%x: i32) -> i32 {
  %unused = arith.muli %x, %x : i32
  %sum = arith.addi %x, %x : i32
  return %sum : i32
}
"""


def result(*arguments):
    return json.loads(cli(*arguments, "--json"))


def test_variants_are_kept_and_their_kernels_matched_across_fusions(tmp_path):
    first, both = tmp_path / "first.stairwell", tmp_path / "both.stairwell"
    unfused = ",".join(each for each in passes_of(RESIDUAL) if each != "onnx-fuse")
    cli("variants", RESIDUAL, "--keep", "fused", "-o", first)
    cli("variants", first, "--pipeline", unfused, "--keep", "apart", "-o", both)
    listed = result("variants", both)["variants"]
    assert [each["name"] for each in listed] == ["fused", "apart"]
    assert all(each["ms"] > 0 and each["pool_bytes"] > 0 for each in listed)
    assert "onnx-fuse" in passes_of(both, "--variant", "fused")

    found = result("compare", both, both, "--variant=fused", "--variant=apart", "--seconds=0.2")
    assert found["outputs_agree"] is True
    assert found["verdict"] in ("faster", "slower", "within noise")
    nodes = [node for row in found["kernels"] for node in row["nodes"]]
    assert len(nodes) == len(set(nodes))
    stem = next(row for row in found["kernels"] if "/stem/Conv" in row["nodes"])
    assert "/stem/Relu" in stem["nodes"] and stem["a_kernels"] < stem["b_kernels"]
    assert stem["a_ms"] > 0 and stem["b_ms"] > 0

    with pytest.raises(Refused, match="it has: fused, apart"):
        cli("passes", both, "--variant", "other")
    with pytest.raises(Refused, match="already"):
        cli("variants", both, "--keep", "fused", "-o", tmp_path / "third.stairwell")


def test_groups_of_a_profile_add_up():
    found = result("profile", RESIDUAL, "--group", "layer", "--runs", 2)
    assert {"stem", "block1"} <= {group["name"] for group in found["groups"]}
    total = sum(kernel["ms"] for kernel in found["kernels"])
    assert sum(group["ms"] for group in found["groups"]) == pytest.approx(total)
    assert "Conv" in {kernel["op"] for kernel in found["kernels"]}


def test_an_attribute_is_set_on_all_ops_and_outlasts_another_level(tmp_path):
    model, edited = save(parse(LEAKY), tmp_path), tmp_path / "edited.stairwell"
    change = ["edit", model, "--after", 0, "--op", "onnx.LeakyRelu", "-o", edited]
    assert result(*change, "--set", "alpha=3")["ops"] == 2
    for level in ("-O0", "-O3"):
        cli("run", edited, level, "--values", "x=[-1, 2, -3, 0]", "--output-dir", tmp_path)
        np.testing.assert_array_equal(np.load(tmp_path / "output_0.npy"), [-9, 2, -27, 0])
    values = ["--values", "x=-1", "--seconds=0.1"]
    assert result("compare", model, edited, *values)["outputs_agree"] is False

    with pytest.raises(Refused, match="has an attribute 'alpah'"):
        cli(*change, "--set", "alpah=3")
    with pytest.raises(Refused, match="'alpha' of onnx.LeakyRelu cannot be steep"):
        cli(*change, "--set", "alpha=steep")


def test_a_focus_has_the_fused_kernel_and_no_other():
    def focused(stage):
        return cli("ir", RESIDUAL, "--after", stage, "--focus", "/stem/Conv")

    assert '"/stem/Relu"' in focused(0) and "/block1/" not in focused(0)
    assembly = focused("assembly")
    assert "Inner Loop Header" in assembly and "\n\t." not in assembly
    assert len(assembly) < len(cli("ir", RESIDUAL, "--after", "assembly")) / 4


def test_a_whole_file_goes_through_the_passes(tmp_path):
    file = save(TWO_PARTS, tmp_path)
    text = cli("ir", file, "--function", "*", "--pipeline", "cse")
    assert text.count("func.func @f") == 2 and "arith.addi" in text
    assert "arith.negf" not in text and "arith.muli" not in text
    assert "ret float" in cli("ir", file, "--function", "*", "--after", "llvm-ir")


def test_a_log_has_phases_options_and_functions_to_focus_on(tmp_path):
    def dump(name, function, body):
        return (
            f"// -----// IR Dump After SomePass: {name} //----- //\n"
            f"func.func @{function}() {{\n  {body}\n}}\n"
        )

    names = [f"toy-{phase}-step{number}" for phase in ("front", "back") for number in range(6)]
    log = dump("cse{deep=true}", "helper", "toy.help") + dump("cse", "other", "toy.other")
    log += "".join(dump(name, "main", f"func.call @helper() // {name}") for name in names)
    file = tmp_path / "toy.log"
    file.write_text(log)
    stages = result("passes", file)["stages"]
    assert stages[0]["options"] == "deep=true" and stages[0]["scope"] == "func.func @helper"
    assert [stage["phase"] for stage in stages] == ["front"] * 8 + ["back"] * 6
    text = cli("ir", file, "--focus", "@main")
    assert "toy.help" in text and "toy.other" not in text
