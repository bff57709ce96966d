"""Models at and past the limits of memory and disk."""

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
    assert "not enough memory" in refusal(parse(SUMS_OF_ONES), [ints(2**40)])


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


def test_saving_to_a_link_keeps_the_link(tmp_path):
    target, link = tmp_path / "target.mlir", tmp_path / "link.mlir"
    target.touch()
    link.symlink_to(target)
    cli("ir", DIGITS, "--after", 0, "-o", link)
    assert link.is_symlink() and "onnx.Conv" in target.read_text()
