"""Other people's compilers, as the test environment has them, and programs for them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from stairwell import BIN

TOOLS = Path(sys.executable).parent
LLVM_TOOLS = Path(json.loads((BIN.parent / "toolchain.json").read_text())["llvm_tools"])
MLIR_OPT = LLVM_TOOLS / "mlir-opt"
IREE_CPU = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=generic",
]

STABLEHLO = """func.func @main(%a: tensor<8x16xf32>, %b: tensor<16x4xf32>) -> tensor<8x4xf32> {
  %one = stablehlo.constant dense<1.0> : tensor<8x4xf32>
  %product = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0]
      : (tensor<8x16xf32>, tensor<16x4xf32>) -> tensor<8x4xf32>
  %sum = stablehlo.add %product, %one : tensor<8x4xf32>
  %y = stablehlo.tanh %sum : tensor<8x4xf32>
  return %y : tensor<8x4xf32>
}
"""

ARITHMETIC = """// Twice the sum of two squares.
func.func @main(%a: f32, %b: f32) -> f32 {
  %unused = arith.subf %a, %b : f32
  %aa = arith.mulf %a, %a : f32
  %bb = arith.mulf %b, %b : f32
  %again = arith.mulf %b, %b : f32
  %sum = arith.addf %aa, %bb : f32
  %other = arith.addf %aa, %again : f32
  %y = arith.addf %sum, %other : f32
  return %y : f32
}
"""


def needs(program: str) -> Any:
    """Marks a test of a program that conda-forge lacks, and Debian's toolchain must have."""
    is_absent = ".pixi" in LLVM_TOOLS.parts and not shutil.which(program)
    return pytest.mark.skipif(is_absent, reason=f"{program} is not installed")


def written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def command(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300)


def attempt(*arguments: object) -> subprocess.CompletedProcess[str]:
    return command(BIN / "stairwell-cli", *arguments)


def answer(name: str, *arguments: object) -> Any:
    result = attempt(name, "--json", *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def wrapper(path: Path, lines: str) -> Path:
    """mlir-opt behind some lines of shell, in which $1 is the input and $out the output."""
    path.write_text(f'#!/bin/bash\nout="${{@: -1}}"\n{lines}\nexec {MLIR_OPT} "$@"\n')
    os.chmod(path, 0o755)
    return path
