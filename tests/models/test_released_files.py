"""What users stored with a release must open, whole, and give the outputs that it gave then.

released/0.1.0.tar.xz was written by that release, and is never made anew. Its model has two
Winograd convolutions, and was compiled for any x86-64 CPU. It holds every stage that changed
anything, as text and as bytecode; a report; and three workspaces, whose edit sets a LeakyRelu's
slope to 0.5.
"""

import json
import platform
import tarfile
from pathlib import Path

import numpy as np
import pytest
from stairwell import assert_close, cli, run

ARCHIVE = Path(__file__).parent / "released" / "0.1.0.tar.xz"
with tarfile.open(ARCHIVE) as listing:
    STAGES = [name for name in listing.getnames() if name.startswith("stages/")]

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the files are for x86-64")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder)
    return folder


def assert_runs_as_released(stored, file, *options):
    outputs = run(stored / file, [np.load(stored / "x.npy")], *options)
    assert_close(outputs, [np.load(stored / "expected" / "model.npy")])


@pytest.mark.parametrize("stage", STAGES)
def test_an_exported_stage_runs(stored, stage):
    assert_runs_as_released(stored, stage)


def test_a_report_shows_its_stages_and_runs_its_pipeline(stored):
    report = stored / "report"
    stages = json.loads(cli("passes", report, "--json"))["stages"]
    expected = json.loads((stored / "expected" / "report-stages.json").read_text())
    assert [stage["pass"] for stage in stages] == expected
    assert "onnx.WinogradInput" in cli("ir", report, "--after", "onnx-fuse")
    assert json.loads(cli("graph", report, "--after", "onnx-fuse", "--json"))["nodes"]
    pipeline = (report / "pipeline.txt").read_text().strip()
    assert_runs_as_released(stored, "report/input.mlirbc", "--pipeline", pipeline)


@pytest.mark.parametrize("after", ["onnx-pack-weights", "onnx-fuse", "hoist-memory-pool"])
def test_a_workspace_runs_with_its_edit_and_its_inputs(stored, after):
    workspace = stored / f"edit-after-{after}.stairwell"
    assert_close(run(workspace), [np.load(stored / "expected" / f"edit-after-{after}.npy")])
    saved = json.loads(workspace.read_text())
    steps = [step.get("pass", "edit") for step in saved["recipe"]["pipeline"]["steps"]]
    stages = json.loads(cli("passes", workspace, "--json"))["stages"]
    assert [stage["pass"] for stage in stages[1:-3]] == steps
