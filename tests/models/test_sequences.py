"""Sequences whose length, order or sizes are known only at run time."""

import numpy as np
import pytest
from stairwell import check, cli, ints, normal, parse, refusal, run, save

CONSTANTS = {
    "zero": np.int64(0),
    "one": np.int64(1),
    "two": np.int64(2),
    "last": np.int64(-1),
    "nothing": np.float32(0),
    "front": ints(0),
}


def branch(condition, result, then, otherwise):
    """Each branch writes `a` or `b`, which is then its result."""
    return f"""{result} = If({condition}) <then_branch = yes () => (a) {{ {then} }},
                                           else_branch = no () => (b) {{ {otherwise} }}>"""


def looping(body, start="SequenceEmpty()", end="y = ConcatFromSequence<axis = 0>(built)"):
    """Makes `after` from `before` for each `row` of x, whose number is `i`."""
    return parse(
        f"""(float[N,3] x) => (y, count) {{
          sizes = Shape(x)  n = Gather(sizes, zero)  first = Gather(x, front)  start = {start}
          built = Loop(n, , start) <body = step (int64 i, bool go, seq(float[]) before)
              => (bool on, seq(float[]) after) {{
            on = Identity(go)  place = Unsqueeze(i, front)  row = Gather(x, place)
            total = ReduceSum<keepdims = 0>(row)  positive = Greater(total, nothing)
            {body}
          }}>
          {end}  count = SequenceLength(built)
        }}""",
        **CONSTANTS,
    )


KEEP = "b = Identity(before)"
IF_POSITIVE = branch("positive", "after", "a = SequenceInsert(before, row)", KEEP)
RUNNING_SUM = "old = SequenceAt(before, last)  new = Add(old, row)  "
RUNNING_SUM += "after = SequenceInsert(before, new)"
IS_LATER = "later = Greater(i, zero)  "
GROWING = "part = Slice(x, front, place)  after = SequenceInsert(before, part)"
LISTED = "SequenceConstruct(first)"

CASES = {
    "appended to if a row is positive": looping(IF_POSITIVE),
    "stacked": looping(IF_POSITIVE, end="y = ConcatFromSequence<axis = -1, new_axis = 1>(built)"),
    "joined along an inner axis": looping(
        IF_POSITIVE, end="y = ConcatFromSequence<axis = 1>(built)"
    ),
    "read from its end": looping(RUNNING_SUM, LISTED),
    "read at the iteration's number": looping(RUNNING_SUM.replace("last", "i"), LISTED),
    "split from a tensor first": looping(RUNNING_SUM, "SplitToSequence(x)"),
    "read once it has an entry": looping(
        IS_LATER
        + branch("later", "old", "a = SequenceAt(before, last)", "b = Neg(row)")
        + "new = Add(old, row)  after = SequenceInsert(before, new)"
    ),
    "appended to in both branches": looping(
        "length = SequenceLength(before)  some = Greater(length, zero)"
        + branch(
            "some",
            " after",
            "old = SequenceAt(before, last)  new = Mul(old, row)  a = SequenceInsert(before, new)",
            "b = SequenceInsert(before, row)",
        )
    ),
    "appended to twice, and read between": looping(
        """more = SequenceInsert(before, row)  old = SequenceAt(more, i)  new = Tanh(old)
        after = SequenceInsert(more, new)"""
    ),
    "inserted into at the front": looping("after = SequenceInsert(before, row, zero)"),
    "inserted into in the middle": looping(
        "half = Div(i, two)  part = Slice(x, front, place)"
        "  after = SequenceInsert(before, part, half)"
    ),
    "a sliding window": looping(
        "more = SequenceInsert(before, row)  after = SequenceErase(more, zero)",
        "SequenceConstruct(first, x)",
    ),
    "a stack": looping(
        branch("positive", "after", "a = SequenceInsert(before, row)", "b = SequenceErase(before)"),
        "SplitToSequence(x)",
    ),
    "of growing tensors, and indexed": looping(GROWING, end="y = SequenceAt(built, two)"),
    "of tensors that grow from the last": looping(
        """old = SequenceAt(before, last)  new = Concat<axis = 1>(old, row)
        after = SequenceInsert(before, new)""",
        LISTED,
        "y = ConcatFromSequence<axis = 1>(built)",
    ),
    "of scalars": looping(
        branch("positive", "after", "a = SequenceInsert(before, total)", KEEP),
        end="y = ConcatFromSequence<axis = 0, new_axis = 1>(built)",
    ),
    "filled by an inner Loop": looping(
        """after = Loop(i, , before) <body = inner (int64 j, bool g, seq(float[]) fewer)
            => (bool o, seq(float[]) more) {
          o = Identity(g)  factor = Cast<to = 1>(j)  scaled = Mul(row, factor)
          more = SequenceInsert(fewer, scaled)
        }>"""
    ),
    "edited after the Loop": looping(
        IF_POSITIVE,
        end="""fewer = SequenceErase(built, one)  more = SequenceInsert(fewer, x, last)
        y = ConcatFromSequence<axis = 0>(more)""",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_sequence_in_a_loop(case):
    x = normal(9, 3)
    assert 2 < (x.sum(1) > 0).sum() < 8
    check(CASES[case], [x])


def test_two_sequences_that_change_places():
    model = parse(
        """(float[2] x, int64 n) => (y, float[2] sum, z) {
          none = SequenceEmpty()  some = SequenceConstruct(x)
          p, sum, q = Loop(n, , none, x, some) <body = step (
              int64 i, bool go, seq(float[]) a, float[2] v, seq(float[]) b
          ) => (bool on, seq(float[]) c, float[2] w, seq(float[]) d) {
            on = Identity(go)  w = Add(v, x)  c = Identity(b)  d = SequenceInsert(a, w)
          }>
          y = ConcatFromSequence<axis = 0>(p)  z = ConcatFromSequence<axis = 0>(q)
        }"""
    )
    check(model, [normal(2), np.int64(5)])


@pytest.mark.parametrize("condition", [np.True_, np.False_])
def test_sequence_that_a_branch_chooses(condition):
    chosen = branch("c", "s", "a = SequenceConstruct(x, x)", "b = SplitToSequence(x)")
    model = parse(
        f"(bool c, float[3,2] x) => (y) {{ {chosen}  y = SequenceAt(s, one) }}", **CONSTANTS
    )
    check(model, [condition, normal(3, 2)])


def test_list_of_different_sizes_indexed_at_run_time():
    model = parse(
        """(float[6,2] x, int64 i) => (y) {
          parts = SplitToSequence(x, lengths)  y = SequenceAt(parts, i)
        }""",
        lengths=ints(1, 2, 3),
    )
    check(model, [normal(6, 2), np.int64(-2)])
    assert "out of range" in refusal(model, [normal(6, 2), np.int64(3)])


def test_bags_of_embeddings_as_pytorch_exports_them():
    bag = branch(
        "empty",
        "sum",
        "a = Identity(zeros)",
        "rows = Slice(x, begin, end)  b = ReduceSum(rows, front)",
    )
    model = parse(
        f"""(float[N,3] x, int64[B] offsets) => (y) {{
          bounds = Size(offsets)  bags = Sub(bounds, one)  some = Less(zero, bags)
          start = SequenceEmpty()
          built, done = Loop("", some, start, zero) <body = step (
              int64 i, bool go, seq(float[]) before, int64 k
          ) => (bool on, seq(float[]) after, int64 next) {{
            here = Unsqueeze(k, front)  there = Add(here, one)  beyond = Add(here, two)
            begin = Slice(offsets, here, there)  end = Slice(offsets, there, beyond)
            empty = Equal(begin, end)  {bag}
            after = SequenceInsert(before, sum)  next = Add(k, one)  on = Less(next, bags)
          }}>
          y = ConcatFromSequence<axis = 0>(built)
        }}""",
        zeros=np.zeros((1, 3), np.float32),
        **CONSTANTS,
    )
    check(model, [normal(8, 3), ints(0, 3, 3, 4, 8)])


def test_sizes_that_all_entries_share_stay_static(tmp_path):
    path = save(looping(RUNNING_SUM, LISTED), tmp_path)
    assert "-> (tensor<?x3xf32>" in cli("ir", path, "--after", "onnx-decompose")


def test_long_sequence_is_not_copied_in_each_iteration():
    # That would move 6 TB.
    x = np.ones((1_000_000, 3), np.float32)
    y, count = run(looping(RUNNING_SUM, LISTED), [x], "--threads", 1)
    assert count == len(x) + 1
    np.testing.assert_array_equal(y[:, 0], np.arange(1, count + 1))


@pytest.mark.parametrize(
    "model, message",
    [
        (looping(RUNNING_SUM.replace("last", "two"), LISTED), "out of range"),
        (looping("after = SequenceInsert(before, total)", LISTED), "differ in rank"),
        (
            looping(GROWING, end="y = ConcatFromSequence<axis = 1>(built)"),
            "changes its shape",
        ),
    ],
)
def test_senseless_use_is_refused(model, message):
    assert message in refusal(model, [normal(4, 3)])
