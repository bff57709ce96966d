"""Each output is within 1e-4 of its own window's sum of |x| |w|, whatever lies around it."""

import numpy as np
import pytest
import textures
from numpy.lib.stride_tricks import sliding_window_view
from stairwell import LEVELS, assert_close, cli, normal, one_node, parse, run, save


def convolved(x, w, pads):
    widths = [(0, 0), (0, 0), pads[0::2], pads[1::2]]
    windows = sliding_window_view(np.pad(x.astype(float), widths), w.shape[2:], (2, 3))
    with np.errstate(invalid="ignore"):
        return np.einsum("nchwij,fcij->nfhw", windows, w.astype(float))


def assert_as_good_as_its_window(y, x, w, pads):
    exact, mass = convolved(x, w, pads), convolved(abs(x), abs(w), pads)
    finite = np.isfinite(exact)
    np.testing.assert_array_equal(y[~finite], exact[~finite])
    # Below that, f32 has no relative precision.
    allowed = 1e-4 * mass[finite] + 1e-42 * (mass[finite] > 0)
    assert (abs(y[finite] - exact[finite]) <= allowed).all()


def with_dead_parts(numbers, shape):
    w = textures.noise(numbers, shape)
    w[:, 1], w[2], w[3, : shape[1] // 2], w[4, :, 1, 1] = 0, 0, 0, 0
    return w


def with_uneven_channels(numbers, shape):
    return textures.noise(numbers, shape) * np.exp(4 * numbers.normal(size=(shape[1], 1, 1)))


def in_opposed_halves(numbers, shape):
    w = textures.flat(numbers, shape)
    w[:, shape[1] // 2 :] *= -1
    return w


WEIGHTS = [*textures.MODERATE[:5], with_dead_parts, with_uneven_channels, in_opposed_halves]
# Images, channels, height, width; and the Winograd tile that they get.
SIZES = [((12, 40, 23, 18), 4), ((12, 130, 9, 8), 4), ((12, 64, 2, 2), 2)]


def trial(texture, shape, seed):
    """A batch with an image of each texture, and one that follows the first filter's signs."""
    numbers = np.random.default_rng(seed)
    w = texture(numbers, (35, shape[1], 3, 3)).astype(np.float32)
    images = [make(numbers, shape[1:]) for make in textures.MODERATE + textures.EXTREME]
    images.append(abs(textures.contrast(numbers, shape[1:])) * np.sign(w[0, :, 2:, 2:]))
    return np.stack(images).astype(np.float32), w


@pytest.mark.parametrize("texture", WEIGHTS, ids=lambda texture: texture.__name__)
@pytest.mark.parametrize("seed", range(len(SIZES)))
def test_hard_images_and_weights(texture, seed):
    x, w = trial(texture, SIZES[seed][0], seed)
    pads = [[1, 1, 1, 1], [0, 2, 1, 0], [1, 1, 1, 1]][seed]
    options = [("--threads", 2), ("--cpu", "haswell"), ()][seed]
    (y,) = run(*one_node("Conv", [x, w], constants=[1], pads=pads), *options)
    assert_as_good_as_its_window(y, x, w, pads)


@pytest.mark.parametrize(("shape", "tile"), SIZES)
def test_dense_weights_use_winograd_and_sparse_ones_do_not(shape, tile, tmp_path):
    def packed(w):
        model, _ = one_node("Conv", [normal(*shape), w], constants=[1], pads=[1] * 4)
        return cli("ir", save(model, tmp_path), "--after", "onnx-pack-weights")

    w = normal(35, shape[1], 3, 3)
    assert f"tile = {tile}" in packed(w)
    assert "Winograd" not in packed(np.where(abs(w) > 1, w, 0))


@pytest.mark.parametrize("level", LEVELS)
def test_a_partial_convolution_is_zero_in_its_hole(level):
    model = parse(
        """(float[1,16,24,24] m) => (float[1,16,24,24] y, float[1,16,24,24] root) {
          c = Conv<pads = [1, 1, 1, 1]>(m, ones)
          guarded = Add(c, least)
          ratio = Div(cells, guarded)
          covered = Clip(c, zero, one)
          y = Mul(ratio, covered)
          root = Sqrt(c)
        }""",
        ones=np.ones((16, 16, 3, 3), np.float32),
        **{name: np.float32(x) for name, x in dict(least=1e-8, cells=144, zero=0, one=1).items()},
    )
    m = np.ones((1, 16, 24, 24), np.float32)
    m[..., 5:14, 7:17] = 0
    c = convolved(m, np.ones((16, 16, 3, 3)), [1] * 4)
    expected = [144 / (c + 1e-8) * np.clip(c, 0, 1), np.sqrt(c)]
    assert_close(run(model, [m], level), [each.astype(np.float32) for each in expected], atol=0)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("dynamic", [False, True])
def test_long_sums_of_equal_terms(level, dynamic):
    tenths = np.full((1, 1, 700, 900), 0.1, np.float32)
    line, count = tenths.ravel(), tenths.size
    deep = np.full((2, 3001, 3, 3), 0.1, np.float32)
    cases = [
        ("AveragePool", [tenths], {"kernel_shape": [700, 900]}, 0.1),
        ("LpPool", [tenths], {"kernel_shape": [700, 900], "p": 1}, 0.1 * count),
        ("Conv", [tenths, np.ones((2, 1, 700, 900), np.float32)], {}, 0.1 * count),
        ("Conv", [deep, np.ones_like(deep)], {}, 0.1 * deep[0].size),
        ("MatMul", [line[None], np.ones((count, 2), np.float32)], {}, 0.1 * count),
        ("CumSum", [line, np.array(0)], {}, 0.1 * np.arange(1, count + 1)),
    ]
    for op, inputs, attributes, expected in cases:
        node = one_node(op, inputs, constants=[1][: op != "MatMul"], dynamic=dynamic, **attributes)
        (y,) = run(*node, level)
        np.testing.assert_allclose(y, np.broadcast_to(expected, y.shape), rtol=3e-5, err_msg=op)


def test_infinities_outlast_a_long_product():
    a = np.ones((4, 5000), np.float32)
    a[0, 7], a[1, 4999], a[2, [0, 4000]] = np.inf, -np.inf, [np.inf, -np.inf]
    (y,) = run(*one_node("MatMul", [a, np.ones((5000, 1), np.float32)]))
    np.testing.assert_array_equal(y.ravel(), [np.inf, -np.inf, np.nan, 5000])
