"""Old opsets keep their own meaning, and model-local functions are inlined."""

import numpy as np
import onnx
import pytest
from batches import Case, check_cases
from stairwell import check, cli, floats, ints, normal, one_node, parse, refusal, save

X = normal(2, 3, 4)
IMAGE = normal(1, 4, 5, 6)

AGAINST_ONNX_RUNTIME = {
    "axes of a reduction": ("ReduceL2", [X], 11, {"axes": [0, -1], "keepdims": 0}),
    "axes of Unsqueeze": ("Unsqueeze", [X], 11, {"axes": [0, -1]}),
    "bounds of Clip": ("Clip", [X], 7, {"min": -0.5}),
    "pads and value": ("Pad", [X], 7, {"pads": [0, 1, 0, 0, 0, 2], "value": 1.5}),
    "slice": ("Slice", [X], 9, {"starts": [1], "ends": [-1], "axes": [2]}),
    "split": ("Split", [X], 11, {"split": [1, 3], "axis": 2, "outputs": 2}),
    "k": ("TopK", [X], 9, {"k": 2, "outputs": 2}),
    "flattening LogSoftmax": ("LogSoftmax", [X], 11, {}),
    "flattening Hardmax": ("Hardmax", [X], 11, {"axis": 0}),
    "Upsample": ("Upsample", [IMAGE], 7, {"scales": [1.0, 1.0, 2.0, 1.5], "mode": "linear"}),
    "first Resize": ("Resize", [IMAGE, floats(1, 1, 0.6, 1.5)], 10, {"constants": [1]}),
    "bilinear GridSample": ("GridSample", [IMAGE, normal(1, 3, 2, 2)], 16, {"mode": "bilinear"}),
    "RoiAlign": ("RoiAlign", [IMAGE, floats(0.5, 1, 4, 3.5)[None], ints(0)], 10, {}),
    "axis of DFT": ("DFT", [normal(2, 3, 4, 1)], 17, {}),
    "Scatter": ("Scatter", [X, np.ones((1, 2, 2), np.int64), normal(1, 2, 2)], 9, {}),
}


@pytest.mark.parametrize("case", AGAINST_ONNX_RUNTIME)
def test_old_spelling(case):
    op, inputs, opset, options = AGAINST_ONNX_RUNTIME[case]
    check(*one_node(op, inputs, opset, **options))


def test_opset_6_broadcasts_from_an_axis():
    b = normal(3)
    check(*one_node("Add", [X, b], 6, broadcast=1, axis=1), [X + b[:, None]])
    check(*one_node("PRelu", [X, b], 6), [np.where(X < 0, X * b[:, None], X)])


def test_group_normalization_18_scales_whole_groups():
    groups = IMAGE.reshape(1, 2, -1)
    y = (groups - groups.mean(2, keepdims=True)) / np.sqrt(groups.var(2, keepdims=True) + 1e-5)
    y = y * floats(2, 3)[:, None] + floats(-1, 1)[:, None]
    inputs = [IMAGE, floats(2, 3), floats(-1, 1)]
    check(*one_node("GroupNormalization", inputs, 18, num_groups=2), [y.reshape(IMAGE.shape)])


def test_dropout_mask_had_the_type_of_the_data():
    check(*one_node("Dropout", [X], 7, outputs=2, ratio=0.3), [X, np.ones_like(X)])


def test_functions_nest_and_pass_attributes_on():
    model = parse(
        """(float[2,3,4] x) => (float[2,3,4] y, float[2,3,4] z) {
          y = local.Twice<slope = 0.5>(x)  z = local.Leak(x)
        }
        <domain: "local", opset_import: ["": 20, "local": 1]> Twice <slope> (a) => (c) {
          b = local.Leak<alpha: float = @slope>(a)  c = local.Leak<alpha: float = @slope>(b)
        }
        <domain: "local", opset_import: ["": 20]> Leak <alpha: float = 0.125> (a) => (b) {
          b = LeakyRelu<alpha: float = @alpha>(a)
        }"""
    )
    check(model, [X], [np.where(X < 0, X / 4, X), np.where(X < 0, X / 8, X)])


def test_sparse_initializer():
    model = parse("(float[2,3] x) => (float[2,3] y) { y = Add(x, w) }")
    values = onnx.numpy_helper.from_array(floats(5, 7), "w")
    indices = onnx.numpy_helper.from_array(np.array([[0, 1], [1, 2]]))
    model.graph.sparse_initializer.append(onnx.helper.make_sparse_tensor(values, indices, [2, 3]))
    x = normal(2, 3)
    check(model, [x], [x + floats(0, 5, 0, 0, 0, 7).reshape(2, 3)])


def importing(model, *opsets):
    del model.opset_import[:]
    model.opset_import.extend(onnx.helper.make_opsetid(*opset) for opset in opsets)


SOFTMAX = np.exp(X) / np.exp(X).sum(-1, keepdims=True)


@pytest.mark.parametrize("opsets", [[("", 11), ("", 13)], [("ai.onnx", 13), ("", 11)]])
def test_highest_import_of_the_default_domain_counts(opsets):
    model, inputs = one_node("Softmax", [X])
    importing(model, *opsets)
    check(model, inputs, [SOFTMAX])

    model = parse(
        """(float[2,3,4] x) => (y) { y = local.F(x) }
        <domain: "local", opset_import: ["": 11]> F (a) => (b) { b = Softmax(a) }""",
        opset=11,
    )
    importing(model.functions[0], *opsets)
    check(model, [X], [SOFTMAX])


@pytest.mark.parametrize("opset", [27, 29])
def test_newer_opset_compiles(opset):
    check(*one_node("Relu", [X], opset), [np.maximum(X, 0)])


def test_what_newer_opsets_add_to_old_ops():
    x, by = np.array([-8, -8, 8, -8, 3], np.int8), np.array([1, 8, 9, -1, 6], np.int8)
    limits = [np.float16(1), np.float16(4), np.float16(1.5)]
    cases = [
        Case("BitShift", [x, by], {"direction": "RIGHT"}, expected=np.int8([-4, -1, 0, -1, 0])),
        Case("BitShift", [x, by], {"direction": "LEFT"}, expected=np.int8([-16, 0, 0, 0, -64])),
        Case("Mod", [floats(-5, 5, -1), floats(3, -3, np.inf)], expected=floats(1, -1, np.inf)),
        Case("Range", limits, {"stash_type": 1}, expected=np.float16([1, 2.5])),
        Case(
            "MeanVarianceNormalization", [X], {"axes": [0, 1, 2]}, expected=(X - X.mean()) / X.std()
        ),
    ]
    for form in ("static", "folded"):
        check_cases(cases, form, opset=29)


@pytest.mark.parametrize(
    "op, inputs, opset, attributes",
    [
        ("HammingWindow", [np.int64(4)], 29, {}),
        ("SpaceToDepth", [normal(1, 2, 2, 2)], 28, {"blocksize": 2, "mode": "CRD"}),
        ("Log1p", [X], 29, {}),
        ("Relu", [X], 99, {}),
    ],
)
def test_op_that_may_have_changed_opens_but_is_refused(op, inputs, opset, attributes, tmp_path):
    model, fed = one_node(op, inputs, opset, **attributes)
    assert op in cli("ir", save(model, tmp_path), "--after", "0")
    assert f"{op} of opset {opset}, in node 'node'" in refusal(model, fed)


def test_subgraphs_of_ir_version_3_list_initializers_as_inputs():
    model = parse(
        """(bool c, int64 n, float[2] x) => (float[2] y, float[2] z, float[2] s) {
          y = If(c) <then_branch = a (float[2] w) => (float[2] p) { p = Add(x, w) },
                     else_branch = b () => (float[2] q) { q = Neg(x) }>
          z = Loop(n, c, x) <body = step (int64 i, bool go, float[2] v, float[2] w)
              => (bool on, float[2] u) { on = Identity(go)  u = Mul(v, w) }>
          s = Scan(x) <num_scan_inputs = 1, body = each (float[2] w, float e) => (float f) {
            all = Mul(e, w)  f = ReduceSum<keepdims = 0>(all)
          }>
        }""",
        opset=9,
    )
    model.ir_version = 3
    w, x = floats(2, 3), floats(1, -1)
    for node in model.graph.node:
        subgraph = next(attribute.g for attribute in node.attribute if attribute.g.input)
        subgraph.initializer.append(onnx.numpy_helper.from_array(w, "w"))
    check(model, [np.True_, np.int64(2), x], [x + w, x * w * w, x * 5])
