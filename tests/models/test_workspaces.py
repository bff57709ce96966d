"""Workspaces on the command line, and edits of the IR under changes to all that comes before."""

import json
import re

import numpy as np
import onnx
import pytest
from stairwell import (
    CHECKOUT,
    Refused,
    assert_close,
    cli,
    normal,
    onnx_runtime,
    parse,
    passes_of,
    refusal,
    run,
    save,
)

SUM = """func.func @twice(%in: memref<4xf32>, %out: memref<4xf32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %in[%i] : memref<4xf32>
    %first = arith.addf %x, %x : f32
    %second = arith.addf %x, %x : f32
    %product = arith.mulf %first, %second : f32
    affine.store %product, %out[%i] : memref<4xf32>
  }
  return
}
"""


def network(middle="Relu(b)", last="LeakyRelu<alpha=0.25>(c)", first="Relu(a)", seed=0):
    """Three layers that look alike, so that an edit has wrong places to land in."""
    weights = {f"w{layer}": normal(8, 8, 1, 1, seed=seed + layer) for layer in range(3)}
    return parse(
        f"""(float[N,8,5,6] x) => (float[N,8,5,6] y) {{
          [conv0] a = Conv(x, w0)  [act0] r = {first}
          [conv1] b = Conv(r, w1)  [act1] s = {middle}
          [conv2] c = Conv(s, w2)  [act2] y = {last} }}""",
        **weights,
    )


def write(folder, recipe, **fields):
    path = folder / "work.stairwell"
    path.write_text(json.dumps({"version": 1, "recipe": recipe, **fields}))
    return path


def edited(folder, model, after, change, passes=None):
    """A workspace in which `change` has rewritten the text of a stage, and its passes."""
    file = save(model, folder)
    passes = passes or passes_of(file)
    text = cli("ir", file, "--pipeline", ",".join(passes), "--after", after)
    assert change(text) != text
    steps = [{"pass": name} for name in passes]
    steps.insert(passes.index(after) + 1, {"edited_text": change(text)})
    return write(folder, {"file": file.name, "pipeline": {"steps": steps}}), passes


def without(passes, *names):
    return "--pipeline", ",".join(name for name in passes if name not in names)


def second_relu(replacement):
    def change(text):
        found = list(re.finditer(r'(%\d+) = onnx.Relu "\w+" (%\d+) : (.*)', text))[1]
        return text[: found.start()] + found.expand(replacement) + text[found.end() :]

    return change


EDITS = {
    "renamed": (second_relu(r'\1 = "onnx.Tanh"(\2) : (\3) -> \3'), network("Tanh(b)")),
    "attribute": (
        lambda text: text.replace("alpha = 0.25", "alpha = 0.5"),
        network(last="LeakyRelu<alpha=0.5>(c)"),
    ),
    "inserted": (
        second_relu(r'%n = "onnx.Neg"(\2) : (\3) -> \3' "\n" r'\1 = "onnx.Relu"(%n) : (\3) -> \3'),
        network("Neg(b) s2 = Relu(s)"),
    ),
    "replaced": (second_relu(r'\1 = "onnx.Mul"(\2, \2) : (\3, \3) -> \3'), network("Mul(b, b)")),
}
EDITS["inserted"][1].graph.node[5].input[0] = "s2"


@pytest.mark.parametrize("kind", EDITS)
@pytest.mark.parametrize("change", ["nothing", "pass", "size", "target", "level"])
def test_an_edit_is_applied_to_the_new_ir(tmp_path, kind, change):
    rewrite, meant = EDITS[kind]
    workspace, passes = edited(tmp_path, network(), "onnx-sink-reshapes", rewrite)
    options, gone = {
        "nothing": ((), "onnx.Conv"),
        "pass": (without(passes, "onnx-channels-last"), "onnx.ChannelsLastConv"),
        "size": (("--dim", "N=2"), "tensor<?"),
        "target": (("--cpu", "generic", "--threads", 3), "krnl.threads = 2"),
        "level": (("-O0",), "onnx.ChannelsLast"),
    }[change]
    assert gone not in cli("ir", workspace, "--after", "edit", *options)
    x = normal(2, 8, 5, 6)
    assert_close(run(workspace, [x], *options), onnx_runtime(meant, [x]), atol=1e-4)


def second_relu_to_tanh(text):
    found = list(re.finditer(r"arith.select %\d+, %cst\w*, (%\d+)", text))[1]
    return text[: found.start()] + found.expand(r"math.tanh \1") + text[found.end() :]


@pytest.mark.parametrize("options", [(), ("--dim", "N=2"), ("--cpu", "generic")])
def test_an_edit_of_a_formula_is_applied_to_the_new_ir(tmp_path, options):
    workspace, _ = edited(tmp_path, network(), "onnx-fuse", second_relu_to_tanh)
    x = normal(2, 8, 5, 6)
    assert_close(run(workspace, [x], *options), onnx_runtime(network("Tanh(b)"), [x]), atol=1e-4)


def test_an_edit_of_an_axis_does_not_cross_a_change_of_layout(tmp_path):
    softmax = second_relu(r'\1 = "onnx.Softmax"(\2) <{axis = 1 : si64}> : (\3) -> \3')
    passes = ["shape-inference", "onnx-decompose", "cse"]
    workspace, _ = edited(tmp_path, network(), "cse", softmax, passes)
    message = refusal(
        workspace, [], "--pipeline", "shape-inference,onnx-decompose,onnx-channels-last,cse"
    )
    assert "the edit no longer fits" in message and "another type" in message


def test_an_edit_that_broadcasts_does_not_cross_a_change_of_layout(tmp_path):
    scale = second_relu(
        "%c = onnx.Constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>\n"
        r'\1 = "onnx.Mul"(\2, %c) : (\3, tensor<6xf32>) -> \3'
    )
    passes = ["shape-inference", "onnx-decompose", "cse"]
    workspace, _ = edited(tmp_path, network(), "cse", scale, passes)
    changed = "shape-inference,onnx-decompose,onnx-channels-last,cse"
    assert "another type" in refusal(workspace, [], "--pipeline", changed)


def test_an_edit_of_one_of_two_twins_is_a_conflict_at_its_line(tmp_path):
    workspace, _ = edited(tmp_path, SUM, "cse", lambda text: text.replace("addf", "subf"), ["cse"])
    message = refusal(workspace, [], "--pipeline", "")
    assert re.match(r"-:5:\d+: error: the edit no longer fits .*'arith.addf'", message)


def test_an_edit_takes_its_operands_from_the_new_ir(tmp_path):
    workspace, _ = edited(tmp_path, SUM, "cse", lambda text: text.replace("mulf", "divf"), ["cse"])
    assert "arith.divf %1, %2" in cli("ir", workspace, "--pipeline", "", "--after", "edit")


def test_an_edit_of_a_shared_kernel_is_not_applied_to_one_user_alone(tmp_path):
    model = parse(
        """(float[64] a, float[64] b) => (float[64] c, float[64] d) {
          [one] c = Abs(a)  [two] d = Abs(b) }"""
    )
    workspace, passes = edited(
        tmp_path, model, "outline-kernels", lambda text: text.replace("math.absf", "arith.negf")
    )
    x = normal(64)
    assert_close(run(workspace, [x, x], "--threads", 1), [-x, -x])
    assert "the edit no longer fits" in refusal(workspace, [], *without(passes, "outline-kernels"))


@pytest.mark.parametrize("stage", range(12, 32))
def test_a_merge_can_make_any_change_that_a_pass_makes(tmp_path, stage):
    """The base differs from the IR by a comment alone, so the merge must give the edited text."""
    file = CHECKOUT / "resources" / "samples" / "attention" / "attention.onnx"
    before, after = (cli("ir", file, "--after", index) for index in (stage, stage + 1))
    steps = [{"pass": name} for name in passes_of(file)[:stage]]
    steps.append({"edited_text": after, "base": {"text": before + "// another text\n"}})
    workspace = write(tmp_path, {"file": str(file), "pipeline": {"steps": steps}})
    assert cli("ir", workspace, "--after", "edit") == after


def test_a_report_keeps_the_edits(tmp_path):
    meant = network("Tanh(b)")
    workspace, _ = edited(tmp_path, network(), "onnx-fuse", second_relu_to_tanh)
    cli("export", workspace, "--emit", "report", "-o", tmp_path / "report")
    (tmp_path / "model.onnx").unlink()
    x = normal(1, 8, 5, 6)
    outputs = run(tmp_path / "report" / "edits.stairwell", [x])
    assert_close(outputs, onnx_runtime(meant, [x]), atol=1e-4)


def test_probes_see_the_edit(tmp_path):
    meant = network("Tanh(b)")
    workspace, _ = edited(tmp_path, network(), "onnx-fuse", second_relu_to_tanh)
    x = normal(1, 8, 5, 6)
    np.save(tmp_path / "x.npy", x)
    for node, tensor in [("conv0", "a"), ("conv2", "c")]:
        folder = tmp_path / node
        cli(
            "probe",
            workspace,
            "--input",
            tmp_path / "x.npy",
            "--node",
            node,
            "--output-dir",
            folder,
        )
        probed = onnx.ModelProto.FromString(meant.SerializeToString())
        probed.graph.output[0].name = tensor
        assert_close([np.load(folder / "output_0.npy")], onnx_runtime(probed, [x]), atol=1e-4)


def test_a_workspace_gives_its_inputs_and_tolerance_and_options_overrule_them(tmp_path):
    save(SUM, tmp_path)
    steps = [{"pass": "cse", "disabled": True}, {"pass": "lower-affine"}]
    workspace = write(
        tmp_path,
        {"file": "model.mlir", "pipeline": {"steps": steps}},
        inputs={"values": ["input_0=3"]},
        run={"absolute_tolerance": 2, "runs": 3},
    )
    assert cli("ir", workspace).count("arith.addf") == 2
    assert_close(run(workspace), [np.full(4, 36, np.float32)])
    assert_close(run(workspace, [], "--values", "input_0=1"), [np.full(4, 4, np.float32)])
    np.save(tmp_path / "near.npy", np.full(4, 37, np.float32))
    cli("run", workspace, "--expect", tmp_path / "near.npy")
    with pytest.raises(Refused, match="differ"):
        cli("run", workspace, "--expect", tmp_path / "near.npy", "--atol", 0.5)
    assert json.loads(cli("bench", workspace, "--json"))["runs"] == 3


def test_a_workspace_starts_no_pass_that_writes_files(tmp_path):
    save(SUM, tmp_path)
    steps = [{"pass": f"snapshot-op-locations{{filename={tmp_path / 'written'}}}"}]
    cli("ir", write(tmp_path, {"file": "model.mlir", "pipeline": {"steps": steps}}))
    assert not (tmp_path / "written").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 1, "recipe"', "not JSON"), ('{"version": 2}', "newer"), ("{}", "no version")],
)
def test_a_bad_workspace_is_refused(tmp_path, text, cause):
    (tmp_path / "bad.stairwell").write_text(text)
    assert cause in refusal(tmp_path / "bad.stairwell")
