"""Schedules and passes that move memory accesses give the right numbers, or are refused."""

import json

import numpy as np
import pytest
from stairwell import (
    LEVELS,
    assert_close,
    check,
    cli,
    normal,
    onnx_runtime,
    parse,
    refusal,
    run,
    save,
)


def shifting(schedule, row, column):
    """x[i, j] += x[i + row, j + column], away from the edges."""
    return f"""
      func.func @f(%x: memref<300x400xi32>) {{
        %i, %j = krnl.define_loops 2
        {schedule}
        krnl.iterate(%i, %j) with (%i -> %r = 1 to 299, %j -> %c = 1 to 399) {{
          %other = affine.load %x[%r + {row}, %c + {column}] : memref<300x400xi32>
          %own = affine.load %x[%r, %c] : memref<300x400xi32>
          %sum = arith.addi %own, %other : i32
          affine.store %sum, %x[%r, %c] : memref<300x400xi32>
        }}
        return
      }}"""


SWAP = "krnl.permute(%i, %j) [1, 0] : !krnl.loop, !krnl.loop"
SHARE_ROWS, SHARE_COLUMNS = (f"krnl.parallel(%{loop}) : !krnl.loop" for loop in "ij")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize(
    ("schedule", "row", "column"),
    [(SHARE_ROWS, -1, 0), (SHARE_ROWS, 1, 1), (SHARE_COLUMNS, 0, -1), (SWAP, -1, 1), (SWAP, 1, -1)],
)
def test_a_schedule_that_breaks_a_dependence_names_both_accesses(schedule, row, column, level):
    message = refusal(shifting(schedule, row, column), [], level)
    assert "breaks a dependence" in message
    assert ":6:" in message and ":9:" in message


@pytest.mark.parametrize(
    ("schedule", "row", "column"), [(SHARE_ROWS, 0, -1), (SHARE_COLUMNS, -1, 1), (SWAP, -1, -1)]
)
def test_a_schedule_that_keeps_its_dependences_runs(schedule, row, column):
    x = (9 * normal(300, 400)).astype(np.int32)
    expected = x.copy()
    for i in range(1, 299):
        for j in range(1, 399):
            expected[i, j] += expected[i + row, j + column]
    check(shifting(schedule, row, column), [x], [expected], "--threads", 2)


def test_a_histogram_stays_on_one_thread():
    text = """
      func.func @f(%bins: memref<900000xindex>, %counts: memref<3xi32>) {
        %one = arith.constant 1 : i32
        %i = krnl.define_loops 1
        krnl.parallel(%i) : !krnl.loop
        krnl.iterate(%i) with (%i -> %n = 0 to 900000) {
          %bin = affine.load %bins[%n] : memref<900000xindex>
          %old = memref.load %counts[%bin] : memref<3xi32>
          %new = arith.addi %old, %one : i32
          memref.store %new, %counts[%bin] : memref<3xi32>
        }
        return
      }"""
    inputs = [np.arange(900_000) % 3, np.zeros(3, np.int32)]
    check(text, inputs, [np.full(3, 300_000, np.int32)], "--threads", 2)


CHAIN = parse(
    """(float[1,4,12,12] x) => (float[1,4,?,?] y) {
      a = Conv(x, w)  b = Sigmoid(a)  c = MaxPool<kernel_shape = [2, 2]>(b)
      d = Conv(c, w)  e = Tanh(d)  y = Conv(e, w)
    }""",
    w=normal(4, 4, 3, 3) / 6,
)


def fusing(folder, pools_first, pool_options=""):
    passes = json.loads(cli("passes", save(CHAIN, folder), "-O0", "--json"))["pipeline"].split(",")
    pools = [name for name in passes if "memory-pool" in name]
    early = passes[: passes.index(pools[0])]
    pools[2] += pool_options
    fusion = ["convert-krnl-to-affine", "affine-loop-fusion{maximal=true}"]
    return "--pipeline=" + ",".join(early + (pools + fusion if pools_first else fusion + pools))


@pytest.mark.parametrize(
    ("options", "cause"), [("", "compute results in place"), ("{in-place=false}", "overlap")]
)
def test_fusing_loops_after_pooling_is_shown_but_does_not_run(tmp_path, options, cause):
    pipeline = fusing(tmp_path, True, options)
    assert "affine.for" in cli("ir", save(CHAIN, tmp_path), pipeline)
    message = refusal(CHAIN, [], pipeline)
    assert cause in message and "before the pool passes" in message


def test_fusing_loops_before_pooling_keeps_the_results(tmp_path):
    x = normal(1, 4, 12, 12)
    assert_close(run(CHAIN, [x], fusing(tmp_path, False)), onnx_runtime(CHAIN, [x]))
