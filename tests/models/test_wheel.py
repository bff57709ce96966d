"""Wheels, installed by pip and used from a Python of their own."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from exported import DIGITS, assert_classifies, call, example
from outside_tools import needs
from stairwell import cli, normal, parse, save

ADD = """(float[N,3] a, int64[N,3] b) => (float[N,3] total, int64 rows, bool[N,3] positive) {
  wide = Cast<to = 1>(b)  total = Add(a, wide)  positive = Greater(total, zero)
  sizes = Shape(a)  rows = Gather(sizes, first) }"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))


def install(model, *options):
    (wheel,) = json.loads(
        cli("export", model, "--emit", "wheel", "-o", "dist/new", "--json", *options)
    )["files"]
    call(
        sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", "site", wheel
    )
    return Path(wheel)


def python(code):
    return call(sys.executable, "-W", "error", "-c", f"import numpy as np\n{code}")


def install_sum(tmp_path):
    model = parse(ADD, zero=np.float32(0), first=np.int64(0))
    return install(save(model, tmp_path).rename("2 Sums-v1.onnx"))


def test_the_manuals_example():
    assert install(DIGITS / "digits.onnx").name == "digits-1.0-py3-none-linux_x86_64.whl"
    assert "Requires-Dist: numpy\n" in Path("site/digits-1.0.dist-info/METADATA").read_text()
    assert_classifies(sys.executable, "-c", example("exports.md", "python"))


def test_names_order_dynamic_sizes_and_any_layout(tmp_path):
    install_sum(tmp_path)
    python("""
import gc, model_2_sums_v1 as sums
assert sums.inputs[1] == ("b", np.int64, ("N", 3))
for count in 5, 0, 1:
    a = np.random.rand(3, count).astype(">f4").T
    b = np.arange(count * 3, dtype=np.int32).reshape(-1, 3)
    for total, rows, positive in sums.run(a, b), sums.run(b=b, a=a), sums.run(a, b=b):
        gc.collect()
        np.testing.assert_array_equal(total, a + b.astype(np.float32))
        assert rows.shape == () and rows == count
        assert positive.dtype == bool and total.flags.writeable
row = sums.run([[1, 2, 3.5]], [[1, 1, 1]])[0][0]
sums.run([[0, 0, 0]], [[0, 0, 0]])
assert row.tolist() == [2, 3, 4.5]
""")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("a", "TypeError: input 'b' is missing"),
        ("a, b, b", "TypeError: 3 inputs were given, but the inputs are 'a', 'b'"),
        ("a, b, a=a", "TypeError: input 'a' was given twice"),
        ("a, c=b", "TypeError: there is no input 'c'; the inputs are 'a', 'b'"),
        ("a.astype(float), b", "TypeError: input 'a' must be float32, but is float64"),
        ("a, [[1.5, 1, 1]] * 2", "TypeError: input 'b' must be int64, but is float64"),
        ("a[0], b", "ValueError: input 'a' must have the shape ('N', 3), not (3,)"),
        ("a[:1], b", "ValueError: the size 'N' differs between axis 0 of input 'a' and axis 0 of"),
    ],
)
def test_mistakes_are_named(arguments, complaint, tmp_path):
    install_sum(tmp_path)
    code = "import numpy as np, model_2_sums_v1 as sums\n"
    code += f"a, b = np.ones((2, 3), np.float32), np.ones((2, 3), np.int64)\nsums.run({arguments})"
    assert (
        complaint
        in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    )


def test_its_stubs_check_callers():
    install(DIGITS / "digits.onnx", "--name", "reader")
    Path("use.py").write_text(
        "import reader\nreveal_type(reader.run([1])[0])\nreader.run(wrong=1)\n"
    )
    report = subprocess.run(
        [sys.executable, "-m", "mypy", "use.py"], capture_output=True, text=True
    ).stdout
    assert "_32Bit" in report or "float32" in report
    assert 'Unexpected keyword argument "wrong"' in report


def test_names_stay_text(tmp_path):
    model, name = parse("(float[2] x) => (float[2] y) { y = Neg(x) }"), 'é"\n): pass #'
    model.graph.input[0].name = model.graph.node[0].input[0] = name
    install(save(model, tmp_path))
    assert python(f"import model; print(model.run(**{{{name!r}: [1, 2]}})[0])") == "[-1. -2.]\n"
    compile(Path("site/model/__init__.pyi").read_text(), "stub", "exec")


def test_other_threads_run_meanwhile_and_a_fork_has_threads_too(tmp_path):
    steps = " ".join(f"h{n + 1} = MatMul(h{n}, w)" for n in range(40))
    model = parse(f"(float[N,256] h0) => (float[N,256] h40) {{ {steps} }}", w=normal(256, 256) / 16)
    install(save(model, tmp_path), "--threads", 2)
    # With so long an interval, the second thread gets a turn only if the first lets go of the GIL.
    python("""
import model, os, sys, threading
x, order = np.ones((2000, 256), np.float32), []
assert model.set_threads(8) == 2
sys.setswitchinterval(1000)
worker = threading.Thread(target=lambda: (model.run(x), order.append("model")))
worker.start()
order.append("main")
worker.join()
assert order == ["main", "model"]
(expected,) = model.run(x)
if os.fork() == 0:
    os._exit(int(not np.array_equal(model.run(x)[0], expected)))
assert os.wait()[1] == 0
""")


@needs("qemu-x86_64")
def test_an_unsupported_cpu_raises():
    install(DIGITS / "digits.onnx", "--cpu", "x86-64-v4")
    code = "import digits, numpy as np; digits.run(np.zeros((1, 1, 28, 28), np.float32))"
    command = ["qemu-x86_64", "-cpu", "Haswell", sys.executable, "-c", code]
    assert (
        "UnsupportedCpuError: this CPU lacks avx512f"
        in subprocess.run(command, capture_output=True, text=True).stderr
    )
