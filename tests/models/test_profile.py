"""stairwell-cli profile counts each kernel's work rightly, and its times add up."""

import json

import numpy as np
import pytest
from stairwell import LEVELS, cli, normal, parse, save


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("rows", ["24", "N"])
def test_counts_a_matrix_product(tmp_path, level, rows):
    model = parse(
        f"(float[{rows},64] x) => (float[{rows},128] y) {{ y = MatMul(x, w) }}", w=normal(64, 128)
    )
    np.save(tmp_path / "x.npy", normal(24, 64))
    options = [level, "--input", tmp_path / "x.npy", "--runs", 3, "-o", tmp_path / "trace.json"]
    profile = json.loads(cli("profile", save(model, tmp_path), "--json", *options))
    kernels = profile["kernels"]
    assert {node for kernel in kernels for node in kernel["nodes"]} == {"MatMul_0"}
    assert sum(kernel["flops"] for kernel in kernels) == 2 * 24 * 64 * 128
    assert max(kernel["bytes"] for kernel in kernels) >= 4 * (24 * 64 + 64 * 128 + 24 * 128)
    assert 0 < sum(kernel["ms"] for kernel in kernels) <= profile["total_ms"]
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert [event["name"] for event in events] == ["MatMul_0"] * len(kernels)


@pytest.mark.parametrize("level", LEVELS)
def test_a_gather_moves_only_the_rows_that_it_takes(tmp_path, level):
    model = parse("(int64[2] i) => (float[2,16] y) { y = Gather(w, i) }", w=normal(1000, 16))
    profile = json.loads(cli("profile", save(model, tmp_path), level, "--json", "--runs", 1))
    assert max(kernel["bytes"] for kernel in profile["kernels"]) == 2 * 8 + 2 * (2 * 16 * 4)


def test_a_kernel_in_a_loop_counts_each_call(tmp_path):
    text = """
    func.func @main_graph(%x: memref<8xf32>) -> memref<8xf32> {
      %y = memref.alloc() : memref<8xf32>
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      scf.for %i = %c0 to %c5 step %c1 {
        memref.copy %x, %y : memref<8xf32> to memref<8xf32>
      }
      return %y : memref<8xf32>
    }"""
    profile = json.loads(cli("profile", save(text, tmp_path), "--json", "--runs", 2))
    [kernel] = profile["kernels"]
    assert (kernel["calls"], kernel["bytes"]) == (5, 5 * 64)


def test_checks_of_sizes_are_not_kernels(tmp_path):
    text = """
    func.func @f(%x: memref<?xf32>, %y: memref<?xf32>) {
      linalg.exp ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
      return
    }"""
    profile = json.loads(cli("profile", save(text, tmp_path), "--json", "--runs", 1))
    assert [kernel["name"] for kernel in profile["kernels"]] == ["Exp_0"]
