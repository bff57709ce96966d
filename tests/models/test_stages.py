"""Stages that are exported and opened again."""

import json

import pytest
from stairwell import CHECKOUT, cli

SAMPLES = CHECKOUT / "resources" / "samples"


@pytest.mark.parametrize(
    ("name", "level", "form"), [("attention", "-O3", "mlir"), ("residual", "-O0", "bytecode")]
)
def test_every_exported_stage_gives_the_same_results(tmp_path, name, level, form):
    model = SAMPLES / name / f"{name}.onnx"
    stages = json.loads(cli("passes", model, level, "--json"))["stages"][:-3]
    assert stages[-1]["pass"] == "convert-krnl-to-llvm"
    for stage in stages:
        if stage["changed"]:
            file = tmp_path / f"{stage['index']}-{stage['pass']}.{form}"
            cli("export", model, level, "--emit", form, "--after", stage["index"], "-o", file)
            report = cli("run", file, "--data", model.parent / "test_data_set_0", "--json")
            assert json.loads(report)["outputs"][0]["agrees"]
