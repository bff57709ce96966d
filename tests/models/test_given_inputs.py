"""Tensors that are given overrule what a model merely declares about its inputs."""

import numpy as np
import onnx
import pytest
from stairwell import LEVELS, assert_close, check, floats, normal, parse, refusal, run

DECODER = parse("""(float[batch,sequence,4] past, float[batch,sequence,4] x) => (float[] y) {
  y = Concat<axis = 1>(past, x)
}""")
PAST, NEW = normal(1, 6, 4), normal(1, 1, 4)


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--shape", "past=1x6x4"],
        ["--shape", "x=1x1x4"],
        ["--shape", "past=1x6x4", "--shape", "x=1x1x4"],
        ["--dim", "sequence=6", "--shape", "x=1x1x4"],
    ],
)
def test_sizes_that_share_a_name_may_differ(options):
    check(DECODER, [PAST, NEW], [np.concatenate([PAST, NEW], 1)], *options)


def test_sizes_of_one_input_that_share_a_name_may_differ():
    x = normal(2, 5)
    check(parse("(float[n,n] x) => (float[] y) { y = Transpose(x) }"), [x], [x.T])


def test_sizes_that_must_agree_are_still_checked():
    assert "Concat" in refusal(DECODER, [PAST, normal(2, 1, 4)])


def test_an_input_that_is_not_given_follows_the_name():
    assert run(DECODER, [PAST])[0].shape == (1, 12, 4)


SCALED = parse(
    "(float[3] scale, float[3] x) => (float[3] y) { y = Mul(x, scale) }", scale=floats(2, 2, 2)
)


def test_an_initializer_is_the_default_of_its_input():
    x = floats(1, 2, 3)
    check(SCALED, [x], [2 * x])
    check(SCALED, [x], [floats(5, 12, 21)], "--values", "scale=5, 6, 7")


def test_a_given_input_replaces_a_weight_that_would_be_packed(tmp_path):
    x, default, given = normal(4, 40), normal(40, 32), normal(40, 32, seed=1)
    model = parse("(float[4,40] x, float[40,32] w) => (float[] y) { y = MatMul(x, w) }", w=default)
    np.save(tmp_path / "w.npy", given)
    check(model, [x], [x @ given], "--input", f"w={tmp_path / 'w.npy'}", atol=1e-4)


def test_an_input_with_a_default_is_given_only_by_name():
    assert "no input is left" in refusal(SCALED, [floats(1, 2, 3), floats(5, 6, 7)])
    assert "needs float32 3" in refusal(SCALED, [], "--values", "scale=5, 6")


def test_an_input_with_no_rank_takes_that_of_its_tensor():
    model = parse("(float[1] x) => (float[] y) { y = Softmax(x) }")
    model.graph.input[0].CopyFrom(onnx.helper.make_tensor_value_info("x", 1, None))
    check(model, [normal(2, 3, 4)])
    for level in LEVELS:
        typed = run(model, [], level, "--values", "x=[[0, 0], [1, 1]]")
        assert_close(typed, [np.full((2, 2), 0.5, np.float32)])
    assert "--input" in refusal(model)
