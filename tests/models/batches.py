"""Checks many one-node cases in one model, since compiling is what a numeric test waits for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import onnx
import onnx.compose
from stairwell import check, one_node, onnx_runtime, parse

# How a case's inputs arrive: with fixed sizes, with run-time sizes, or as constants to be folded.
FORMS = ("static", "dynamic", "folded")


@dataclass
class Case:
    op: str
    inputs: Sequence[np.ndarray | None]
    attributes: dict[str, Any] = field(default_factory=dict)
    # Inputs that are constants in every form, such as axes.
    constants: Sequence[int] = ()
    # By default what ONNX Runtime gives.
    expected: np.ndarray | None = None
    outputs: int = 1


def combine(
    cases: Sequence[Case], form: str, opset: int
) -> tuple[onnx.ModelProto, list[np.ndarray], list[np.ndarray]]:
    """One model of all cases, with its inputs and expected outputs."""
    model = parse("() => () {}", opset)
    inputs: list[np.ndarray] = []
    expected: list[np.ndarray] = []
    for index, case in enumerate(cases):
        constants = range(len(case.inputs)) if form == "folded" else case.constants
        part, fed = one_node(
            case.op,
            case.inputs,
            opset,
            case.outputs,
            constants,
            form == "dynamic",
            **case.attributes,
        )
        for declared, value in zip(part.graph.input, fed, strict=True):
            # The length of a list of positions decides a rank.
            if value.dtype == np.int64 and value.ndim == 1:
                declared.type.tensor_type.shape.dim[0].dim_value = len(value)
        expected += onnx_runtime(part, fed) if case.expected is None else [case.expected]
        model.graph.MergeFrom(onnx.compose.add_prefix_graph(part.graph, f"{case.op}{index}_"))
        inputs += fed
    return model, inputs, expected


def check_cases(
    cases: Sequence[Case], form: str, opset: int = 22, rtol: float = 1e-4, atol: float = 1e-5
) -> None:
    check(*combine(cases, form, opset), rtol=rtol, atol=atol)
