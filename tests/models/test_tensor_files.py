"""Tensor files that NumPy and ONNX wrote go through a model that returns its input."""

from pathlib import Path

import numpy as np
import onnx
import pytest
from stairwell import Refused, cli

VALUES = np.arange(24).reshape(2, 3, 4) * 5 % 23


def echo(folder: Path, element: str, *options: object) -> np.ndarray:
    tensor = f"tensor<?x3x4x{element}>"
    model = folder / "echo.mlir"
    model.write_text(f"""
      func.func @f(%x: {tensor} {{onnx.name = "pixels"}}) -> {tensor} {{
        %y = "onnx.Identity"(%x) : ({tensor}) -> {tensor}
        return %y : {tensor}
      }}""")
    cli("run", model, "-O0", "--output-dir", folder, *options)
    return np.asarray(np.load(folder / "output_0.npy"))


@pytest.mark.parametrize(
    ("element", "dtype", "order"),
    [("f32", ">f4", "F"), ("f16", "<f2", "F"), ("i64", ">i8", "C"), ("ui16", "<u2", "C")],
)
def test_npy_in_either_byte_and_memory_order(tmp_path, element, dtype, order):
    with (tmp_path / "in put.NPY").open("wb") as file:
        np.lib.format.write_array(file, VALUES.astype(dtype, order=order), version=(2, 0))
    result = echo(tmp_path, element, "--input", tmp_path / "in put.NPY")
    assert result.dtype == np.dtype(dtype).newbyteorder("=")
    np.testing.assert_array_equal(result, VALUES)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_npz_by_name(tmp_path, save):
    save(tmp_path / "in.npz", other=np.zeros(1), pixels=VALUES > 9)
    result = echo(tmp_path, "i1", "--input", f"pixels={tmp_path / 'in.npz'}")
    np.testing.assert_array_equal(result, VALUES > 9)


@pytest.mark.parametrize(("element", "code"), [("i8", 3), ("f16", 10), ("bf16", 16), ("ui32", 12)])
def test_pb_with_typed_fields(tmp_path, element, code):
    tensor = onnx.helper.make_tensor("", code, VALUES.shape, VALUES.ravel().tolist())
    onnx.save_tensor(tensor, tmp_path / "input_0.pb")
    np.testing.assert_array_equal(echo(tmp_path, element, "--data", tmp_path), VALUES)


def test_csv_as_numpy_saves_it(tmp_path):
    np.savetxt(tmp_path / "in.csv", VALUES.reshape(2, 12), delimiter=",", header="two images")
    np.testing.assert_array_equal(echo(tmp_path, "i32", "--input", tmp_path / "in.csv"), VALUES)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda good: good, r"'pixels' needs float32 \?x3x4, and got int64 2x3x4"),
        (lambda good: good[:-8], "needs 192 bytes, and it holds 184"),
        (lambda good: good[:40], "ends inside its .npy header"),
        (lambda good: good.replace(b"<i8", b"<c8"), "NumPy's type '<c8'"),
        (lambda good: good.replace(b"(2, 3", b"(2,-3"), "negative size -3"),
        (lambda good: b"", "the file is empty"),
        (lambda good: b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ],
)
def test_bad_npy(tmp_path, damage, message):
    path = tmp_path / "in.npy"
    np.save(path, VALUES)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(Refused, match=message):
        echo(tmp_path, "f32", "--input", path)
