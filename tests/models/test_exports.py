"""Exported models, called by real C and Python programs, among them those in the manual."""

import ctypes
import errno
import json
import platform
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from exported import (
    CALLERS,
    CLANG,
    DIGITS,
    assert_classifies,
    call,
    example,
    export_digits,
    needed_libraries,
)
from outside_tools import needs
from stairwell import Refused, check, cli, normal, parse, really_threaded, run, save


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_shared_library_serves_the_manuals_caller():
    library = export_digits("shared", "--threads", 2)
    assert needed_libraries(library) == {"libc.so.6", "libm.so.6"}
    call(*CLANG, "main.c", library)
    assert_classifies("./a.out")


@pytest.mark.parametrize("threads", [1, 2])
def test_it_leaks_nothing(threads):
    library = export_digits("shared", "--threads", threads)
    call(*CLANG, "-fsanitize=address", "main.c", library)
    assert_classifies("./a.out")


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_plain_entry_allocates_nothing(level):
    model = export_digits("obj", level, "--threads", 1)
    wraps = [
        f"-Wl,--wrap={name},--defsym=__wrap_{name}=refuseAllocation"
        for name in ("malloc", "calloc", "posix_memalign", "aligned_alloc")
    ]
    call(*CLANG, CALLERS / "no_allocation.c", model, "-lm", *wraps)
    assert_classifies("./a.out")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the cross libraries are for x86-64")
@needs("qemu-aarch64")
@pytest.mark.parametrize("kind", ["obj", "shared"])
def test_aarch64_runs_under_qemu(kind):
    model = export_digits(kind, "--target", "aarch64-linux-gnu", "--threads", 2)
    call(*CLANG, "--target=aarch64-linux-gnu", "main.c", model, "-lm")
    assert_classifies("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "./a.out")


@pytest.mark.parametrize("threads", [1, 2])
def test_two_models_in_one_program_from_many_threads(threads, tmp_path):
    models = {
        "sum": parse(
            """(float[A,3] a, float[B,3] b) => (float[?,3] y, float[A,3] same) {
                y = Add(a, b)  same = Identity(a) }"""
        ),
        "lookup": parse(
            """(int64[2] at) => (float[2] y) {
                found = Gather(table, at)  weights = Softmax(found)  y = Max(found, weights) }""",
            table=np.arange(1000, dtype=np.float32),
        ),
    }
    for name, model in models.items():
        file = save(model, tmp_path)
        options = really_threaded(file, "--symbol-prefix", f"{name}_", "--threads", threads)
        cli("export", file, "--emit", "obj", "-o", f"{name}.o", *options)
    call(*CLANG, "-fsanitize=address", CALLERS / "two_models.c", "sum.o", "lookup.o", "-lm")
    call("./a.out")


def test_the_same_input_gives_the_same_bytes_from_any_thread():
    library = ctypes.CDLL(export_digits("shared", "--threads", 2))
    library.run_main_graph_into.argtypes = [ctypes.c_void_p] * 3
    size = int(re.findall(r"WORKSPACE_BYTES (\d+)", Path("digits.h").read_text())[0])
    image = normal(1, 1, 28, 28)

    def classify(seed):
        workspace = np.random.default_rng(seed).integers(256, size=size, dtype=np.uint8)
        output = np.empty(10, np.float32)
        pointers = (array.ctypes.data for array in (image, output, workspace))
        assert library.run_main_graph_into(*pointers) == 0
        return output.tobytes()

    with ThreadPoolExecutor(3) as threads:
        assert len(set(threads.map(classify, range(60)))) == 1


def test_header_serves_callers_that_were_written_for_onnx_mlir():
    library = export_digits("shared")
    call(*CLANG, "-fsanitize=address", CALLERS / "owned_input.c", library)
    call("./a.out")


def test_buffers_that_overlap_are_refused(tmp_path):
    model = parse("(float[2,2] a, float[2,2] b) => (float[2,2] y) { y = MatMul(a, b) }")
    cli("export", save(model, tmp_path), "--emit", "shared", "-o", "product.so")
    entry = ctypes.CDLL(str(tmp_path / "product.so")).run_main_graph_into
    entry.argtypes = [ctypes.c_void_p] * 4
    values, workspace = np.arange(8, dtype=np.float32), ctypes.create_string_buffer(4096)
    start = values.ctypes.data
    assert entry(start, start, start + 12, workspace) == errno.EINVAL
    assert entry(start, start, start + 16, workspace) == 0
    assert values.tolist() == [0, 1, 2, 3, 2, 3, 6, 11]


@pytest.mark.parametrize("level", ["-O0", "-O3"])
def test_each_call_draws_anew_unless_it_is_seeded(level, tmp_path):
    model = parse(
        """(int64 n) => (float[4] a, float[4] b, double[3,4] looped, float[4] own) {
          a = RandomNormal<shape = [4]>()  b = RandomNormal<shape = [4]>()
          looped = Loop(three, ) <body = step (int64 i, bool go) => (bool on, double[4] drawn) {
            on = Identity(go)  drawn = RandomUniform<shape = [4], dtype = 11>()
          }>
          own = RandomNormal<shape = [4], seed = 5.0>()
        }""",
        three=np.int64(3),
    )
    for name in ("first", "second"):
        cli("export", save(model, tmp_path), level, "--emit", "shared", "-o", f"{name}.so")
    first, second = ctypes.CDLL("./first.so"), ctypes.CDLL("./second.so")
    size = int(re.findall(r"WORKSPACE_BYTES (\d+)", Path("first.h").read_text())[0])
    shown = run(model, [np.int64(0)], level)

    def draw(library=first):
        outputs = list(map(np.empty_like, shown))
        arrays = [np.zeros(1, np.int64), *outputs, np.empty(size, np.uint8)]
        assert library.run_main_graph_into(*(ctypes.c_void_p(x.ctypes.data) for x in arrays)) == 0
        np.testing.assert_array_equal(outputs[3], shown[3])
        return tuple(np.concatenate(outputs[:3], axis=None))

    def draws_after(seed, threads):
        first.run_main_graph_seed(ctypes.c_uint64(seed))
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(draw, [first] * 40))

    assert len({*draw(), *draw(), *draw(second)}) == 3 * 20
    in_order = draws_after(0, threads=1)
    assert in_order[0] == tuple(np.concatenate(shown[:3], axis=None))
    assert len(set(in_order)) == 40
    assert sorted(draws_after(0, threads=4)) == sorted(in_order)
    assert not set(draws_after(1, threads=1)) & set(in_order)


def test_names_stay_text_in_signatures_and_the_header(tmp_path):
    model = parse("(uint8[N,2] x) => (uint8[N,2] y) { y = Add(x, x) }")
    name = 'é "*/\n#error \\'
    model.graph.input[0].name = name
    model.graph.node[0].input[:] = [name, name]
    model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = name
    cli("export", save(model, tmp_path), "--emit", "shared", "-o", "a model.so")
    for language in ("c", "c++"):
        call("clang-22", "-Werror", "-fsyntax-only", "-include", "a model.h", "-x", language, "-")

    library = ctypes.CDLL(str(tmp_path / "a model.so"))
    library.omQueryEntryPoints.restype = ctypes.POINTER(ctypes.c_char_p)
    library.omInputSignature.restype = library.omOutputSignature.restype = ctypes.c_char_p
    entry, end = library.omQueryEntryPoints(None)[:2]
    assert (entry, end) == (b"run_main_graph", None)
    inputs = json.loads(library.omInputSignature(entry))
    assert inputs == [{"name": name, "type": "ui8", "dims": [-1, 2]}]
    assert json.loads(library.omOutputSignature(entry))[0]["name"] == "y"
    assert library.omInputSignature(b"other") is None
    assert not hasattr(library, "run_main_graph_into")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "m.o", "--symbol-prefix", "a-b"], "cannot start a C name"),
        (["-o", "m.o", "--target", "riscv64-linux-gnu"], "is not supported"),
        (["-o", "m.o", "--cpu", "abacus"], "not a known CPU"),
        (["-o", "m.h"], "where the header goes"),
        (["-o", "missing/m.o"], "cannot be written"),
    ],
)
def test_refusals_write_nothing(options, message, tmp_path):
    with pytest.raises(Refused, match=message):
        cli("export", DIGITS / "digits.onnx", "--emit", "obj", *options)
    assert not list(tmp_path.iterdir())


def test_the_manuals_schedule_runs():
    x = normal(100, 70)
    check(example("krnl.md", "mlir"), [x], [2 * x])
