"""Measures the reading of other compilers' dumps, and the cost of a step in an outside tool.

Usage: scripts/python benchmarks tests/benchmarks/dump_logs.py
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import real_models

BUILD = Path(__file__).resolve().parents[2] / "build"
CLI = BUILD / "bin/stairwell-cli"
TOOLS = Path(sys.executable).parent
IREE_CPU = ["--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=llvm-cpu"]
LOG_BYTES = 1_000_000_000


def timed(*words: object) -> tuple[str, float, float]:
    """A command's output, seconds, and megabytes of memory."""
    start = time.perf_counter()
    command = ["/usr/bin/time", "--format=%M", *map(str, words)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return result.stdout, time.perf_counter() - start, int(result.stderr.split()[-1]) / 1000


def measure_large_log(dumps: Path, folder: Path) -> None:
    log, text = folder / "large.log", dumps.read_bytes()
    with log.open("wb") as file:
        while file.tell() < LOG_BYTES:
            file.write(text[: LOG_BYTES - file.tell()])
    for name, words in [
        ("its first stage", [CLI, "ir", log, "--after", 0]),
        ("all its stages", [CLI, "passes", log]),
        ("grep", ["grep", "-c", "IR Dump", log]),
    ]:
        _, seconds, megabytes = timed(*words)
        print(f"a log of 1 GB, {name}: {seconds:.2f} s, {megabytes:.0f} MB")


def measure_steps(source: Path) -> None:
    """What a step takes beyond the tool's own time, from the difference that ten more make."""
    beyond = []
    for steps in 2, 12:
        passes = ",".join(["canonicalize", "strip-debuginfo"] * (steps // 2))
        options = ["--tool", TOOLS / "iree-opt", "--tool-pipeline", passes, "--json"]
        output, seconds, _ = timed(CLI, "passes", source, *options)
        own = [stage["seconds"] for stage in json.loads(output)["stages"]]
        beyond.append(seconds - sum(own))
    print(
        f"a step: {1000 * own[-1]:.0f} ms in the tool, {100 * (beyond[1] - beyond[0]):.0f} ms more"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, dumps = folder / "model.mlir", folder / "dumps"
        timed(TOOLS / "iree-import-onnx", real_models.prepare("mobilenetv2").path, "-o", source)
        measure_steps(source)
        compiler = [TOOLS / "iree-compile", source, *IREE_CPU, "-o", folder / "model.vmfb"]
        output, seconds, _ = timed(CLI, "record", "-o", dumps, "--", *compiler)
        print(f"{output.split(' in ')[0]} of MobileNetV2 in {seconds:.0f} s", flush=True)
        measure_large_log(dumps / "dumps.log", folder)
        subprocess.run([BUILD / "tests/benchmarks/dump-graphs", dumps], check=True)


if __name__ == "__main__":
    main()
