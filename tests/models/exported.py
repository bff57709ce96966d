"""Exports the digits sample, and builds and runs programs that call it."""

import re
import subprocess
from pathlib import Path

import numpy as np
import onnx
from outside_tools import LLVM_TOOLS
from stairwell import CHECKOUT, cli, really_threaded

CALLERS = Path(__file__).parent / "callers"
DIGITS = CHECKOUT / "resources" / "samples" / "digits"
CLANG = ["clang-22", "-fuse-ld=lld", "-Wall", "-Wextra", "-Werror", "-I."]


def example(page: str, language: str) -> str:
    text = (CHECKOUT / "docs" / page).read_text()
    return str(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)[0])


def call(*command: str | Path, stdin: bytes = b"") -> str:
    result = subprocess.run(command, input=stdin, capture_output=True, timeout=120)
    assert result.returncode == 0, result.stderr.decode()
    return result.stdout.decode()


def export_digits(kind: str, *options: object) -> str:
    name = "digits.so" if kind == "shared" else "digits.o"
    model = DIGITS / "digits.onnx"
    cli("export", model, "--emit", kind, "-o", name, *really_threaded(model, *options))
    Path("main.c").write_text(example("exports.md", "c"))
    return f"./{name}"


def assert_classifies(*command: str) -> None:
    image, expected = (
        onnx.numpy_helper.to_array(onnx.load_tensor(DIGITS / "test_data_set_0" / name))
        for name in ("input_0.pb", "output_0.pb")
    )
    printed = call(*command, stdin=image.tobytes())
    np.testing.assert_allclose(np.array(printed.split(), float), expected[0], rtol=1e-3, atol=1e-7)


def needed_libraries(path: str) -> set[str]:
    return set(
        re.findall(r"NEEDED.*\[(.*)\]", call(LLVM_TOOLS / "llvm-readelf", "--dynamic", path))
    )
