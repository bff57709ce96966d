"""Fuzzes the readers with libFuzzer, each for some seconds of CPU time. Needs the sanitize preset.

Usage: scripts/python tests tests/fuzz/fuzz.py [--seconds N] [READER...]

Corpora and failing inputs go to build-sanitize/fuzz/READER. Mend a failure, and keep its input in
tests/fuzz/findings/READER.
"""

import argparse
import io
import json
import os
import re
import resource
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import onnx

CHECKOUT = Path(__file__).resolve().parents[2]
BUILD = CHECKOUT / "build-sanitize"
LIT = CHECKOUT / "tests" / "lit"
LONGEST_INPUT = 8192


def onnx_seeds() -> Iterator[bytes]:
    node_tests = Path(onnx.__file__).parent / "backend" / "test" / "data" / "node"
    return (path.read_bytes() for path in node_tests.glob("*/model.onnx"))


def mlir_seeds() -> Iterator[bytes]:
    for path in LIT.rglob("*.mlir"):
        text = re.sub(rb"(?m)^ *// (?!RUN|-----).*\n", b"", path.read_bytes())
        yield from text.split(b"// -----\n")


def dump_seeds() -> Iterator[bytes]:
    module = "func.func @f(%a: f32) -> f32 {\n%b = arith.addf %a, %a : f32\nreturn %a : f32\n}\n"
    for when in "before", "after":
        for scope in [], ["--mlir-print-ir-module-scope"]:
            command = ["mlir-opt-22", "--mlir-disable-threading", f"--mlir-print-ir-{when}-all"]
            command += [*scope, "--pass-pipeline=builtin.module(func.func(cse),inline)"]
            text = module + module.replace("@f", "@g")
            yield subprocess.run(command, input=text.encode(), capture_output=True).stderr
    yield b"// *** IR Dump After CSE ***\n#map = affine_map<(d0) -> (d0)>\nfunc @f() {\n}\n"


def tensor_seeds() -> Iterator[bytes]:
    for dtype in "<f4", ">i2", "?", "<f2", "<u8":
        array = np.arange(6).reshape(2, 3).astype(dtype)
        savers: list[Callable[..., None]] = [np.save, np.savez, np.savez_compressed]
        for save in savers:
            for ordered in array, array.T:
                stream = io.BytesIO()
                save(stream, ordered)
                yield stream.getvalue()
    for element in 1, 3, 7, 9, 10, 11, 13, 16:
        tensor = onnx.helper.make_tensor("t", element, [2, 1], [1, 0])
        yield tensor.SerializeToString()
        yield onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor)).SerializeToString()


def csv_seeds() -> Iterator[bytes]:
    yield b"1,2,3\n4,5,6\n"
    yield b'\xef\xbb\xbfTitle\r\n\r\n;"a";b;c\r\n0;1,5;-2e3;nan\r\n1;4;inf;True\r\n# end\r\n'
    yield b"array([[1., 2., 3.],\n [4., 5., 6.]], dtype=float32)"
    yield b'id,lower,upper,size,offset\nconv,0,2,1024,0\n"a,b",1,4,0x40,1024\n'
    yield b"size\tupper\tlower\tid\n64\t3\t0\tx\n"


def workspace_seeds() -> Iterator[bytes]:
    inputs = {"files": ["x=a.npy", "b.png"], "data_folder": "../data", "image": {"mean": [0.5]}}
    steps = [{"pass": "cse", "disabled": True}, {"edited_text": "module {\n}"}]
    recipe = {"file": "m.onnx", "pipeline": {"steps": steps}, "dims": {"n": 2}, "inputs": inputs}
    yield json.dumps({"version": 1, "recipe": recipe, "inputs": inputs, "stage": 1}).encode()


SEEDS = {
    "onnx": onnx_seeds,
    "mlir": mlir_seeds,
    "dumps": dump_seeds,
    "tensors": tensor_seeds,
    "csv": csv_seeds,
    "workspace": workspace_seeds,
}


def sanitizer_options() -> dict[str, str]:
    text = (CHECKOUT / "CMakePresets.json").read_text().replace("${sourceDir}", str(CHECKOUT))
    presets = json.loads(text)["testPresets"]
    return next(preset["environment"] for preset in presets if preset["name"] == "sanitize")


def children_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def fuzz(reader: str, seconds: int) -> bool:
    """Starts again after each failure, so that one does not hide the others."""
    folder = BUILD / "fuzz" / reader
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS[reader]()):
        if len(seed) <= LONGEST_INPUT:
            (folder / "corpus" / f"seed-{index}").write_bytes(seed)
    program = BUILD / "tests" / "fuzz" / f"fuzz-{reader if reader == 'workspace' else 'readers'}"
    command = [str(program), "corpus", f"--reader={reader}", f"-max_len={LONGEST_INPUT}"]
    command += ["-timeout=30", "-rss_limit_mb=4096", "-print_final_stats=1"]
    end = children_seconds() + seconds
    failures = 0
    with (folder / "log.txt").open("w") as log:
        while (left := int(end - children_seconds())) > 0:
            failures += bool(
                subprocess.run(
                    [*command, f"-max_total_time={left}"],
                    cwd=folder,
                    env=os.environ | sanitizer_options(),
                    stderr=log,
                ).returncode
            )
    runs = re.findall(rb"executed_units: (\d+)", (folder / "log.txt").read_bytes())
    print(f"{reader}: {sum(map(int, runs))} inputs, {failures} failures", flush=True)
    return not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("readers", nargs="*", default=list(SEEDS))
    parser.add_argument("--seconds", type=int, default=600)
    arguments = parser.parse_args()
    return 0 if all([fuzz(reader, arguments.seconds) for reader in arguments.readers]) else 1


if __name__ == "__main__":
    sys.exit(main())
