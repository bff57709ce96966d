"""Values that are harder on arithmetic than normal noise is. Each takes a generator and a shape."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator

Shape = Sequence[int]
Texture = Callable[[Generator, Shape], np.ndarray]


def planes(shape: Shape) -> list[int]:
    """The shape of what varies along the last two axes alone."""
    return [1] * (len(shape) - 2) + list(shape[-2:])


def noise(numbers: Generator, shape: Shape) -> np.ndarray:
    return np.asarray(numbers.normal(size=shape))


def one_signed(numbers: Generator, shape: Shape) -> np.ndarray:
    return np.asarray(np.abs(noise(numbers, shape)))


def signs(numbers: Generator, shape: Shape) -> np.ndarray:
    return np.where(noise(numbers, shape) < 0, -0.3, 0.3)


def flat(numbers: Generator, shape: Shape) -> np.ndarray:
    return np.full(shape, numbers.uniform(0.1, 1))


def sparse(numbers: Generator, shape: Shape) -> np.ndarray:
    kept = numbers.random(shape) < numbers.choice([0.002, 0.1, 0.5, 0.9])
    return np.where(kept, noise(numbers, shape), 0)


def mask(numbers: Generator, shape: Shape) -> np.ndarray:
    """Ones, with a hole through all the leading axes."""
    values = np.ones(shape)
    corners = [(numbers.integers(size // 2 + 1), size // 2) for size in shape[-2:]]
    hole = [slice(first, first + length) for first, length in corners]
    values[tuple([slice(None)] * (len(shape) - len(hole)) + hole)] = 0
    return values


def holed(numbers: Generator, shape: Shape) -> np.ndarray:
    return np.asarray(noise(numbers, shape) * mask(numbers, shape))


def contrast(numbers: Generator, shape: Shape) -> np.ndarray:
    """Neighbours differ by orders of magnitude, alike in all the leading axes."""
    base = (noise, flat)[numbers.integers(2)](numbers, shape)
    return np.asarray(base * np.exp(numbers.choice([2, 4, 8]) * noise(numbers, planes(shape))))


def outliers(numbers: Generator, shape: Shape) -> np.ndarray:
    values = noise(numbers, shape)
    for size in 1e4, -1e9, 1e20, 1e35:
        values.flat[numbers.integers(values.size)] = size
    return values


def not_finite(numbers: Generator, shape: Shape) -> np.ndarray:
    values = noise(numbers, shape)
    for value in np.inf, -np.inf, np.nan:
        values.flat[numbers.integers(values.size)] = value
    return values


def tiny(numbers: Generator, shape: Shape) -> np.ndarray:
    """Their squares underflow."""
    return 1e-25 * holed(numbers, shape)


# Those whose values stay near 1.
MODERATE: list[Texture] = [noise, one_signed, signs, flat, sparse, mask, holed]
EXTREME: list[Texture] = [contrast, outliers, not_finite, tiny]
