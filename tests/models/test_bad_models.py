"""Damaged, senseless and unsupported ONNX files end in a message that names the cause."""

import numpy as np
import onnx
import pytest
from stairwell import check, cli, floats, normal, parse, refusal, save

ADD_WEIGHT = "(float[128] x) => (float[128] y) { y = Add(x, w) }"


def message_for_bytes(folder, data):
    (folder / "model.onnx").write_bytes(data)
    return refusal(folder / "model.onnx")


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n", "Git LFS"),
        (b"<!DOCTYPE html><html>Not found</html>", "not an ONNX model"),
        (parse(ADD_WEIGHT, w=normal(128)).SerializeToString()[:300], "cut short"),
        (onnx.ModelProto(ir_version=8).SerializeToString(), "no graph"),
    ],
    ids=["empty", "pointer", "html", "truncated", "no graph"],
)
def test_file_that_is_no_model(tmp_path, data, cause):
    assert cause in message_for_bytes(tmp_path, data)


@pytest.mark.parametrize(
    "body, words",
    [
        ("a = Add(x, y)  y = Relu(a)", ["cycle", "Relu_1"]),
        ("y = Add(x, ghost)", ["Add_0", "ghost"]),
        ("z = Relu(x)", ["output", "'y'"]),
        ("y = Relu(x)  y = Tanh(x)", ["Relu_0", "Tanh_1", "'y'"]),
        ("y = Add(x)", ["Add_0"]),
        ("y = Relu(x, x, x)", ["Relu_0"]),
        ("y = Concat(x, x)", ["Concat_0", "axis"]),
        ('y = Softmax<axis = "last">(x)', ["Softmax_0", "axis"]),
        ("y = Softmax<axis = 5>(x)", ["Softmax_0", "axis"]),
    ],
)
def test_senseless_graph(body, words):
    message = refusal(parse(f"(float[2] x) => (float[2] y) {{ {body} }}"))
    assert all(word in message for word in words), message


@pytest.mark.parametrize(
    "dims, cause",
    [
        ([129], "129"),
        ([-128], "negative"),
        ([2**40, 2**40], "too many"),
        ([2**40], "512"),
        ([1] * 40 + [128], "rank"),
    ],
)
def test_tensor_that_does_not_fit_its_shape(dims, cause):
    model = parse(ADD_WEIGHT, w=normal(128))
    model.graph.initializer[0].dims[:] = dims
    message = refusal(model)
    assert "'w'" in message and cause in message, message


def test_opset_out_of_range():
    for opset in 0, 30:
        model = parse("(float[2] x) => (float[2] y) { y = Relu(x) }", opset)
        assert f"opset {opset}" in refusal(model)


def test_function_that_calls_itself():
    model = parse(
        """(float[2] x) => (float[2] y) { y = local.Again(x) }
        <domain: "local", opset_import: ["local": 1]> Again (a) => (b) { b = local.Again(a) }"""
    )
    assert "Again" in refusal(model)


def test_unsorted_nodes_run():
    model = parse("(float[2] x) => (float[2] y) { y = Add(a, b)  b = Neg(x)  a = Exp(x) }")
    x = floats(1, 2)
    check(model, [x], [np.exp(x) - x])


def test_one_message_lists_every_unsupported_op_and_the_ir_still_prints(tmp_path):
    model = parse(
        """(float[2,2] x) => (float[2,2] y) {
          a = local.Warp(x)  b = Gemm(a, a)  c = Frobnicate(b)  y = local.Warp(c)
        }"""
    )
    message = refusal(model)
    assert message.count("error") == 1, message
    assert all(word in message for word in ["local.Warp", "Warp_0", "Frobnicate_2"]), message
    assert "Gemm" not in message
    assert "Frobnicate" in cli("ir", save(model, tmp_path), "--after", 0)


def with_external_weight(folder, location, offset=0):
    model = parse(ADD_WEIGHT, w=normal(128))
    weight = model.graph.initializer[0]
    onnx.external_data_helper.set_external_data(weight, str(location), offset, 512)
    weight.ClearField("raw_data")
    folder.mkdir(exist_ok=True)
    return save(model, folder)


def check_adds_weight(path):
    x = normal(128, seed=1)
    check(path, [x], [x + normal(128)])


@pytest.mark.parametrize("offset", [0, 3, 4096])
def test_external_data_at_any_offset(tmp_path, offset):
    (tmp_path / "weights ü.bin").write_bytes(bytes(offset) + normal(128).tobytes())
    check_adds_weight(with_external_weight(tmp_path, "weights ü.bin", offset))


def test_external_data_that_is_not_the_models_own(tmp_path):
    secret = tmp_path / "secret.bin"
    secret.write_bytes(normal(128).tobytes())
    folder = tmp_path / "model"
    folder.mkdir()
    (folder / "link.bin").symlink_to(secret)
    (folder / "short.bin").write_bytes(bytes(500))
    for location, cause in [
        (secret, "absolute"),
        ("../secret.bin", "outside"),
        ("link.bin", "outside"),
        ("short.bin", "too short"),
        ("missing.bin", "missing.bin"),
    ]:
        message = refusal(with_external_weight(folder, location))
        assert "'w'" in message and cause in message, message


def test_hugging_face_cache_opens(tmp_path):
    blobs, snapshot = tmp_path / "blobs", tmp_path / "snapshot"
    with_external_weight(blobs, "model.onnx_data").rename(blobs / "3fa1")
    (blobs / "77c0").write_bytes(normal(128).tobytes())
    snapshot.mkdir()
    (snapshot / "model.onnx").symlink_to("../blobs/3fa1")
    (snapshot / "model.onnx_data").symlink_to("../blobs/77c0")
    check_adds_weight(snapshot / "model.onnx")
