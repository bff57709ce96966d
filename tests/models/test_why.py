"""The reasons that passes give."""

import functools
import json
import re

import onnx
import pytest
from stairwell import CHECKOUT, Refused, cli, normal, parse, save

SAMPLES = CHECKOUT / "resources" / "samples"


def why(*arguments):
    return json.loads(cli("why", *arguments, "--json"))["remarks"]


@pytest.mark.parametrize("name", ["attention", "digits", "residual"])
def test_adjacent_nodes_in_separate_kernels_have_a_reason(name):
    file = SAMPLES / name / f"{name}.onnx"
    kernels = [
        set(kernel["nodes"]) for kernel in json.loads(cli("profile", file, "--json"))["kernels"]
    ]
    declined = [set(each["nodes"]) for each in why(file, "--after=onnx-fuse", "--kind=missed")]
    nodes = onnx.load(file).graph.node
    makers = {output: node.name for node in nodes for output in node.output}
    pairs = [
        {makers[value], node.name} for node in nodes for value in node.input if value in makers
    ]
    apart = [
        pair
        for pair in pairs
        if pair <= set().union(*kernels) and not any(pair <= kernel for kernel in kernels)
    ]
    assert len(apart) > 2
    assert [pair for pair in apart if not any(pair <= each for each in declined)] == []


@pytest.fixture(scope="module")
def remarks_of(tmp_path_factory):
    model = parse(
        """(float[1,64,28,28] x, int64[3] at) => (float[1,64,28,3] z) {
          [conv] a = Conv<pads=[1,1,1,1]>(x, w)
          [point] b = Conv(a, p)
          [soft] c = Softmax<axis=1>(b)
          [pick] z = Gather<axis=3>(c, at) }""",
        w=normal(64, 64, 3, 3),
        p=normal(64, 64, 1, 1),
    )
    file = save(model, tmp_path_factory.mktemp("why"))
    return functools.cache(lambda node: why(file, "--cpu=haswell", "--threads=2", "--node", node))


@pytest.mark.parametrize(
    ("node", "name", "kind", "words"),
    [
        ("conv", "onnx-channels-last", "done", "vectors run along its 64 filters"),
        (
            "conv",
            "onnx-fuse",
            "missed",
            r"Conv \(conv\) is not fused with Conv \(point\), so 196 KiB .* a product",
        ),
        ("conv", "choose-schedules", "done", r"Winograd's algorithm is expected to take 0\.\d\d"),
        ("point", "choose-schedules", "done", r"tile of \d x \d+ .* of the 16 vector registers"),
        ("point", "choose-schedules", "done", "their 16 KiB fit in half of the L2 cache"),
        ("point", "choose-schedules", "done", "2 threads may share it, since it has 1,605,632 ops"),
        ("point", "optimize-memory-pools", "missed", "196 KiB is not computed in place"),
        ("pick", "onnx-fuse", "missed", "this Gather is no formula"),
        ("pick", "schedule-loops", "missed", "no threads|no vectors"),
        ("conv", "assembly", "missed", r"runs out of registers.*reloads: \d+"),
    ],
)
def test_a_decision_is_a_sentence_with_its_figures(remarks_of, node, name, kind, words):
    remarks = remarks_of(node)
    assert all(node in each["nodes"] for each in remarks)
    said = [each["message"] for each in remarks if (each["pass"], each["kind"]) == (name, kind)]
    assert any(re.search(words, message) for message in said), said


def test_an_unknown_node_is_refused():
    with pytest.raises(Refused, match="no node named 'none'"):
        why(SAMPLES / "digits" / "digits.onnx", "--node", "none")
