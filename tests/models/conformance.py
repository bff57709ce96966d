"""Runs the node tests of the onnx package through stairwell-cli.

Usage: scripts/python tests tests/models/conformance.py [--only REGEX] [--update] [-O0]

The suite is every test that uses only the default domain, and whose inputs and outputs are tensors
of the types that Stairwell computes with. --update rewrites known_refusals.txt and
docs/operators.md from the run.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
from stairwell import CHECKOUT, Refused, Tensors, assert_close, onnx_runtime, run

NODE_TESTS = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"
KNOWN_REFUSALS = Path(__file__).with_name("known_refusals.txt")
OPERATORS_PAGE = CHECKOUT / "docs" / "operators.md"
TABLE_HEADING = "## Results by operator\n"
TYPES = {
    getattr(onnx.TensorProto, name)
    for name in ["BOOL", "FLOAT16", "BFLOAT16", "FLOAT", "DOUBLE"]
    + [f"{sign}INT{bits}" for sign in ("", "U") for bits in (4, 8, 16, 32, 64)]
    + [f"FLOAT8{form}" for form in ("E4M3FN", "E4M3FNUZ", "E5M2", "E5M2FNUZ")]
}
RANDOM_OPS = {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform"}
RANDOM_OPS |= {"RandomUniformLike"}


@dataclass(frozen=True)
class Outcome:
    name: str
    ops: frozenset[str]
    # passed, random (ran, with the right shapes and types), disputed, refused or failed
    verdict: str
    message: str = ""


def nodes(graph: onnx.GraphProto) -> Iterator[onnx.NodeProto]:
    for node in graph.node:
        yield node
        for attribute in node.attribute:
            yield from nodes(attribute.g)


def in_suite(model: onnx.ModelProto) -> bool:
    values = [*model.graph.input, *model.graph.output]
    return all(value.type.tensor_type.elem_type in TYPES for value in values) and all(
        node.domain in ("", "ai.onnx") for node in nodes(model.graph)
    )


def tensors(folder: Path, prefix: str, count: int) -> list[np.ndarray]:
    paths = [folder / "test_data_set_0" / f"{prefix}_{index}.pb" for index in range(count)]
    return [onnx.numpy_helper.to_array(onnx.load_tensor(path)) for path in paths]


def saturated_product(_: onnx.ModelProto, inputs: Tensors) -> list[np.ndarray]:
    a, a_scale, a_zero, b, b_scale, b_zero, y_scale, y_zero = (x.astype(float) for x in inputs)
    y = ((a - a_zero) * a_scale) @ ((b - b_zero) * b_scale) / y_scale
    return [np.clip(np.rint(y) + y_zero, -128, 127).astype(np.int8)]


def inverse_transform(_: onnx.ModelProto, inputs: Tensors) -> list[np.ndarray]:
    y = np.fft.ifft(inputs[0].astype(float) @ np.array([1, 1j]), axis=1)
    return [np.stack([y.real, y.imag], -1).astype(np.float32)]


# Tests whose stored output is not what the specification asks for, with what it does ask for. They
# must give that, and do not count as passed. docs/operators.md gives the reasons.
DISPUTED = {
    r"test_qlinearmatmul_.D_int8_.*": saturated_product,
    r"test_dft_inverse(_opset19)?": inverse_transform,
    r"test_attention_.*_qk_matmul_softcap": onnx_runtime,
    r"test_resize_downsample_scales_(cubic|linear)_align_corners": onnx_runtime,
}


def run_test(folder: Path, options: list[str]) -> Outcome | None:
    model = onnx.load(folder / "model.onnx")
    if not in_suite(model):
        return None
    ops = frozenset(node.op_type for node in nodes(model.graph))
    inputs = tensors(folder, "input", len(model.graph.input))
    expected = tensors(folder, "output", len(model.graph.output))
    drops_at_random = "Dropout" in ops and len(inputs) == 3 and inputs[1] > 0 and inputs[2]
    # The tolerances of ONNX's own test runner.
    rtol = 2**-6 if expected[0].dtype.name == "bfloat16" else 1e-3
    try:
        actual = run(folder / "model.onnx", inputs, *options)
        if ops & RANDOM_OPS or drops_at_random:
            assert_close(list(map(np.zeros_like, actual)), list(map(np.zeros_like, expected)))
            return Outcome(folder.name, ops, "random")
        for pattern, answer in DISPUTED.items():
            if re.fullmatch(pattern, folder.name):
                assert_close(actual, answer(model, inputs), rtol, 1e-7)
                return Outcome(folder.name, ops, "disputed")
        assert_close(actual, expected, rtol, 1e-7)
    except Refused as refused:
        return Outcome(folder.name, ops, "refused", str(refused).replace(str(folder), "").strip())
    except (AssertionError, subprocess.TimeoutExpired) as failure:
        return Outcome(folder.name, ops, "failed", str(failure).strip())
    return Outcome(folder.name, ops, "passed")


def run_suite(only: str = "", options: list[str] | None = None) -> list[Outcome]:
    folders = [folder for folder in sorted(NODE_TESTS.iterdir()) if re.search(only, folder.name)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = pool.map(lambda folder: run_test(folder, options or []), folders)
        return [outcome for outcome in outcomes if outcome]


def known_refusals() -> set[str]:
    return set(KNOWN_REFUSALS.read_text().split())


def problems(outcomes: list[Outcome]) -> list[str]:
    """Failures, refusals that are new or do not name an op, and known refusals that now run."""
    known = known_refusals()
    found = []
    for outcome in outcomes:
        refused = outcome.verdict == "refused"
        unexplained = refused and not any(op in outcome.message for op in outcome.ops)
        if outcome.verdict == "failed" or unexplained or refused != (outcome.name in known):
            found.append(f"{outcome.name} {outcome.verdict}: {outcome.message}")
    return found


def summary(outcomes: list[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    return (
        f"Of {len(outcomes):,} tests, {counts['passed']:,} pass, {counts['random']} draw random"
        f" numbers, {counts['disputed']} are disputed,\n"
        f"{counts['refused']} are refused and {counts['failed']} fail."
    )


def operators_page(outcomes: list[Outcome]) -> str:
    """The page as it stands up to its last section, and that section made from the outcomes."""
    by_op: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in outcomes:
        for op in outcome.ops:
            by_op[op][outcome.verdict] += 1
    verdicts = "passed", "random", "disputed", "refused"
    rows = [
        f"| {op} | " + " | ".join(str(counts[verdict] or "") for verdict in verdicts)
        for op, counts in sorted(by_op.items())
    ]
    return (
        OPERATORS_PAGE.read_text().partition(TABLE_HEADING)[0]
        + f"{TABLE_HEADING}\nThe node tests of onnx {onnx.__version__}. {summary(outcomes)}\n"
        + "A test counts for every operator in it.\n\n"
        + "| Operator | Passed | Random | Disputed | Refused |\n|---|--:|--:|--:|--:|\n"
        + "".join(f"{row} |\n" for row in rows)
    )


def update(outcomes: list[Outcome]) -> None:
    refused = [outcome.name for outcome in outcomes if outcome.verdict == "refused"]
    KNOWN_REFUSALS.write_text("".join(f"{name}\n" for name in refused))
    OPERATORS_PAGE.write_text(operators_page(outcomes))


def main() -> int:
    parser = argparse.ArgumentParser(description="Other options go to stairwell-cli.")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--only", default="", help="a regular expression for the tests' names")
    choice.add_argument("--update", action="store_true")
    arguments, options = parser.parse_known_args()
    outcomes = run_suite(arguments.only, options)
    if arguments.update:
        update(outcomes)
    found = problems(outcomes)
    print(*found, summary(outcomes), sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
