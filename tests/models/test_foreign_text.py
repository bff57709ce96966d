"""Text and dumps of real compilers whose dialects Stairwell lacks."""

import json
import re
import subprocess
import sys
import time

import numpy as np
import pytest
from jax_programs import only_converter
from outside_tools import (
    ARITHMETIC,
    IREE_CPU,
    MLIR_OPT,
    STABLEHLO,
    TOOLS,
    answer,
    attempt,
    command,
    wrapper,
    written,
)
from stairwell import BIN, cli

JAX = """
import jax, jax.numpy as jnp
def f(x, w):
    y, _ = jax.lax.scan(lambda c, _: (c * 2, None), jax.nn.softmax(x @ w), None, length=3)
    return jnp.argmax(y, 1), jnp.sort(y)
arguments = jnp.ones((4, 8)), jnp.ones((8, 8))
print(jax.jit(f).lower(*arguments).as_text(debug_info=True))
jax.block_until_ready(jax.jit(f)(*arguments))
"""

TRITON = """
import triton, triton.language as tl
from triton.backends.compiler import GPUTarget
@triton.jit
def scale(x, y):
    at = tl.arange(0, 128)
    tl.store(y + at, tl.load(x + at) * 3.0)
source = triton.compiler.ASTSource(scale, {"x": "*fp32", "y": "*fp32"})
triton.compile(source, target=GPUTarget("cuda", 80, 32))
"""

CIRCT = '''
import circt
from circt.ir import Context, Module
with Context() as context:
    circt.register_dialects(context)
    print(Module.parse("""
hw.module @counter(in %clock : !seq.clock, in %step : i8, out count : i8) {
  %count = seq.compreg %next, %clock : i8
  %next = comb.add %count, %step : i8
  hw.output %count : i8
}"""))
'''

LOOP = "float f(float *a, int n) { float s = 0; while (n--) if (a[n] > 0) s += a[n]; return s; }"


def edges_of(file, *options):
    """As pairs of the nodes' titles."""
    dot = answer("graph", file, *options)["dot"]
    titles = dict(re.findall(r"^(\w+) \[pos.*?<b>(.*?)</b>", dot, re.MULTILINE))
    return {(titles[a], titles[b]) for a, b in re.findall(r"(\w+) -> (\w+)", dot)}


@pytest.fixture(scope="module")
def iree_dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("iree")
    source = written(folder / "in.mlir", STABLEHLO)
    compiler = [TOOLS / "iree-compile", source, *IREE_CPU, "-o", folder / "out.vmfb"]
    recorded = answer("record", "-o", folder / "dumps", "--", *compiler)
    assert (folder / "out.vmfb").exists()
    stages = answer("passes", folder / "dumps")["stages"]
    assert recorded["stages"] == len(stages) > 300
    return folder / "dumps", stages


@pytest.fixture
def no_converter():
    with only_converter(None):
        yield


@pytest.mark.usefixtures("no_converter")
def test_foreign_text_is_shown_as_it_is_and_has_a_graph(tmp_path):
    file = written(tmp_path / "in.mlir", STABLEHLO)
    coloured = written(
        tmp_path / "coloured.mlir", re.sub(r"(%\w+)", "\x1b[1;32m\\1\x1b[0m", STABLEHLO)
    )
    for each in file, coloured:
        assert cli("ir", each) == STABLEHLO
        assert edges_of(each) == {
            ("%a", "stablehlo.dot_general"),
            ("%b", "stablehlo.dot_general"),
            ("stablehlo.dot_general", "stablehlo.add"),
            ("stablehlo.add", "stablehlo.tanh"),
            ("stablehlo.tanh", "output_0"),
        }
    assert "--tool" in attempt("run", file).stderr


def test_a_mistake_in_known_dialects_is_still_an_error(tmp_path):
    file = written(tmp_path / "in.mlir", ARITHMETIC.replace("%aa, %bb", "%aa, %nothing"))
    for name in "passes", "graph":
        result = attempt(name, file)
        assert result.returncode == 1 and "in.mlir:7" in result.stderr


def test_a_circuit_has_its_feedback(tmp_path):
    text = command(sys.executable, "-c", CIRCT).stdout
    edges = edges_of(written(tmp_path / "counter.mlir", text))
    assert {("seq.compreg", "comb.add"), ("comb.add", "seq.compreg")} <= edges


@pytest.mark.parametrize("phase", ["flow", "stream", "executable-targets", "hal", "vm"])
def test_every_op_that_iree_prints_is_found(tmp_path, phase):
    source = written(tmp_path / "in.mlir", STABLEHLO)
    flags = [f"--compile-to={phase}", "--mlir-print-debuginfo"]
    text = command(TOOLS / "iree-compile", source, *IREE_CPU, *flags).stdout
    # The printer ends each op, and nothing else, with its location.
    printed = len(re.findall(r"^(?!#).* loc\(.*\)$", text, re.MULTILINE))
    assert printed > 20
    assert answer("passes", written(tmp_path / "out.mlir", text))["stages"][0]["ops"] == printed


def test_stages_of_iree_have_graphs(iree_dumps):
    folder, stages = iree_dumps
    changed = [stage["index"] for stage in stages if stage["changed"]]
    for index in changed[::4]:
        assert answer("graph", folder, "--after", index)["nodes"] > 0, index


def test_lineage_without_locations_is_a_guess(iree_dumps):
    folder, _ = iree_dumps
    line = next(
        n
        for n, text in enumerate(cli("ir", folder, "--after", 0).split("\n"), 1)
        if "dot_general" in text
    )
    traced = answer("trace", folder, "--line", line)
    assert traced["guess"]
    stage = next(each for each in traced["stages"] if "outline-dispatch-regions" in each["pass"])
    text = cli("ir", folder, "--after", stage["index"]).split("\n")
    assert any("linalg.matmul" in text[line - 1] for line in stage["lines"])


@pytest.mark.usefixtures("no_converter")
def test_an_upstream_stage_of_a_log_runs(iree_dumps, tmp_path):
    folder, _ = iree_dumps
    values = ["--values", "input_0=0.5", "--values", "input_1=-0.25"]
    cli("run", folder, "--after", "iree-stablehlo-to-iree-input", *values, "--output-dir", tmp_path)
    np.testing.assert_allclose(np.load(tmp_path / "output_0.npy"), np.tanh(-1), rtol=1e-5)
    assert "stage 0 is not in" in attempt("run", folder, "--after", 0).stderr


def test_blame_bisects_a_log(tmp_path):
    texts = [STABLEHLO, ARITHMETIC, ARITHMETIC.replace("%unused", "%idle"), STABLEHLO]
    texts += [ARITHMETIC, ARITHMETIC.replace("addf %sum", "subf %sum")]
    texts += [texts[-1].replace("%y", "%z"), STABLEHLO]
    log = "".join(
        f"// -----// IR Dump After P (p{n}) //----- //\n{text}" for n, text in enumerate(texts)
    )
    assert answer("blame", written(tmp_path / "dumps.log", log))["pass"] == "p5"


def test_triton_is_recorded_and_traced_by_its_locations(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path / "cache"))
    script, folder = written(tmp_path / "kernel.py", TRITON), tmp_path / "dumps"
    assert answer("record", "-o", folder, "--", sys.executable, script)["stages"] > 30
    first = cli("ir", folder, "--after", 0).split("\n")
    traced = answer(
        "trace",
        folder,
        "--line",
        next(n for n, text in enumerate(first, 1) if "arith.mulf" in text),
    )
    assert not traced["guess"]
    last = cli("ir", folder).split("\n")
    assert any("llvm.fmul" in last[line - 1] for line in traced["stages"][-1]["lines"])
    assert not any("llvm.return" in last[line - 1] for line in traced["stages"][-1]["lines"])


def test_jax_is_recorded_and_its_text_opens(tmp_path):
    script, folder = written(tmp_path / "model.py", JAX), tmp_path / "dumps"
    result = attempt("record", "-o", folder, "--", sys.executable, script)
    assert result.returncode == 0, result.stderr
    passes = {stage["pass"] for stage in answer("passes", folder)["stages"]}
    assert {"jax-lower", "xla-emit-kernel", "canonicalize"} <= passes
    file = written(tmp_path / "f.mlir", result.stdout.rsplit("recorded", 1)[0])
    assert ("stablehlo.divide", "stablehlo.while") in edges_of(file)
    assert answer("graph", file, "--around", "jit(f)/dot_general", "--steps", 1)["nodes"] == 5


@pytest.mark.parametrize("flag", ["-print-after-all", "-print-changed"])
def test_llvm_logs_have_control_flow_graphs(tmp_path, flag):
    source = written(tmp_path / "f.c", LOOP)
    result = command("clang-22", "-O1", "-S", source, "-o", tmp_path / "f.s", "-mllvm", flag)
    log = written(tmp_path / "llvm.log", result.stderr)
    blocks = len(re.findall(r"^\d+:", cli("ir", log, "--after", "sroa"), re.MULTILINE)) + 1
    graph = answer("graph", log, "--after", "sroa")
    assert graph["nodes"] == blocks > 3 and graph["edges"] >= blocks
    assert ("bb.0", "bb.1") in edges_of(log, "--after", "x86-isel")


def test_allocations_in_foreign_text_have_lifetimes(tmp_path):
    text = """my.func @f(%x: memref<100xf32>) {
  %a = memref.alloc() : memref<100xf32>
  %b = memref.alloc() : memref<50xf64, #my.space<shared>>
  %c = memref.alloc() : memref<25xi8>
  %view = memref.subview %a[0] [10] [1] : memref<100xf32> to memref<10xf32>
  my.fill %a from %x : memref<100xf32>
  my.loop {
    my.step %view, %b : memref<10xf32>
  }
  my.step %b, %c : memref<25xi8>
  my.return
}"""
    file = written(tmp_path / "in.mlir", text)
    plan = answer("memory", file)
    found = {each["id"]: (each["size"], each["lower"], each["upper"]) for each in plan["buffers"]}
    assert found == {"%a": (400, 0, 2), "%b": (400, 1, 3), "%c": (25, 2, 3)}
    assert answer("memory", file, "--strategy", "search")["pool_bytes"] < 900


def test_dumps_open_while_they_are_recorded(tmp_path):
    source, go = written(tmp_path / "in.mlir", ARITHMETIC), tmp_path / "go"
    slow = wrapper(
        tmp_path / "slow-opt", f'{MLIR_OPT} "$@"; until [[ -e {go} ]]; do sleep 0.05; done'
    )
    words = ["record", "-o", tmp_path / "dumps", "--", slow, source, "--cse", "--canonicalize"]
    with subprocess.Popen([BIN / "stairwell-cli", *words], stdout=subprocess.DEVNULL) as recorder:
        try:
            while not (tmp_path / "dumps/dumps.log").exists():
                time.sleep(0.05)
            assert "arith.mulf" in cli("ir", tmp_path / "dumps", "--after", 0)
            assert recorder.poll() is None
        finally:
            go.touch()
        assert len(json.loads(cli("passes", tmp_path / "dumps", "--json"))["stages"]) == 4


def test_a_recording_holds_each_weight_once_and_still_runs(tmp_path):
    weights = np.arange(4096, dtype=np.float32)
    text = f"""func.func @main() -> tensor<4096xf32> {{
  %w = arith.constant dense<"0x{weights.tobytes().hex()}"> : tensor<4096xf32>
  return %w : tensor<4096xf32>
}}"""
    source, folder = written(tmp_path / "in.mlir", text), tmp_path / "dumps"
    answer("record", "-o", folder, "--", MLIR_OPT, source, "--cse", "--sccp", "-o", "/dev/null")
    assert (folder / "dumps.log").stat().st_size < 2000
    cli("run", folder, "--output-dir", tmp_path)
    np.testing.assert_array_equal(np.load(tmp_path / "output_0.npy"), weights)


def test_record_says_what_went_wrong_and_replaces_nothing(tmp_path):
    folder = tmp_path / "dumps"
    assert "dumped no passes" in attempt("record", "-o", folder, "--", "true").stderr
    assert not folder.exists()
    assert "missing.mlir" in attempt("record", "-o", folder, "--", MLIR_OPT, "missing.mlir").stderr
    written(tmp_path / "mine.txt", "kept")
    assert "not an empty folder" in attempt("record", "-o", tmp_path, "--", "true").stderr
