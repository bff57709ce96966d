"""Axes that are split, transposed and merged again, against NumPy."""

import math
import random

import numpy as np
import pytest
from stairwell import assert_close, cli, ints, normal, parse, run, save


def grouped(sizes, choices):
    """Merges random runs of neighbours."""
    merged = [sizes[0]]
    for size in sizes[1:]:
        merged[-1:] = [merged[-1] * size] if choices.random() < 0.5 else [merged[-1], size]
    return merged


@pytest.mark.parametrize("seed", range(24))
def test_random_interleavings_move_each_element_to_its_place(seed, tmp_path):
    choices = random.Random(seed)
    leading = [choices.choice([1, 2, 3, 5]) for _ in range(choices.randint(2, 5))]
    order = choices.sample(range(len(leading)), len(leading))
    order = order[::-1] if order == sorted(order) else order
    fine = [*leading, choices.choice([8, 11, 16])]
    before = grouped(fine, choices)
    after = [*grouped([leading[axis] for axis in order], choices), fine[-1]]
    stated = [choices.choice([before[0], "N"]), *before[1:]]
    reader, expect = choices.choice(
        [
            ("Neg(c)", np.negative),
            ("Transpose(c)", np.transpose),
            ("MatMul(c, w)", lambda c: c @ weights),
            ("ReduceMax(c, last)", lambda c: c.max(-1, keepdims=True)),
        ]
    )
    weights = normal(fine[-1], 9)
    model = parse(
        f"""(float[{",".join(map(str, stated))}] x) => (float[] y) {{
          a = Reshape(x, fine)  b = Transpose<perm = {[*order, len(order)]}>(a)
          c = Reshape(b, after)  y = {reader} }}""",
        18,
        fine=ints(-1, *fine[1:]),
        after=ints(*after),
        last=ints(-1),
        w=weights,
    )
    x = normal(math.prod(fine)).reshape(before)
    moved = x.reshape(fine).transpose([*order, len(order)]).reshape(after)
    assert_close(run(save(model, tmp_path), [x]), [expect(moved)], atol=1e-4)


def test_windows_of_any_number_of_images_are_one_kernel(tmp_path):
    model = parse(
        """(float[N,6,4,8] x) => (float[M,6,8] y) {
          a = Reshape(x, fine)  b = Transpose<perm = [0, 1, 3, 2, 4, 5]>(a)
          c = Reshape(b, windows)  y = Neg(c) }""",
        fine=ints(0, 2, 3, 2, 2, 8),
        windows=ints(-1, 6, 8),
    )
    file, x = save(model, tmp_path), normal(3, 6, 4, 8)
    assert cli("ir", file, "--after", "onnx-fuse").count("kernel.formula") == 1
    moved = x.reshape(3, 2, 3, 2, 2, 8).transpose(0, 1, 3, 2, 4, 5).reshape(-1, 6, 8)
    assert_close(run(file, [x]), [-moved])
