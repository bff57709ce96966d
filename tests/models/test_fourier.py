"""DFT and STFT against NumPy's transforms in f64."""

import numpy as np
import pytest
from batches import Case, check_cases
from stairwell import LEVELS, check, normal, one_node, parse, refusal, run

# Every radix alone and mixed, primes, and a length with small and large factors.
LENGTHS = [1, 2, 3, 4, 5, 7, 8, 11, 17, 64, 210, 400, 1009, 1716, 2048]


def as_parts(z):
    return np.stack([z.real, z.imag], -1)


def transform(x, length=None, axis=1, inverse=0, onesided=0):
    z = x.astype(np.float64) @ np.array([1, 1j])[: x.shape[-1]]
    if inverse and onesided:
        return np.fft.irfft(z, length, axis)[..., None]
    function = np.fft.rfft if onesided else np.fft.ifft if inverse else np.fft.fft
    return as_parts(function(z.real if onesided else z, length, axis))


def case(x, length=None, axis=1, **attributes):
    inputs = [x, None if length is None else np.int64(length), np.int64(axis)]
    expected = transform(x, length, axis, **attributes).astype(x.dtype)
    return Case("DFT", inputs, attributes, [1, 2], expected)


@pytest.mark.parametrize("form", ["static", "dynamic"])
def test_lengths(form):
    cases = [case(normal(3, length, 2).astype(np.float64)) for length in LENGTHS]
    check_cases(cases, form, rtol=0, atol=1e-12)


@pytest.mark.parametrize("form", ["static", "dynamic", "folded"])
def test_kinds_axes_and_stated_lengths(form):
    real, both = normal(2, 13, 6, 1), normal(2, 13, 6, 2)
    cases = [
        case(real, onesided=1),
        case(real, 20, 2, onesided=1),
        case(real, 5, 0),
        case(both, inverse=1),
        case(both, 4, 2, inverse=1),
        case(both, inverse=1, onesided=1),
        case(both, 11, inverse=1, onesided=1),
        case(both, 23, 2, inverse=1, onesided=1),
        case(normal(0, 4, 2)),
    ]
    check_cases(cases, form, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize("length", [65536, 65537, 1_000_000])
def test_long_signal_whose_length_is_an_input(length):
    x = normal(3 if length < 10**6 else 1, 70000, 1)
    model, fed = one_node("DFT", [x, np.int64(length)])
    check(model, fed, [transform(x, length).astype(np.float32)], "--threads", 2, rtol=1e-6)


def test_half_precision():
    x = normal(2, 30, 2).astype(np.float16)
    check_cases([case(x)], "static", rtol=1e-3)


@pytest.mark.parametrize("length", [16, 13])
def test_nan_stays_in_its_row(length):
    x = normal(3, length, 2)
    x[1, 2] = np.nan
    check_cases([case(x)], "static")


@pytest.mark.parametrize("window, step, onesided", [(400, 160, 1), (2048, 512, 1), (13, 5, 0)])
def test_short_time(window, step, onesided):
    signal, weights = normal(2, 9000, 2 - onesided), np.hanning(window).astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(signal, window, 1)[:, ::step]
    expected = transform((frames * weights).swapaxes(2, 3), axis=2, onesided=onesided)
    inputs = [signal, np.int64(step), weights]
    model, fed = one_node("STFT", inputs, constants=[1], onesided=onesided)
    check(model, fed, [expected.astype(np.float32)], rtol=1e-6)


def test_in_a_loop_with_a_new_length_each_time():
    model = parse("""(float[1,20,2] x, int64 steps) => (float[1,20,2] y) {
      y = Loop(steps, "", x) <body = g (int64 i, bool go, float[1,20,2] a) => (bool go, b) {
        first = Constant<value_int = 20>()  length = Add(first, i)
        zero = Constant<value_ints = [0]>()  one = Constant<value_ints = [1]>()
        end = Constant<value_ints = [20]>()
        whole = DFT(a, length)  b = Slice(whole, zero, end, one)
      }>
    }""")
    expected = x = normal(1, 20, 2)
    for length in range(20, 24):
        expected = transform(expected, length)[:, :20]
    for level in LEVELS:
        np.testing.assert_allclose(run(model, [x, np.int64(4)], level)[0], expected, atol=1e-3)


@pytest.mark.parametrize(
    "length, cause", [(0, "must be positive"), (-3, "must be positive"), (2**40, "32 bits")]
)
@pytest.mark.parametrize("constants", [[], [1]])
def test_senseless_length(length, cause, constants):
    model, fed = one_node("DFT", [normal(1, 4, 2), np.int64(length)], constants=constants)
    assert cause in refusal(model, fed)
