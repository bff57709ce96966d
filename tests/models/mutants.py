"""Damages ONNX's node tests in seeded ways, and runs each mutant through stairwell-cli.

Usage: scripts/python tests tests/models/mutants.py FIRST_SEED END_SEED [--keep FOLDER]

A mutant is still a well-formed file, so it gets past the reader to the shape rules, the folder and
the generated code. It may run, or be refused with a message that says where the fault is. It may
not crash, hang, or need much memory to be compiled. If it runs, its outputs must be those on which
ONNX Runtime and onnx.reference agree, or else those of the other optimisation level.
"""

import argparse
import multiprocessing
import random
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from conformance import NODE_TESTS, in_suite, nodes, tensors
from onnx import AttributeProto, helper, numpy_helper
from stairwell import BIN, LEVELS, assert_close, memory_cap, onnx_reference, onnx_runtime, save

SMALL_INTEGERS = [0, 0, -1, -1, 1, 2, 3, -2, 5, -7, 33]
HUGE_INTEGERS = [2**31 - 1, 2**32, 2**32 + 1, 2**47, 2**62, 2**63 - 1, -(2**31), -(2**63)]
FLOATS = [0.0, -1.0, 0.5, 1e-30, 1e30, np.inf, -np.inf, np.nan]
ELEMENT_TYPES = ["bool", "uint8", "int16", "int32", "int64", "uint64", "float16", "f4", "f8"]
UNSUPPORTED_TYPES = ["STRING", "COMPLEX64", "FLOAT8E5M2", "INT4"]
MEGABYTES = 2048
PLACE = re.compile(
    r"(nodes?|input|output|tensor) '|opset|not enough memory for the model's tensors"
)


@cache
def tests_by_op() -> list[list[Path]]:
    """Grouped, so that an op with one test is tried as often as one with fifty."""
    groups = defaultdict(list)
    for folder in sorted(NODE_TESTS.iterdir()):
        model = onnx.load(folder / "model.onnx")
        if "expanded" not in folder.name and in_suite(model):
            groups[tuple(node.op_type for node in model.graph.node)].append(folder)
    return list(groups.values())


class Mutant:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.origin = self.random.choice(self.random.choice(tests_by_op()))
        self.model = onnx.load(self.origin / "model.onnx")
        self.level = self.random.choice(LEVELS)
        graph = self.model.graph
        names = [value.name for value in graph.input]
        self.inputs = dict(zip(names, tensors(self.origin, "input", len(names)), strict=True))
        # Inputs that are declared with an element type that no tensor file has.
        self.declared: dict[str, int] = {}
        for index, node in enumerate(nodes(graph)):
            node.name = f"n{index}"
        for _ in range(self.random.choice([1, 1, 2])):
            self.mutate(self.random.choice(list(nodes(graph))))
        self.declare_inputs()
        for output in graph.output:
            output.ClearField("type")

    def mutate(self, node: onnx.NodeProto) -> None:
        subgraphs = [attribute.g for attribute in node.attribute if attribute.HasField("g")]
        kind = self.random.random()
        if subgraphs and kind < 0.4:
            subgraph = self.random.choice(subgraphs)
            values = self.random.choice([subgraph.input, subgraph.output])
            self.rearrange(values, [*subgraph.input, *subgraph.output])
        elif kind < 0.05:
            self.model.opset_import[0].version = self.random.randint(1, 26)
        elif kind < 0.12:
            self.rearrange(node.input, ["", *self.inputs])
        elif kind < 0.15:
            self.rearrange(node.output, ["", "extra"])
        elif (kind < 0.55 and self.change_attribute(node)) or not self.inputs:
            return
        else:
            name = self.random.choice(list(self.inputs))
            self.inputs[name] = self.changed_tensor(name, self.inputs[name])

    def integer(self) -> int:
        return self.random.choice(self.random.choice([SMALL_INTEGERS] * 2 + [HUGE_INTEGERS]))

    def rearrange(self, field: Any, spare: list[Any]) -> None:
        """Drops, adds or replaces one item of a list."""
        items = list(field)
        start = self.random.randint(0, len(items))
        added = self.random.sample(spare, min(len(spare), self.random.choice([0, 1, 1])))
        items[start : start + self.random.choice([0, 1, 1])] = added
        del field[:]
        field.extend(items)

    def change_attribute(self, node: onnx.NodeProto) -> bool:
        known: dict[str, Any] = onnx.defs.get_schema(node.op_type).attributes
        kinds = {name: int(known[name].type) for name in sorted(known)}
        kinds |= {attribute.name: attribute.type for attribute in node.attribute}
        if not kinds:
            return False
        name = self.random.choice(list(kinds))
        attribute = next((given for given in node.attribute if given.name == name), None)
        if attribute is None:
            attribute = node.attribute.add(name=name, type=kinds[name])
            if attribute.type == AttributeProto.INTS:
                attribute.ints.extend([1] * self.random.choice([1, 2, 2, 3, 4]))
        if self.random.random() < 0.1:
            node.attribute.remove(attribute)
        elif attribute.type == AttributeProto.INT:
            attribute.i = self.integer()
        elif attribute.type == AttributeProto.FLOAT:
            attribute.f = self.random.choice(FLOATS)
        elif attribute.type == AttributeProto.INTS and attribute.ints:
            attribute.ints[self.random.randrange(len(attribute.ints))] = self.integer()
            if self.random.random() < 0.25:
                self.rearrange(attribute.ints, [1])
        elif attribute.type == AttributeProto.STRING:
            letters = list(attribute.s)
            self.rearrange(letters, list(b"ij.,"))
            attribute.s = self.random.choice([bytes(letters), b"SAME_UPPER", b"VALID"])
        elif attribute.HasField("t"):
            changed = self.changed_tensor("", numpy_helper.to_array(attribute.t))
            attribute.t.CopyFrom(numpy_helper.from_array(changed))
        else:
            attribute.type = AttributeProto.INT
        return True

    def changed_tensor(self, name: str, tensor: np.ndarray) -> np.ndarray:
        kind = self.random.random()
        if kind < 0.04:
            self.declared[name] = getattr(onnx.TensorProto, self.random.choice(UNSUPPORTED_TYPES))
            return tensor
        if kind < 0.17:
            with np.errstate(all="ignore"):
                return tensor.astype(self.random.choice(ELEMENT_TYPES))
        holds_settings = tensor.dtype.kind == "i" or tensor.size <= 8
        if tensor.size and holds_settings and kind < 0.65:
            value = self.integer() if tensor.dtype.kind in "iu" else self.random.choice(FLOATS)
            changed = tensor.copy()
            with np.errstate(all="ignore"):
                changed.flat[self.random.randrange(tensor.size)] = np.array(value).astype(
                    tensor.dtype
                )
            return changed
        shape = list(tensor.shape)
        self.rearrange(shape, [0, 1, 1, 2, 7])
        return np.resize(tensor, shape[: self.random.choice([0, 1] + [len(shape)] * 10)])

    def declare_inputs(self) -> None:
        """Each becomes a constant, or an input of fixed or run-time sizes."""
        graph = self.model.graph
        del graph.input[:]
        folded_share = self.random.choice([0, 0.5, 1])
        dynamic = self.random.random() < 0.4
        for name, value in list(self.inputs.items()):
            tensor = numpy_helper.from_array(value, name)
            if name not in self.declared and self.random.random() < folded_share:
                graph.initializer.append(tensor)
                del self.inputs[name]
                continue
            shape = [None if dynamic and value.ndim > 1 else size for size in value.shape]
            element_type = self.declared.get(name, tensor.data_type)
            graph.input.append(helper.make_tensor_value_info(name, element_type, shape))

    def run(self, folder: Path, level: str) -> subprocess.CompletedProcess[str]:
        """Leaves the model, its inputs and its outputs in the folder."""
        command = ["timeout", 30, *memory_cap(MEGABYTES), BIN / "stairwell-cli", "run"]
        command += [save(self.model, folder), level, "--threads=2", "--output-dir", folder]
        for index, (name, value) in enumerate(self.inputs.items()):
            if name not in self.declared:
                onnx.save_tensor(numpy_helper.from_array(value), folder / f"input_{index}.pb")
                command += ["--input", f"{name}={folder}/input_{index}.pb"]
        return subprocess.run(
            list(map(str, command)), capture_output=True, text=True, errors="replace"
        )


def outputs_in(folder: Path) -> list[np.ndarray]:
    count = len(list(folder.glob("output_*.npy")))
    return [np.load(folder / f"output_{index}.npy") for index in range(count)]


def save_agreed_outputs(mutant: Mutant, folder: Path) -> None:
    """In a process of its own, since the peers may crash or hang on a mutant."""
    signal.alarm(20)
    resource.setrlimit(resource.RLIMIT_DATA, (MEGABYTES << 20, MEGABYTES << 20))
    inputs = list(mutant.inputs.values())
    try:
        outputs = onnx_runtime(mutant.model, inputs)
        assert_close(onnx_reference(mutant.model, inputs), outputs)
    except Exception:
        sys.exit(1)
    for index, output in enumerate(outputs):
        np.save(folder / f"output_{index}.npy", output)


def wrong_output(mutant: Mutant, folder: Path) -> str | None:
    other = folder / "other"
    other.mkdir()
    peers = multiprocessing.get_context("fork").Process(
        target=save_agreed_outputs, args=(mutant, other)
    )
    peers.start()
    peers.join()
    witness = "the peers"
    if peers.exitcode != 0:
        witness = LEVELS[1 - LEVELS.index(mutant.level)]
        if (result := mutant.run(other, witness)).returncode != 0:
            return f"it runs, but not at {witness}: {result.stderr.strip()}"
    expected = outputs_in(other)
    is_half = any(output.dtype == np.float16 for output in expected)
    try:
        assert_close(outputs_in(folder), expected, *((1e-2, 1e-2) if is_half else (1e-3, 1e-4)))
    except AssertionError as difference:
        return f"it differs from {witness}: {difference}"
    return None


def fault(seed: int, keep: Path | None = None) -> str | None:
    """What went wrong with a mutant, if anything did."""
    mutant = Mutant(seed)
    with tempfile.TemporaryDirectory() as folder:
        result = mutant.run(Path(folder), mutant.level)
        found: str | None = f"status {result.returncode}: {result.stderr.strip()}"
        if result.returncode == 0:
            found = wrong_output(mutant, Path(folder))
        elif result.returncode == 1 and PLACE.search(result.stderr):
            found = None
        if found and keep:
            shutil.copytree(folder, keep / str(seed))
    return found and f"{seed} {mutant.origin.name} {mutant.level}: {found}"


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("first", type=int)
    parser.add_argument("end", type=int)
    parser.add_argument("--keep", type=Path, help="where to save the mutants that go wrong")
    arguments = parser.parse_args()
    seeds = range(arguments.first, arguments.end)
    with ProcessPoolExecutor(2) as pool:
        faults = [found for found in pool.map(partial(fault, keep=arguments.keep), seeds) if found]
    print(*faults, f"{len(faults)} of {len(seeds)} mutants went wrong.", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
