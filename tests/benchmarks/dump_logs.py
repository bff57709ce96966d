"""Times the listing of a 200 MB log, made of iree-compile's dumps, beside grep on the same file."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
LOG_BYTES = 200_000_000
PROGRAM = """
func.func @main(%a: tensor<8x16xf32>, %b: tensor<16x8xf32>, %c: tensor<8x8xf32>)
    -> tensor<8x8xf32> {
  %y = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x8xf32>) outs(%c : tensor<8x8xf32>)
    -> tensor<8x8xf32>
  return %y : tensor<8x8xf32>
}"""


def real_dumps() -> bytes:
    compiler = shutil.which("iree-compile", path=Path(sys.executable).parent)
    assert compiler, "run this with scripts/python benchmarks"
    flags = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]
    command = [compiler, "-", *flags, "--mlir-print-ir-after-all", "-o", "/dev/null"]
    return subprocess.run(command, input=PROGRAM.encode(), capture_output=True, check=True).stderr


def main() -> None:
    dumps = real_dumps()
    with tempfile.NamedTemporaryFile(suffix=".log") as log:
        log.write(dumps * (LOG_BYTES // len(dumps) + 1))
        log.flush()
        for command in [[f"{CHECKOUT}/build/bin/stairwell-cli", "passes"], ["grep", "IR Dump"]]:
            start = time.perf_counter()
            lines = subprocess.check_output([*command, log.name]).count(b"\n")
            print(f"{Path(command[0]).name}: {lines} stages in {time.perf_counter() - start:.2f} s")


if __name__ == "__main__":
    main()
