"""Models at and past the limits of memory and disk."""

import os
import subprocess

import numpy as np
import onnx
import pytest
from stairwell import BIN, CHECKOUT, check, cli, ints, memory_cap, normal, parse, refusal, save

DIGITS = CHECKOUT / "resources" / "samples" / "digits" / "digits.onnx"
SUMS_OF_ONES = """(int64[1] count) => (float[N] y) {
  ones = ConstantOfShape<value = float[1] {1}>(count)  axis = Constant<value_int = 0>()
  y = CumSum(ones, axis)
}"""


def limited(limit, *arguments, **options):
    command = [*limit, BIN / "stairwell-cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def test_run_that_needs_more_than_the_machine_has():
    message = refusal(parse(SUMS_OF_ONES), [ints(2**40)])
    assert "not enough memory for node 'ConstantOfShape_0'" in message, message
    assert "4,398,046,511,104 bytes" in message, message


@pytest.mark.parametrize(
    "ending, place", [("y = Identity(sums)", "output 'y'"), ("y = Det(sums)", "the memory pool")]
)
def test_shortage_of_memory_names_the_place(ending, place):
    model = parse(f"(float[N,1] a, float[1,N] b) => (y) {{ sums = Add(a, b)  {ending} }}")
    message = refusal(model, [normal(2**20, 1), normal(1, 2**20)])
    assert "not enough memory for " + place in message, message


def test_run_under_a_memory_cap(tmp_path):
    command = "run", save(parse(SUMS_OF_ONES), tmp_path), "--values"
    assert limited(memory_cap(500), *command, f"count={2**20}").returncode == 0
    result = limited(memory_cap(500), *command, f"count={2**28}")
    assert result.returncode == 1 and "not enough memory" in result.stderr, result.stderr


def test_running_out_of_memory_names_the_place(tmp_path):
    model = parse("(float[300000000] x) => (float[300000000] y) { y = Relu(x) }")
    result = limited(memory_cap(500), "run", save(model, tmp_path))
    assert result.returncode == 3, result.stderr
    assert "memory" in result.stderr and "while reading the inputs" in result.stderr


def test_weights_over_two_gigabytes(tmp_path):
    rows, width = 600_000, 1024
    model = parse("(int64[2] rows) => (float[2,1024] y) { y = Gather(table, rows) }")
    table = model.graph.initializer.add(name="table", dims=[rows, width], data_type=1, raw_data=b"")
    onnx.external_data_helper.set_external_data(table, "table.bin", 0, rows * width * 4)
    table.ClearField("raw_data")
    last = normal(width)
    with (tmp_path / "table.bin").open("wb") as sparse:
        sparse.seek((rows - 1) * width * 4)
        sparse.write(last.tobytes())
    check(save(model, tmp_path), [ints(rows - 1, 7)], [np.stack([last, 0 * last])])


@pytest.mark.parametrize("kind", ["mlir", "bytecode", "asm", "obj", "shared"])
def test_full_disk_leaves_the_old_file_whole(tmp_path, kind):
    old = tmp_path / "model.out"
    old.write_text("the old file")
    command = "export", DIGITS, "--emit", kind, "-o", old
    # With SIGXFSZ ignored, as Python has it, a write past the limit fails as on a full disk.
    result = limited(["prlimit", "--fsize=8192"], *command, restore_signals=False)
    assert result.returncode == 1 and "too large" in result.stderr, result.stderr
    assert old.read_text() == "the old file"
    assert list(tmp_path.iterdir()) == [old]


@pytest.mark.parametrize(
    "kind, mark", [("mlir", b"llvm.func"), ("obj", b"ELF"), ("shared", b"ELF")]
)
def test_replacing_a_file_keeps_its_links_and_permissions(tmp_path, kind, mark):
    target, link = tmp_path / "target.out", tmp_path / "link.out"
    target.touch(0o600)
    link.symlink_to(target)
    cli("export", DIGITS, "--emit", kind, "-o", link)
    assert link.is_symlink() and mark in target.read_bytes()
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("kind", ["mlir", "shared"])
def test_protected_file_is_not_replaced(tmp_path, kind):
    old = tmp_path / "model.out"
    old.write_text("the old file")
    old.chmod(0o444)
    as_any_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    result = limited(as_any_user, "export", DIGITS, "--emit", kind, "-o", old)
    assert result.returncode == 1 and "Permission denied" in result.stderr, result.stderr
    assert old.read_text() == "the old file"
