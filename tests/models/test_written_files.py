"""What commands write: never over an input, whole or not at all, and with nothing left behind."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import onnx
import pytest
from stairwell import BIN, CHECKOUT, Refused, cli, normal, parse, save

DIGITS = CHECKOUT / "resources" / "samples" / "digits"
PLUGIN = BIN.parent / "tests" / "plugins" / "libfaulty-passes.so"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Holds m.onnx with its external data m.data, and a temporary folder that must end empty."""
    model = parse("(float[2,64] x) => (float[2,64] y) { y = MatMul(x, w) }", w=normal(64, 64))
    onnx.save(model, tmp_path / "m.onnx", save_as_external_data=True, location="m.data")
    (tmp_path / "tmp%20").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp%20"))
    monkeypatch.chdir(tmp_path)
    yield tmp_path
    assert not list((tmp_path / "tmp%20").iterdir())


def everything():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def assert_refused(message, *arguments):
    before = everything()
    with pytest.raises(Refused, match=message):
        cli(*arguments)
    assert everything() == before


def start(*arguments, limit=()):
    command = [*limit, BIN / "stairwell-cli", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(
    "command, output",
    [
        ("export --emit shared", "out.so"),
        ("export --emit bytecode", "out"),
        ("ir", "out"),
        ("graph", "out.dot"),
        ("memory", "out.csv"),
        ("profile --runs 1", "out.json"),
    ],
)
def test_no_command_replaces_the_model(command, output, link):
    link("m.onnx", output)
    assert_refused("is the input m.onnx", *command.split(), "m.onnx", "-o", output)


@pytest.mark.parametrize("victim", ["m.onnx", "x.npy", "data/input_0.npy"])
def test_no_input_is_replaced(victim):
    Path("data").mkdir()
    for name in "x.npy", "data/input_0.npy":
        np.save(name, normal(2, 64))
    given = "--input", "x=x.npy", "--data", "data"
    assert_refused("would be lost", "export", "m.onnx", *given, "--emit", "mlir", "-o", victim)


def test_plugin_and_dumps_are_inputs():
    shutil.copy(PLUGIN, "plugin.so")
    options = "--load-pass-plugin", "./plugin.so", "--emit", "shared", "-o", "plugin.so"
    assert_refused("would be lost", "export", "m.onnx", *options)
    cli("export", "m.onnx", "--emit", "mlir", "--after", 0, "-o", "w.mlir")
    assert_refused("would be lost", "ir", "w.mlir", "-o", "w.mlir")
    cli("export", "m.onnx", "--emit", "report", "-o", "report")
    assert_refused("would be lost", "ir", "report", "-o", "report/00_input.mlir")
    cli("graph", "report", "-o", "report/graph.svg")


def test_expected_output_is_not_replaced():
    cli("run", "m.onnx", "--output-dir", "g")
    for option in ("--expect", "g/output_0.npy"), ("--input", "g/output_0.npy"), ("--data", "g"):
        assert_refused("would be lost", "run", "m.onnx", "--seed", 1, *option, "--output-dir", "g")


def test_opt_keeps_its_input_and_an_old_output():
    Path("good.mlir").write_text("func.func @f() { return } // a comment")
    Path("bad.mlir").write_text("func.func @f() {")
    before = everything()
    for source in "good.mlir", "bad.mlir":
        assert subprocess.run([BIN / "stairwell-opt", source, "-o", "good.mlir"]).returncode == 1
    assert everything() == before


def test_header_replaces_only_its_own_kind():
    Path("x.h").write_text("int mine(void);")
    export = "export", "m.onnx", "--emit", "shared", "-o", "x.so"
    assert_refused("x.h is where the header goes", *export)
    Path("x.h").unlink()
    cli(*export)
    cli(*export, "--symbol-prefix", "again_")
    assert "again_run_main_graph" in Path("x.h").read_text()


def test_reduce_replaces_nothing():
    Path("command.txt").write_text("mine")
    assert_refused("command.txt would be replaced", "reduce", "m.onnx", "-o", ".")
    assert_refused("nothing to reduce", "reduce", "m.onnx", "-o", "new/folder")


def test_library_stays_if_its_header_cannot_be_written():
    Path("x.so").write_text("the old library")
    Path("x.h").mkdir()
    assert_refused("x.h: cannot be written", "export", "m.onnx", "--emit", "shared", "-o", "x.so")


def test_outputs_are_those_of_one_run(folder):
    three = parse("(float[2] x) => (a, b, c) { a = Neg(x)  b = Abs(x)  c = Exp(x) }")
    cli("run", save(three, folder), "--output-dir", "g")
    for name in "output_1.pb", "output_01.npy", "my_output_1.npy":
        Path("g", name).touch()
    cli("run", "m.onnx", "--output-dir", "g")
    assert set(os.listdir("g")) == {
        "output_0.npy",
        "output_1.pb",
        "output_01.npy",
        "my_output_1.npy",
    }
    Path("g/output_2.npy").mkdir()
    assert_refused("output_2.npy", "run", "model.onnx", "--output-dir", "g")


@pytest.mark.parametrize("kind, name", [("shared", "x.so"), ("mlir", "x%s"), ("report", "x%")])
def test_percent_signs_in_names(kind, name):
    Path("a%20b").mkdir()
    cli("export", "m.onnx", "--emit", kind, "-o", Path("a%20b", name))
    assert set(os.listdir("a%20b")) - {"x.h"} == {name}
    assert not list(Path().rglob(".*"))


def test_link_to_nothing_is_written_through():
    os.symlink("new.mlir", "link.mlir")
    cli("ir", "m.onnx", "-o", "link.mlir")
    assert Path("link.mlir").is_symlink() and "llvm.func" in Path("new.mlir").read_text()


def test_standard_output_is_written_and_not_replaced():
    Path("log").write_text("earlier lines\n")
    with Path("log").open("a") as log:
        command = [BIN / "stairwell-cli", "ir", "m.onnx", "-o", "/dev/stdout"]
        subprocess.run(command, stdout=log, check=True)
    assert Path("log").read_text().startswith("earlier lines\n")
    assert "llvm.func" in Path("log").read_text()


@pytest.mark.parametrize(
    "command, name",
    [
        ("export --emit mlir -o out", "out"),
        ("export --emit shared -o out", "tmp%20/"),
        ("export --emit report -o out", "tmp%20/"),
        ("run --output-dir new/out", "new/out/output_0.npy"),
    ],
)
def test_file_size_limit_names_the_file(command, name):
    before = everything()
    process = start(*command.split(), "m.onnx", limit=["prlimit", "--fsize=300"])
    message = process.communicate()[1]
    assert process.returncode == 1 and name in message and "too large" in message, message
    assert everything() == before


def test_missing_temporary_folder_is_named(monkeypatch):
    monkeypatch.setenv("TMPDIR", "absent")
    assert_refused("absent: cannot be written: No such file", "run", "m.onnx")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("kind, sign", [("shared", "tmp%20/*/0.o"), ("report", ".*/00_input.mlir")])
def test_stopped_export_leaves_nothing(kind, sign, stop):
    before = everything()
    process = start("export", DIGITS / "digits.onnx", "--emit", kind, "-o", "out")
    wait_for(lambda: any(Path().glob(sign)))
    os.killpg(process.pid, stop)
    process.communicate()
    assert process.returncode != 0
    assert everything() == before


def test_external_data_cut_short_during_a_run():
    model = parse("(int64[2] at) => (float[2,64] y) { y = Gather(w, at) }", w=normal(4096, 64))
    onnx.save(model, "table.onnx", save_as_external_data=True, location="table.data")
    # The run waits for its input, with the weights mapped.
    os.mkfifo("at.csv")
    process = start("run", "table.onnx", "--input", "at.csv")
    with Path("at.csv").open("w") as rows:
        os.truncate("table.data", 0)
        rows.write("7, 4000")
    message = process.communicate()[1]
    assert process.returncode == 1 and "table.data: the file was cut short" in message, message
