"""Listing, giving, trying and tuning schedules; the roofline; samples of hot code."""

import json
import random

import numpy as np
import pytest
from outside_tools import answer, attempt, written
from random_schedules import check_seed
from stairwell import CHECKOUT, assert_close, cli, graph, normal, onnx_runtime, refusal, run, save

SAMPLES = CHECKOUT / "resources/samples"
RESIDUAL = SAMPLES / "residual/residual.onnx"
X = normal(96, 200)
LAYER = graph("[product] p = MatMul(x, w) [relu] y = Relu(p)", {"x": X}, ["y"], w=normal(200, 96))
SLOW = 'algorithm = product_by_rows, microkernel = "f32", tile = [1, 2]'


@pytest.fixture
def layer(tmp_path):
    return save(LAYER, tmp_path)


def given(folder, schedules, **more):
    return [
        "--schedules",
        written(folder / "given.json", json.dumps({"schedules": schedules, **more})),
    ]


def key_of(file):
    (kernel,) = answer("schedules", file)["kernels"]
    return kernel["key"]


@pytest.mark.parametrize("seed", range(6))
def test_random_alternatives_give_right_numbers(seed):
    check_seed(seed)


def test_the_listed_schedules_compile_to_the_same_code(tmp_path):
    kernels = answer("schedules", RESIDUAL, "-o", tmp_path / "all.json")["kernels"]
    assert len({kernel["key"] for kernel in kernels}) == len(kernels)
    assert all(kernel["schedule"] not in kernel["alternatives"] for kernel in kernels)
    again = attempt("ir", RESIDUAL, "--after", "assembly", "--schedules", tmp_path / "all.json")
    assert (again.stdout, again.stderr) == (cli("ir", RESIDUAL, "--after", "assembly"), "")


def test_the_product_inside_a_winograd_convolution_has_a_schedule(tmp_path):
    part = next(kernel for kernel in answer("schedules", RESIDUAL)["kernels"] if kernel["part_of"])
    option = given(tmp_path, {part["key"]: SLOW})
    assert "tile = [1, 2]" in cli("ir", RESIDUAL, "--after", "onnx-pack-weights", *option)
    (trial,) = answer("schedules", RESIDUAL, "--kernel", part["key"], "--try", SLOW)["trials"]
    assert trial["error"] < 1e-4


@pytest.mark.parametrize("sample", ["attention", "digits"])
def test_each_kernel_runs_alone(sample):
    options = [SAMPLES / sample / f"{sample}.onnx", "--data", SAMPLES / sample / "test_data_set_0"]
    for kernel in answer("schedules", *options)["kernels"]:
        other = random.Random(0).choice(kernel["alternatives"] or [kernel["schedule"]])
        (trial,) = answer("schedules", *options, "--kernel", kernel["key"], "--try", other)[
            "trials"
        ]
        assert trial["ms"] > 0 and trial["error"] < 1e-4, (kernel["name"], other)


def test_a_schedule_reaches_an_export(layer, tmp_path):
    option = given(tmp_path, {key_of(layer): SLOW})
    cli(
        "export",
        layer,
        "--emit",
        "mlir",
        "--after",
        "merge-kernels",
        "-o",
        tmp_path / "out.mlir",
        *option,
    )
    assert "tile = [1, 2]" in (tmp_path / "out.mlir").read_text()
    assert_close(run(tmp_path / "out.mlir", [X]), onnx_runtime(LAYER, [X]), atol=1e-4)


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        ("algorithm = loops, loops = [[0], [1], [2]], parallel = 3", "nothing is folded over"),
        ("algorithm = loops, loops = [[2], [0], [1]]", "must come last"),
        (SLOW.replace("[1, 2]", "[1, 999]"), "up to [64, 256]"),
        ("algorithm = winograd, tile = [4]", "3x3 convolution"),
        ("algorithm = magic", "is not a schedule"),
        (SLOW + "> more <", "is not a schedule"),
        (7, "expected string"),
    ],
)
def test_an_illegal_schedule_is_refused_with_its_cause(layer, tmp_path, schedule, cause):
    option = given(tmp_path, {key_of(layer): schedule})
    assert cause in refusal(layer, [X], *option)
    assert cause in attempt("schedules", layer, *option).stderr


def test_schedules_for_another_cpu_or_model_say_so(layer, tmp_path):
    foreign = attempt("run", layer, *given(tmp_path, {key_of(layer): SLOW}, cpu="cortex-a72"))
    assert foreign.returncode == 0 and "another CPU, cortex-a72" in foreign.stderr
    for command in ("run", "schedules"):
        other = attempt(command, RESIDUAL, "--schedules", tmp_path / "given.json")
        assert other.returncode == 0 and "another model" in other.stderr


def test_a_fusion_can_be_forbidden(layer):
    kernels = answer("schedules", layer, "--unfuse", "product")["kernels"]
    assert [kernel["nodes"] for kernel in kernels] == [["product"], ["relu"]]
    assert "forbidden" in cli("why", layer, "--unfuse", "product")
    assert_close(run(layer, [X], "--unfuse", "product"), onnx_runtime(LAYER, [X]), atol=1e-4)


def test_tuning_mends_a_schedule_that_is_many_times_too_slow(layer, tmp_path):
    key, result = key_of(layer), tmp_path / "tuned.json"
    tuned = answer(
        "tune", layer, "-o", result, "--seconds", 30, "--threads", 1, *given(tmp_path, {key: SLOW})
    )
    assert tuned["trials"] > 0 and tuned["after_ms"] < tuned["before_ms"]
    assert json.loads(result.read_text())["schedules"][key] != SLOW
    assert_close(
        run(layer, [X], "--schedules", result, "--threads", 1), onnx_runtime(LAYER, [X]), atol=1e-4
    )


def test_the_roofs_are_measured_once_and_bound_each_kernel(layer, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    first, second = (answer("profile", each, "--runs", 3) for each in (RESIDUAL, layer))
    assert first["peak_gflops"] == second["peak_gflops"] > 0 and first["peak_gb_per_s"] > 0
    assert all(0 < kernel["of_roof"] <= 1 for kernel in first["kernels"])
    (product,) = second["kernels"]
    assert product["roof"] == "arithmetic"
    np.testing.assert_allclose(
        product["of_roof"], min(product["gflops"] / second["peak_gflops"], 1)
    )


def test_samples_find_the_inner_loop_in_every_stage(layer):
    options = [layer, "--seconds", 0.2, "--threads", 1]
    hottest = answer("hot", *options)["loops"][0]
    assert (
        hottest["function"].endswith("_tile") and hottest["spills"] == 0 and hottest["cycles"] > 1
    )
    for stage, text in [
        ("input", "MatMul"),
        ("expand-contractions", "scf.for"),
        ("llvm-ir", "float"),
    ]:
        lines = answer("hot", *options, "--after", stage)["lines"]
        assert any(
            text in line["text"] for line in sorted(lines, key=lambda line: -line["share"])[:6]
        )
