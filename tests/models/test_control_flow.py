"""If, Loop, Scan, sequences, and inputs that decide a rank."""

import json

import numpy as np
import pytest
from stairwell import Refused, check, cli, ints, normal, one_node, parse, refusal, run, save

ZERO, ONE = np.int64(0), np.int64(1)


@pytest.mark.parametrize("condition", [np.True_, np.False_])
def test_branches_of_different_sizes(condition):
    model = parse(
        """(bool c, float[N,3] x) => (float[?,3] y, float[N,3] z) {
          y, z = If(c) <
            then_branch = longer () => (float[?,3] a, float[N,3] b) {
              a = Concat<axis = 0>(x, x)  b = Gemm(x, w)
            },
            else_branch = same () => (float[?,3] a, float[N,3] b) { a = Neg(x)  b = Identity(x) }>
        }""",
        w=normal(3, 3),
    )
    check(model, [condition, normal(2, 3)])


@pytest.mark.parametrize("rows", [1, 2])
def test_branches_of_different_ranks_follow_the_inputs_shape(rows):
    model = parse(
        """(float[N,3] x) => (float[] y) {
          n = Shape<end = 1>(x)  single = Equal(n, one)
          y = If(single) <then_branch = squeezed () => (float[] a) { a = Squeeze(x, zero) },
                          else_branch = kept () => (float[] b) { b = Identity(x) }>
        }""",
        zero=ints(0),
        one=ints(1),
    )
    x = normal(rows, 3)
    check(model, [x], [x[0] if rows == 1 else x])


@pytest.mark.parametrize("count", [0, 5])
def test_loop_that_swaps_grows_and_collects(count):
    model = parse(
        """(int64 n, float[2] a, float[2] b)
              => (float[2] p, float[2] q, float[?] all, float[?,2] s) {
          p, q, all, s = Loop(n, , a, b, a) <body = step (
              int64 i, bool go, float[2] u, float[2] v, float[?] seen
          ) => (bool on, float[2] u2, float[2] v2, float[?] more, float[2] entry) {
            on = Identity(go)  u2 = Identity(v)  v2 = Add(u, v)
            more = Concat<axis = 0>(seen, v2)  entry = Mul(u, b)
          }>
        }"""
    )
    check(model, [np.int64(count), normal(2), normal(2, seed=1)])


def test_nested_loops_with_a_branch():
    model = parse(
        """(int64 n, float[4,4] x) => (float[4,4] y) {
          y = Loop(n, , x) <body = outer (int64 i, bool go, float[4,4] a)
              => (bool on, float[4,4] b) {
            on = Identity(go)
            b = Loop(i, , a) <body = inner (int64 j, bool g, float[4,4] c)
                => (bool o, float[4,4] d) {
              o = Identity(g)  first = Equal(j, zero)
              d = If(first) <then_branch = t () => (float[4,4] e) { e = MatMul(c, x) },
                             else_branch = f () => (float[4,4] h) { h = LogSoftmax(c) }>
            }>
          }>
        }""",
        zero=ZERO,
    )
    check(model, [np.int64(4), normal(4, 4)])


def test_collected_values_must_keep_their_shape():
    model = parse(
        """(int64 n) => (int64[?,?] y) {
          [ragged] y = Loop(n, ) <body = step (int64 i, bool go) => (bool on, int64[?] row) {
            on = Identity(go)  row = Range(zero, i, one)
          }>
        }""",
        zero=ZERO,
        one=ONE,
    )
    message = refusal(model, [np.int64(3)])
    assert "ragged" in message and "changes its shape" in message


def test_scan_along_any_axis_and_backward():
    model = parse(
        """(float[2] start, float[2,T] x) => (float[2] last, float[2,T] y) {
          last, y = Scan(start, x) <num_scan_inputs = 1, scan_input_axes = [1],
              scan_input_directions = [1], scan_output_axes = [-1], scan_output_directions = [1],
              body = step (float[2] sum, float[2] next) => (float[2] total, float[2] shown) {
            total = Add(sum, next)  shown = LogSoftmax(total)
          }>
        }"""
    )
    check(model, [normal(2), normal(2, 5)])


def test_random_values_differ_between_iterations():
    model = parse(
        """(int64 n) => (float[?,4] y) {
          y = Loop(n, ) <body = step (int64 i, bool go) => (bool on, float[4] drawn) {
            on = Identity(go)  drawn = RandomUniform<shape = [4]>()
          }>
        }"""
    )
    assert len(np.unique(run(model, [np.int64(5)])[0])) == 20


def test_sequence_that_is_split_edited_and_indexed():
    model = parse(
        """(float[6,N] x, int64 i) => (float[] picked, float[] joined, int64 n, float[] column) {
          parts = SplitToSequence(x, lengths)  fewer = SequenceErase(parts, zero)
          more = SequenceInsert(fewer, x, one)  n = SequenceLength(more)
          picked = SequenceAt(more, last)  joined = ConcatFromSequence<axis = 0>(more)
          columns = SplitToSequence<axis = 1, keepdims = 0>(x)  column = SequenceAt(columns, i)
        }""",
        lengths=ints(1, 2, 3),
        zero=ZERO,
        one=ONE,
        last=np.int64(-1),
    )
    check(model, [normal(6, 4), np.int64(-2)])


@pytest.mark.parametrize("stacks", [0, 1])
def test_sequence_that_is_built_in_a_loop(stacks):
    model = parse(
        f"""(float[N,2,3] x, float[2,3] first) => (float[] y) {{
          rows = SplitToSequence<keepdims = 0>(x)  n = SequenceLength(rows)
          start = SequenceConstruct(first)
          built = Loop(n, , start) <body = step (int64 i, bool go, seq(float[2,3]) before)
              => (bool on, seq(float[2,3]) after) {{
            on = Identity(go)  row = SequenceAt(rows, i)  squashed = Tanh(row)
            after = SequenceInsert(before, squashed)
          }}>
          y = ConcatFromSequence<axis = 1, new_axis = {stacks}>(built)
        }}"""
    )
    check(model, [normal(4, 2, 3), normal(2, 3)])


def test_loop_that_appends_tensors_of_growing_length():
    model = parse(
        """(float[2,5] x, int64 n) => (float[2,?] y) {
          start = SequenceConstruct(x)
          built = Loop(n, , start) <body = step (int64 i, bool go, seq(float[2,?]) before)
              => (bool on, seq(float[2,?]) after) {
            on = Identity(go)  end = Unsqueeze(i, zero)  part = Slice(x, zero, end, one)
            after = SequenceInsert(before, part)
          }>
          y = ConcatFromSequence<axis = -1>(built)
        }""",
        zero=ints(0),
        one=ints(1),
    )
    x = normal(2, 5)
    check(model, [x, np.int64(4)], [np.hstack([x, x[:, :1], x[:, :2], x[:, :3]])])


def test_input_that_decides_axes_is_a_visible_stage_and_asked_for(tmp_path):
    model, inputs = one_node("ReduceSum", [normal(2, 3), ints(1)], keepdims=0)
    check(model, inputs)
    path = save(model, tmp_path)
    with pytest.raises(Refused, match="value of input 'x1'"):
        cli("export", path, "--emit", "llvm", "-o", tmp_path / "model.ll")

    np.save(tmp_path / "axes.npy", ints(1))
    given = ["--input", f"x1={tmp_path / 'axes.npy'}"]
    stages = json.loads(cli("passes", path, *given, "--json"))["stages"]
    assert next(stage for stage in stages if stage["pass"] == "onnx-specialize")["changed"]
    fixed = tmp_path / "fixed.mlir"
    cli("export", path, *given, "--emit", "mlir", "--after", "onnx-decompose", "-o", fixed)
    assert "x1" in refusal(fixed, [inputs[0], ints(0)])


def test_condition_that_only_folding_makes_known():
    model = parse(
        """(float[2] x) => (float[2] y) {
          wide = Greater(high, low)
          y = If(wide) <then_branch = a () => (float[2] p) { p = Neg(x) },
                        else_branch = b () => (float[2] q) { q = Exp(x) }>
        }""",
        high=np.float32(2),
        low=np.float32(1),
    )
    check(model, [normal(2)])


@pytest.mark.parametrize("first, second", [("", "x"), ("x", "")])
def test_optional_that_only_one_branch_fills_is_refused(first, second):
    model = parse(
        f"""(bool c, float[2] x) => (bool y) {{
          maybe = If(c) <then_branch = a () => (p) {{ p = Optional({first}) }},
                         else_branch = b () => (q) {{ q = Optional({second}) }}>
          y = OptionalHasElement(maybe)
        }}"""
    )
    assert "OptionalHasElement" in refusal(model)


@pytest.mark.parametrize("axis", [0, 1])
def test_axes_are_specialized_on_though_the_result_is_declared(axis):
    text = """func.func @f(%x: tensor<2x3xf32>, %axes: tensor<1xi64>) -> tensor<?x?xf32> {
      %0 = "onnx.ReduceSum"(%x, %axes) : (tensor<2x3xf32>, tensor<1xi64>) -> tensor<?x?xf32>
      return %0 : tensor<?x?xf32>
    }"""
    x = normal(2, 3)
    check(text, [x, ints(axis)], [x.sum(axis, keepdims=True)])


@pytest.mark.parametrize(
    "node, values", [("Slice(x, list, ends, axes)", [1]), ('Pad(x, list, "", axes)', [1, 2])]
)
def test_length_of_a_list_for_constant_axes_is_specialized_on(node, values):
    model = parse(
        f"""(float[N,3] x, int64[L] list) => (y) <int64[1] ends = {{3}}, int64[1] axes = {{1}}> {{
          y = {node}
        }}"""
    )
    check(model, [normal(2, 3), ints(*values)])


def test_input_that_decides_only_after_another_is_specialized_on():
    model = parse(
        """(float[2,3] x, int64[1] axes, int64[N] shape) => (y) {
          sums = ReduceSum<keepdims = 0>(x, axes)
          y = Reshape(sums, shape)
        }"""
    )
    check(model, [normal(2, 3), ints(0), ints(1, 3)])


def test_length_of_index_tuples_is_specialized_on():
    check(*one_node("GatherND", [normal(2, 3, 4), np.array([[0, 2], [1, 1]])], dynamic=True))
