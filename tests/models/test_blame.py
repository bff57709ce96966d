"""blame, reduce and probe, with the faulty passes of tests/plugins."""

import json
import shlex
import subprocess

import numpy as np
import onnx
import pytest
from stairwell import BIN, CHECKOUT, cli, parse, save

SAMPLES = CHECKOUT / "resources" / "samples"
ATTENTION = SAMPLES / "attention" / "attention.onnx"
RESIDUAL = SAMPLES / "residual" / "residual.onnx"
PLUGIN = BIN.parent / "tests" / "plugins" / "libfaulty-passes.so"


def node(model, op_type: str, nth: int) -> str:
    return [each.name for each in onnx.load(model).graph.node if each.op_type == op_type][nth]


def with_fault(model, level: str, after: str, fault: str) -> list[object]:
    passes = json.loads(cli("passes", model, level, "--json"))["pipeline"].split(",")
    passes.insert(passes.index(after) + 1, fault)
    data = model.parent / "test_data_set_0"
    return [model, "--load-pass-plugin", PLUGIN, "--pipeline", ",".join(passes), "--data", data]


@pytest.mark.parametrize("model", [ATTENTION, RESIDUAL])
def test_a_correct_pipeline_is_not_blamed(model):
    assert json.loads(cli("blame", model, "--json")) == dict.fromkeys(
        ["pass", "rewrite", "pattern"]
    ) | {"nodes": []}


@pytest.mark.parametrize(
    ("model", "level", "after", "fault", "place"),
    [
        (ATTENTION, "-O3", "onnx-decompose", "fault-swap-operands", ("LayerNormalization", 1)),
        (ATTENTION, "-O3", "convert-onnx-to-krnl", "fault-swap-operands", ("Softmax", 0)),
        (ATTENTION, "-O0", "convert-krnl-to-llvm", "fault-swap-operands", ("Softmax", 0)),
        (RESIDUAL, "-O0", "convert-krnl-to-affine", "fault-shorten-loop", ("Conv", 3)),
        (RESIDUAL, "-O3", "optimize-memory-pools", "fault-overlap-pool", None),
        (RESIDUAL, "-O3", "shape-inference", "fault-crash", ("Add", 1)),
        (RESIDUAL, "-O0", "lower-affine", "fault-crash", ("Conv", -1)),
    ],
)
def test_a_fault_is_named_and_reduced(tmp_path, model, level, after, fault, place):
    option = f"{{node={node(model, *place)}}}" if place else ""
    arguments = with_fault(model, level, after, fault + option)
    reduced = json.loads(cli("reduce", *arguments, "-o", tmp_path / "a folder", "--json"))
    assert reduced["pass"] == fault
    if place:
        assert reduced["nodes"] == [node(model, *place)]
    assert 1 <= reduced["onnx_ops"] <= 5

    program, *words = shlex.split(reduced["command"])
    again = subprocess.run([BIN / program, *words], capture_output=True, text=True)
    symptoms = {"fault-crash": "fault-crash", "fault-overlap-pool": "overlap a buffer"}
    assert symptoms.get(fault, "differ") in again.stderr
    cli("run", reduced["file"], level, "--data", tmp_path / "a folder")


def test_blame_names_the_pass_and_the_node():
    softmax = node(ATTENTION, "Softmax", 0)
    fault = f"fault-swap-operands{{node={softmax}}}"
    found = json.loads(cli("blame", *with_fault(ATTENTION, "-O0", "lower-affine", fault), "--json"))
    assert (found["pass"], found["nodes"]) == ("fault-swap-operands", [softmax])


CHAIN = """(float[4] x) => (float[4] y) {
    doubled = Add(x, x)
    root = Sqrt(doubled)
    y = Relu(root)
}"""


def test_a_probe_shows_a_fused_value_and_says_so(tmp_path):
    arguments = ["probe", save(parse(CHAIN), tmp_path), "--values", "x=1 2 3 4", "--json"]
    probed = json.loads(cli(*arguments, "--node", "doubled", "--output-dir", tmp_path))
    assert np.load(tmp_path / "output_0.npy").tolist() == [2, 4, 6, 8]
    assert probed["unfused_nodes"] == ["Add_0"]
    assert json.loads(cli(*arguments, "--node", "Add_0", "-O0"))["unfused_nodes"] == []


def test_a_padded_convolution_counts_as_fused_but_what_ends_its_kernel_does_not():
    digits = SAMPLES / "digits" / "digits.onnx"
    conv, relu = node(digits, "Conv", 0), node(digits, "Relu", 0)
    probed = json.loads(cli("probe", digits, "--node", conv, "--node", relu, "--json"))
    assert probed["unfused_nodes"] == [conv]


@pytest.mark.parametrize(("values", "first"), [("1 -2 3 4", "Sqrt_1"), ("1 2 3 4", None)])
def test_the_first_nan(tmp_path, values, first):
    model = save(parse(CHAIN), tmp_path)
    assert json.loads(cli("probe", model, "--values", f"x={values}", "--json"))["node"] == first


def test_the_first_node_that_disagrees_with_reference_values(tmp_path):
    model = save(parse(CHAIN), tmp_path)
    right = np.float32([4, 4, 4, 4])
    np.savez(tmp_path / "values.npz", y=right, root=right, doubled=right)
    arguments = ["--values", "x=2", "--reference", tmp_path / "values.npz", "--json"]
    assert json.loads(cli("probe", model, *arguments))["node"] == "Sqrt_1"


def test_exit_code_says_whether_something_was_found(tmp_path):
    def status(*arguments):
        command = [BIN / "stairwell-cli", *arguments, "--exit-code", "--json"]
        result = subprocess.run(command, capture_output=True)
        assert "error" not in json.loads(result.stdout)
        return result.returncode

    model = save(parse(CHAIN), tmp_path)
    assert [status("probe", model, "--values", values) for values in ("x=1", "x=-1")] == [0, 1]
    assert status("blame", model) == 0
    assert status("blame", *with_fault(RESIDUAL, "-O0", "shape-inference", "fault-crash")) == 1
