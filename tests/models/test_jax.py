"""The text that JAX prints opens and runs as it is."""

import json

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax_programs import CONVERTERS, agree, only_converter, text_of, xla
from outside_tools import answer, attempt, written
from random_jax import check_seed
from stairwell import CHECKOUT, assert_close, check, cli, normal, refusal, run


@pytest.fixture
def jaxlib():
    with only_converter("jaxlib"):
        yield


def layer(x, weights, bias):
    return jax.nn.relu(x @ weights + bias)


LAYER_INPUTS = [normal(5, 24), normal(24, 40), normal(40)]


@pytest.mark.parametrize("seed", range(8))
def test_random_programs(seed):
    check_seed(seed, CONVERTERS[seed % 4 == 3])


@pytest.mark.parametrize("converter", CONVERTERS)
def test_what_stablehlo_s_passes_leave(converter):
    def program(x, rows):
        pool = lambda y: lax.reduce_window(y, -jnp.inf, lax.max, (2, 3), (2, 2), "SAME").sum()  # noqa: E731
        return (
            x.at[rows].add(x[:4], mode="drop"),
            jax.vmap(lambda row, at: row.at[at].multiply(3))(x[:4], rows),
            jnp.take(x, rows, 0, mode="clip"),
            jnp.flip(rows.astype(jnp.uint8)),
            jnp.argsort(x, 0),
            lax.sort((x > 0, x), num_keys=1),
            lax.top_k(x, 3),
            lax.top_k(x.ravel(), 150),
            lax.top_k(rows.astype(jnp.uint8), 2),
            lax.cumsum(x, 1, reverse=True),
            lax.cumlogsumexp(x, 0),
            jax.grad(pool)(x),
            lax.scan(lambda total, row: (jnp.tanh(total + row), total), x[0], x),
            lax.switch(rows[0], [jnp.sin, jnp.cos, jax.scipy.special.erf], x),
            jnp.where(np.arange(x.size).reshape(x.shape) % 3 == 0, x, 0),
        )

    agree(program, normal(9, 20), np.array([2, -1, 2, 40], np.int32), converter=converter)


def test_fourier_transforms():
    def program(x):
        spectra = [jnp.fft.rfft(x), jnp.fft.fft2(x), jnp.fft.ifft(x + 1j, axis=0)]
        back = [jnp.fft.irfft2(spectra[1][:, :16], s) for s in ((17, 30), (17, 31))]
        return [part for z in spectra for part in (z.real, z.imag)] + back

    agree(program, normal(17, 60))


def test_nans_zeros_and_floats_that_fit_no_integer():
    x = np.array([1.5, np.nan, -0.0, 0.0, -np.inf, 3e9, -3e9, 300, np.inf], np.float32)
    agree(
        lambda x: (
            jnp.argsort(x),
            lax.top_k(x, 8),
            x.max(),
            x.argmin(),
            x.astype(jnp.int32),
            x.astype(jnp.uint8),
        ),
        x,
    )


def test_reductions_over_nothing():
    agree(lambda x: (jnp.unique(x.round(), size=4), x[:0].sum(0), x[:0].prod()), normal(9, 5))


def test_main_is_the_entry_though_another_function_comes_first(jaxlib):
    text = text_of(layer, *LAYER_INPUTS).replace(
        "  func.func", "  func.func @first() { return }\n  func.func", 1
    )
    assert_close(run(text, LAYER_INPUTS), xla(layer, *LAYER_INPUTS))


def test_long_sums_of_halves_do_not_stall():
    ones = np.ones((2, 6000), np.float16)
    agree(lambda x: (x @ x.T, x.sum(1), x.cumsum(1)[:, -1]), ones, tolerance=2e-3)


def test_random_numbers_and_a_step_of_training():
    def program(key, weights, x):
        noise = jax.random.normal(jax.random.wrap_key_data(key), x.shape)
        return jax.value_and_grad(lambda w: jax.nn.logsumexp((x + noise) @ w, 1).mean())(weights)

    agree(program, np.array([1, 2], np.uint32), normal(24, 10), normal(6, 24))


@pytest.mark.parametrize("converter", CONVERTERS)
def test_nodes_have_jax_s_names_and_lines(tmp_path, converter):
    file = written(tmp_path / "layer.mlir", text_of(layer, *LAYER_INPUTS, debug_info=True))
    with only_converter(converter):
        assert cli("ir", file, "--after", "input") == file.read_text()
        kernels = answer("profile", file)["kernels"]
        located = cli(
            "export", file, "--after", "fuse-kernels", "--emit", "mlir", "-o", tmp_path / "out.mlir"
        )
        traced = answer("trace", file, "--node", "jit(layer)/dot_general")["stages"]
    assert any({"jit(layer)/dot_general", "jit(layer)/add"} <= set(k["nodes"]) for k in kernels)
    assert (
        f'test_jax.py":{layer.__code__.co_firstlineno + 1}' in (tmp_path / "out.mlir").read_text()
    ), located
    assert "linalg-to-kernels" in [stage["pass"] for stage in traced if stage["touched"]]


@pytest.mark.parametrize(
    ("debug_info", "name"), [(True, "weights"), (True, "input_1"), (False, "input_1")]
)
def test_constant_weights_are_packed(tmp_path, jaxlib, debug_info, name):
    x, weights, bias = LAYER_INPUTS
    file = written(tmp_path / "layer.mlir", text_of(layer, *LAYER_INPUTS, debug_info=debug_info))
    np.save(tmp_path / "w.npy", weights)
    option = ["--constant", f"{name}={tmp_path}/w.npy"]
    check(file, [x, bias], xla(layer, *LAYER_INPUTS), *option)
    assert len(answer("profile", file, *option)["kernels"]) == 1
    last = "bias" if name == "weights" else "input_2"
    assert_close(run(file, [x], *option, "--values", f"{last}=0"), xla(layer, x, weights, 0 * bias))


def test_with_no_converter_the_message_says_what_to_install(tmp_path):
    file = written(tmp_path / "layer.mlir", text_of(layer, *LAYER_INPUTS))
    with only_converter(None):
        assert "pip install jax" in refusal(file)
        assert cli("ir", file) == file.read_text()


def test_refusals_name_the_cause_and_the_line(tmp_path, jaxlib):
    assert "lapack_spotrf" in refusal(text_of(jnp.linalg.cholesky, normal(3, 3)))
    broken = text_of(layer, *LAYER_INPUTS).replace("[1] x [0]", "[0] x [0]")
    assert "model.mlir:3" in refusal(broken)


def test_a_module_in_the_working_folder_is_not_imported(tmp_path, jaxlib, monkeypatch):
    written(tmp_path / "jaxlib.py", "open('imported', 'w')")
    monkeypatch.chdir(tmp_path)
    assert_close(run(text_of(layer, *LAYER_INPUTS), LAYER_INPUTS), xla(layer, *LAYER_INPUTS))
    assert not (tmp_path / "imported").exists()


def test_the_sample_picks_the_best_experts(jaxlib):
    result = attempt("run", CHECKOUT / "resources/samples/router/router.mlir", "--json")
    assert [each["shape"] for each in json.loads(result.stdout)["outputs"]] == [[16, 32], [8]]
