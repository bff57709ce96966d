"""Seeded random JAX programs, compared with XLA at -O0 and -O3.

Usage: random_jax.py FIRST_SEED END_SEED [CONVERTER]

Values are small whole numbers, even in float types, so every order of summing and every precision
gives the same, and results must be equal. Steps that round come last, under a tolerance.
"""

import math
import random
import sys
from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax_programs import only_converter, text_of, xla
from stairwell import TARGETS, Refused, check

TYPES = [jnp.float32] * 4 + [jnp.int32] * 2 + [jnp.float16, jnp.bfloat16, jnp.int8, jnp.uint8]
SIZES = [1, 2, 3, 4, 5, 7, 8, 12, 16, 17, 24, 33]
MOST_ELEMENTS = 30_000


def small(x: Array) -> Array:
    """Back to at most 3, so that the next step is exact too."""
    return x if x.dtype == bool else (x.astype(jnp.int32) % 4).astype(x.dtype)


class Steps:
    """Each public method makes a new value of one. Tracing twice gives the same program."""

    def __init__(self, seed: int, values: list[Array]):
        self.random, self.values = random.Random(seed), values

    def _pick(self, *choices: Any) -> Any:
        return self.random.choice(choices)

    def _axis(self, x: Array) -> int:
        return self.random.randrange(x.ndim)

    def _like(self, shape: tuple[int, ...], dtype: Any) -> Array:
        """A constant, or one of the values so far, repeated to fill the shape."""
        if self.random.random() < 0.4:
            numbers = np.random.default_rng(self.random.getrandbits(32)).integers(0, 4, shape)
            return jnp.asarray(numbers.astype(dtype))
        same = [value for value in self.values if value.shape == shape]
        return jnp.resize(self.random.choice(same or self.values), shape).astype(dtype)

    def _indices(self, shape: tuple[int, ...], size: int) -> Array:
        """Some are out of range, on either side."""
        spread = self._like(shape, jnp.int32) * 5 + jnp.arange(math.prod(shape)).reshape(shape)
        return spread % (size + 3) - 2

    def binary(self, x: Array) -> Array:
        shape = tuple(self._pick(size, size, 1) for size in x.shape)
        op = self._pick(jnp.add, jnp.multiply, jnp.maximum, jnp.minimum, jnp.subtract)
        return op(x, self._like(shape, x.dtype))

    def bits(self, x: Array) -> Array:
        a = x.astype(self._pick(jnp.int32, jnp.uint8, jnp.uint32, jnp.int16))
        op = self._pick(lax.bitwise_xor, lax.shift_left, lax.shift_right_logical, lax.div, lax.rem)
        return small(op(a - 1, self._like(x.shape, a.dtype) + 1) >> self._pick(0, 6))

    def choose(self, x: Array) -> Array:
        other = self._like(x.shape, x.dtype)
        test = self._pick(jnp.less, jnp.equal, jnp.greater_equal)(x, other)
        return self._pick(test, jnp.where(test | (x > 2), x, other + 1))

    def cast(self, x: Array) -> Array:
        return x.astype(self._pick(*TYPES))

    def transpose(self, x: Array) -> Array:
        return x.transpose(self.random.sample(range(x.ndim), x.ndim))

    def reshape(self, x: Array) -> Array:
        first = self._pick(*(size for size in SIZES if x.size % size == 0))
        return x.reshape(self._pick((first, -1), (-1, first), (1, first, -1), (-1, *x.shape[-1:])))

    def slice(self, x: Array) -> Array:
        steps = [self._pick(1, 1, 2, -1) for _ in x.shape]
        return x[
            tuple(
                slice(self.random.randrange(n), None, s)
                for n, s in zip(x.shape, steps, strict=True)
            )
        ]

    def pad(self, x: Array) -> Array:
        edges = [(self._pick(0, 1, 2), self._pick(0, 1), self._pick(0, 0, 1)) for _ in x.shape]
        return lax.pad(x, jnp.array(self._pick(0, 1), x.dtype), edges)

    def concatenate(self, x: Array) -> Array:
        return jnp.concatenate([x, self._like(x.shape, x.dtype), x], self._axis(x))

    def reduce(self, x: Array) -> Array:
        axes = self.random.sample(range(x.ndim), self.random.randint(1, x.ndim))
        op = self._pick(jnp.sum, jnp.max, jnp.min, jnp.any, jnp.all)
        return small(
            op(
                x.astype(jnp.float32) if op is jnp.sum else x,
                axes,
                keepdims=self._pick(True, False),
            )
        )

    def position(self, x: Array) -> Array:
        return small(self._pick(jnp.argmax, jnp.argmin)(x, self._axis(x)))

    def contract(self, x: Array) -> Array:
        axes = self.random.sample(range(x.ndim), self.random.randint(1, min(x.ndim, 3)))
        batch = self.random.randrange(len(axes))
        shape = [x.shape[axis] for axis in axes] + [self._pick(*SIZES)]
        order = self.random.sample(range(len(shape)), len(shape))
        other = self._like(tuple(shape[axis] for axis in order), x.dtype)
        theirs = [order.index(position) for position in range(len(axes))]
        numbers = ((axes[batch:], theirs[batch:]), (axes[:batch], theirs[:batch]))
        wide = jnp.float32 if jnp.issubdtype(x.dtype, jnp.floating) else jnp.int32
        return small(lax.dot_general(x, other, numbers, preferred_element_type=wide))

    def convolve(self, x: Array) -> Array:
        channels, side, taps = self._pick(1, 4, 6, 16), self._pick(5, 8, 11), self._pick(1, 2, 3, 3)
        groups = self._pick(1, 1, channels, 2 - channels % 2)
        sizes = dict(N=self._pick(1, 2), C=channels, H=side, W=side + 1)
        filters = dict(H=taps, W=taps, I=channels // groups, O=groups * self._pick(1, 3, 8))
        layouts = self._pick(
            ("NHWC", "HWIO", "NHWC"), ("NCHW", "OIHW", "NCHW"), ("CHWN", "IOWH", "NWHC")
        )
        image = jnp.resize(x, tuple(sizes[axis] for axis in layouts[0])).astype(jnp.float32)
        weights = self._like(tuple(filters[axis] for axis in layouts[1]), jnp.float32)
        steps = [(self._pick(1, 1, 1, 2),) * 2 for _ in range(3)]
        padding = [(self._pick(0, 1), self._pick(0, 1, 2))] * 2
        y = lax.conv_general_dilated(
            image, weights, steps[0], padding, steps[1], steps[2], layouts, groups
        )
        return small(jnp.round(y))

    def window(self, x: Array) -> Array:
        sizes = [self.random.randint(1, min(size, 3)) for size in x.shape]
        strides = [self._pick(1, 2) for _ in x.shape]
        start, op = self._pick((0.0, lax.add), (-jnp.inf, lax.max), (jnp.inf, lax.min))
        padding = self._pick("SAME", "VALID")

        def pool(y: Array) -> Array:
            return jnp.asarray(lax.reduce_window(y, start, op, sizes, strides, padding))

        return small(self._pick(pool, jax.grad(lambda y: pool(y).sum()))(x.astype(jnp.float32)))

    def gather(self, x: Array) -> Array:
        axis = self._axis(x)
        if self._pick(True, False):
            return jnp.take_along_axis(x, self._indices(x.shape, x.shape[axis]), axis, mode="clip")
        indices = self._indices(self._pick((3,), (2, 2)), x.shape[axis])
        return jnp.take(x, indices, axis, mode=self._pick("clip", "fill", "wrap"), fill_value=1)

    def scatter(self, x: Array) -> Array:
        def update(y: Array) -> Array:
            lead = self.random.randrange(y.ndim)
            indexed = y.shape[lead : lead + self._pick(1, 2)]
            where = (slice(None),) * lead + tuple(self._indices((4,), size) for size in indexed)
            method = self._pick("add", "max", "min", "set", "multiply")
            # Which of two that set one element wins is not defined.
            given = 2 if method == "set" else self._like(y[where].shape, y.dtype)
            return jnp.asarray(getattr(y.at[where], method)(given, mode=self._pick("drop", "clip")))

        return small(jax.vmap(update)(x) if x.ndim > 1 and self._pick(True, False) else update(x))

    def move_window(self, x: Array) -> Array:
        sizes = [self.random.randint(1, size) for size in x.shape]
        part = lax.dynamic_slice(x, list(self._indices((x.ndim,), 4)), sizes)
        # XLA itself goes wrong if it moves a part of an array in place.
        fresh = jnp.arange(part.size).reshape(sizes) % 3
        return self._pick(
            part,
            lax.dynamic_update_slice(x, fresh.astype(x.dtype), list(self._indices((x.ndim,), 3))),
        )

    def order(self, x: Array) -> Array:
        if self._pick(True, False):
            return small(self._pick(*lax.top_k(x, self.random.randint(1, x.shape[-1]))))
        return small(
            self._pick(jnp.sort, jnp.argsort)(x, self._axis(x), descending=self._pick(True, False))
        )

    def accumulate(self, x: Array) -> Array:
        op = self._pick(lax.cumsum, lax.cummax, lax.cummin)
        wide = x.astype(jnp.float32) if jnp.issubdtype(x.dtype, jnp.floating) else x
        return small(op(wide, self._axis(x), self._pick(True, False)))

    def scan(self, x: Array) -> Array:
        def step(carried: Any, row: Array) -> Any:
            return (carried[1], small(carried[0] + row)), jnp.maximum(carried[0], row)

        return lax.scan(step, (x[0], x[-1]), x, reverse=self._pick(True, False))[1]

    def branch(self, x: Array) -> Array:
        other, which = self._like(x.shape, x.dtype), self._indices((), 3)
        ways: list[Callable[[Array], Array]] = [lambda y: y, lambda y: y + other, jnp.flip]
        return self._pick(
            lax.switch(which, ways, x),
            lax.cond(which > 0, ways[1], ways[2], x),
            lax.fori_loop(0, which + 3, lambda _, y: small(jnp.flip(y) + other), x),
        )


def rounded(x: Array, which: int) -> Array:
    y = x.astype(jnp.float32) - 1
    ends: list[Callable[[Array], Array]] = [
        jax.nn.softmax,
        jax.nn.gelu,
        lambda z: jax.nn.log_softmax(z, 0),
        lambda z: (z - z.mean(-1, keepdims=True)) * lax.rsqrt(z.var(-1, keepdims=True) + 0.5),
        lambda z: jnp.abs(jnp.fft.fft(z, norm="forward")),
    ]
    return ends[which % len(ends)](y)


def check_seed(seed: int, converter: str = "jaxlib") -> None:
    numbers = np.random.default_rng(seed)
    inputs = [
        numbers.integers(0, 4, numbers.choice(SIZES[: 12 if rank < 4 else 7], rank)).astype(
            TYPES[numbers.integers(len(TYPES))]
        )
        for rank in numbers.integers(1, 5, 3)
    ]

    def program(*given: Array) -> list[Array]:
        steps = Steps(seed, list(given))
        for name in steps.random.choices([name for name in dir(Steps) if name[0] != "_"], k=12):
            x = steps.random.choice(steps.values[-3:])
            y = jnp.atleast_1d(getattr(steps, name)(x.astype(jnp.int32) if x.dtype == bool else x))
            if 0 < y.size <= MOST_ELEMENTS and y.ndim <= 5:
                steps.values.append(small(y) if name in ("binary", "choose", "branch") else y)
        return [*steps.values[-3:], *steps.values[4::3], rounded(steps.values[-1], seed)]

    text, expected = text_of(program, *inputs), xla(program, *inputs)
    with only_converter(converter):
        check(text, inputs, expected, *TARGETS[seed % len(TARGETS)])


def main(first: str, end: str, converter: str = "jaxlib") -> int:
    failures = 0
    for seed in range(int(first), int(end)):
        try:
            check_seed(seed, converter)
        except (AssertionError, Refused) as failure:
            failures += 1
            print(f"seed {seed}: {' '.join(str(failure).split())[:400]}", flush=True)
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
