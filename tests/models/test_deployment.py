"""Exports on other CPUs, with the caller's threads, with mapped weights, and as onnx-mlir's."""

import ctypes
import errno
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from exported import (
    CALLERS,
    CLANG,
    DIGITS,
    assert_classifies,
    call,
    export_digits,
    needed_libraries,
)
from outside_tools import LLVM_TOOLS, needs
from stairwell import BIN, Refused, assert_close, cli, normal, parse, save

TWICE = "(float[2,3] x) => (float[2,3] y) { y = Add(x, x) }"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@needs("qemu-x86_64")
@pytest.mark.parametrize(
    ("cpus", "machine", "missing"),
    [
        ("x86-64-v3", "Nehalem", "avx2"),
        ("x86-64-v4,haswell", "SandyBridge", "avx2"),
        ("znver4", "Haswell", "avx512f"),
    ],
)
def test_a_cpu_that_lacks_a_feature_gets_its_name(cpus, machine, missing):
    call(*CLANG, "main.c", export_digits("shared", "--cpu", cpus))
    command = ["qemu-x86_64", "-cpu", machine, "./a.out"]
    result = subprocess.run(command, input=bytes(4 * 28 * 28), capture_output=True, timeout=120)
    assert result.returncode == 1 and f"this CPU lacks {missing},".encode() in result.stderr


@needs("qemu-x86_64")
@pytest.mark.parametrize("kind", ["obj", "shared"])
def test_each_machine_takes_the_best_version_that_it_can_run(kind):
    model = export_digits(kind, "--cpu", "x86-64,x86-64-v4,x86-64-v3,x86-64-v2", "--threads", 2)
    call(*CLANG, "main.c", model, "-lm")
    Path("which.c").write_text(
        '#include "digits.h"\n#include <stdio.h>\nint main(void) { puts(run_main_graph_cpu()); }'
    )
    call(*CLANG, "which.c", model, "-lm", "-o", "which")
    for machine, version in (
        ("Opteron_G1", "x86-64"),
        ("Nehalem", "x86-64-v2"),
        ("Haswell", "x86-64-v3"),
    ):
        assert call("qemu-x86_64", "-cpu", machine, "./which").strip() == version
        assert_classifies("qemu-x86_64", "-cpu", machine, "./a.out")


def test_versions_share_the_weights_whose_layouts_agree(tmp_path):
    model = parse("(float[4,512] x) => (float[4,512] y) { y = MatMul(x, w) }", w=normal(512, 512))
    file = save(model, tmp_path)
    for name, cpus in ("one", "haswell"), ("two", "haswell,znver2"):
        cli("export", file, "--emit", "shared", "--cpu", cpus, "-o", f"{name}.so")
    assert Path("two.so").stat().st_size < 1.1 * Path("one.so").stat().st_size


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--emit", "shared", "--cpu", "haswell,abacus"], "'abacus' is not a known CPU"),
        (["--emit", "shared", "--cpu", "haswell,"], "list of CPUs is empty"),
        (["--emit", "asm", "--cpu", "haswell,znver4"], "code for several CPUs"),
        (["--emit", "obj", "--cpu", "haswell,znver4", "--after", "cse"], "takes only one"),
        (["--emit", "mlir", "--weights-file"], "a file of weights"),
        (["--emit", "wheel", "--name", "import"], "cannot name the module"),
    ],
)
def test_refusals_write_nothing(options, message, tmp_path):
    with pytest.raises(Refused, match=message):
        cli("export", DIGITS / "digits.onnx", "-o", "out.o", *options)
    assert not list(tmp_path.iterdir())


def test_the_caller_sets_the_threads_and_may_fork_use_openmp_and_close_the_library(tmp_path):
    model = parse(
        """(float[1,1,28,28] x) => (float[1,10,1,1] y) {
          a = Conv(x, first)  b = Conv(a, second)  c = Conv(b, third)
          y = GlobalAveragePool(c) }""",
        first=normal(128, 1, 3, 3),
        second=normal(128, 128, 5, 5),
        third=normal(10, 128, 1, 1),
    )
    library = "classifier.so"
    cli("export", save(model, tmp_path), "--emit", "shared", "--threads", 4, "-o", library)
    assert needed_libraries(library) == {"libc.so.6", "libm.so.6"}
    assert not re.search("kmp|omp_", call(LLVM_TOOLS / "llvm-nm", "--dynamic", library))
    call(*CLANG, "-fopenmp", f"-Wl,-rpath,{LLVM_TOOLS}/../lib", CALLERS / "threads.c")
    assert call("./a.out") == "1:1 3:3 4:4 closed:2"


@pytest.mark.parametrize("kind", ["obj", "shared"])
def test_weights_in_a_file_are_found_beside_the_code_from_any_folder(kind, tmp_path):
    model = export_digits(kind, "--weights-file")
    Path("moved").mkdir()
    call(
        *CLANG, "main.c", model.removeprefix("./"), "-lm", "-Wl,-rpath,$ORIGIN", "-o", "moved/main"
    )
    assert Path("digits.weights").stat().st_size > 20_000
    for name in model, "digits.weights":
        shutil.move(name, "moved")
    assert_classifies("moved/main")


def test_missing_cut_and_foreign_weights_are_named(tmp_path):
    def export(name, seed):
        w = normal(64, 64, seed=seed)
        model = parse("(float[1,64] x) => (float[1,64] y) { y = MatMul(x, w) }", w=w)
        cli(
            "export",
            save(model, tmp_path),
            "--emit",
            "shared",
            "--weights-file",
            "-o",
            f"{name}.so",
        )
        return w

    w, _ = export("own", 1), export("other", 2)
    Path("cut.weights").write_bytes(Path("own.weights").read_bytes()[:-64])
    Path("own.weights").rename("elsewhere")
    library = ctypes.CDLL("./own.so")
    library.run_main_graph_error.restype = ctypes.c_char_p
    arrays = normal(1, 64), np.empty((1, 64), np.float32), np.empty(4096, np.uint8)
    pointers = [ctypes.c_void_p(array.ctypes.data) for array in arrays]

    assert library.run_main_graph_into(*pointers) == errno.ENOENT
    assert str(tmp_path / "own.weights").encode() in library.run_main_graph_error()
    for wrong in b"other.weights", b"cut.weights":
        assert library.run_main_graph_load_weights(wrong) == errno.EINVAL
        assert b"of another export, or is cut short" in library.run_main_graph_error()
    assert library.run_main_graph_load_weights(b"elsewhere") == 0
    assert library.run_main_graph_into(*pointers) == 0
    assert_close([arrays[1]], [arrays[0] @ w], atol=1e-4)
    assert "elsewhere" in Path("/proc/self/maps").read_text()


def test_a_file_of_someone_elses_weights_is_not_replaced():
    Path("digits.weights").write_text("mine")
    with pytest.raises(Refused, match="Stairwell did not write that file"):
        export_digits("shared", "--weights-file")
    assert Path("digits.weights").read_text() == "mine"


@needs("time")
@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the sanitizer keeps what is freed")
def test_exporting_holds_only_a_few_weights_at_a_time(tmp_path):
    def peak_megabytes(side):
        body = " ".join(f"h{n + 1} = MatMul(h{n}, w{n})" for n in range(16))
        weights = {f"w{n}": normal(side, side, seed=n) for n in range(16)}
        model = parse(f"(float[1,{side}] h0) => (float[1,{side}] h16) {{ {body} }}", **weights)
        export = [BIN / "stairwell-cli", "export", save(model, tmp_path), "--emit", "shared"]
        options = ["--weights-file", "--cpu", "x86-64-v3,x86-64-v4", "-o", "big.so"]
        call("time", "--format=%M", "--output=peak", *export, *options)
        return int(Path("peak").read_text()) / 1024

    # The weights have 256 MB, and each of them 16.
    assert peak_megabytes(2048) - peak_megabytes(64) < 6 * 16


def test_setters_strides_and_printing(tmp_path):
    cli("export", save(parse(TWICE), tmp_path), "--emit", "shared", "-o", "twice.so")
    call(*CLANG, "-fsanitize=address", CALLERS / "setters.c", "./twice.so")
    assert call("./a.out").splitlines() == [
        "in: 2x3xfloat, out:",
        "\trank = 2",
        "\tdataType = float",
        "\tnumElems = 6",
        "\tshape: [2][3]",
        "\tstrides: [3][1]",
        "\ttype: 2x3xfloat",
        "\tdata: ([[2.000000, 4.000000, 6.000000], [8.000000, 10.000000, 12.000000]])",
        "",
        "\tdata: ([[4.000000, 8.000000, 2.000000], [4.000000, 8.000000, 2.000000]])",
    ]


def test_a_session_of_onnx_mlirs_kind_finds_its_functions_and_frees_the_outputs(tmp_path):
    cli("export", save(parse(TWICE), tmp_path), "--emit", "shared", "-o", "Twice.so")
    call(*CLANG, "-fsanitize=address", CALLERS / "session.c")
    assert call("./a.out") == "1 2x3 12"
