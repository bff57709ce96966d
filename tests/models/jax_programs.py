"""Runs JAX functions through Stairwell, with XLA's answer as the independent one."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import jax
import numpy as np
from outside_tools import TOOLS
from stairwell import check

Function = Callable[..., Any]
CONVERTERS = ("jaxlib", "iree")


@contextlib.contextmanager
def only_converter(name: str | None) -> Iterator[None]:
    """Meanwhile PATH has this one of CONVERTERS, or none."""
    with tempfile.TemporaryDirectory() as folder:
        if name == "iree":
            Path(folder, "iree-opt").symlink_to(TOOLS / "iree-opt")
        if name == "jaxlib":
            Path(folder, "python3").write_text(f'#!/bin/sh\nexec "{TOOLS}/python3" "$@"\n')
            Path(folder, "python3").chmod(0o755)
        with mock.patch.dict(os.environ, PATH=folder):
            yield


def text_of(function: Function, *inputs: Any, debug_info: bool = False) -> str:
    return str(jax.jit(function, keep_unused=True).lower(*inputs).as_text(debug_info=debug_info))


def xla(function: Function, *inputs: Any) -> list[np.ndarray]:
    return list(map(np.asarray, jax.tree.leaves(jax.jit(function)(*inputs))))


def agree(
    function: Function, *inputs: np.ndarray, converter: str = "jaxlib", tolerance: float = 1e-4
) -> None:
    text, expected = text_of(function, *inputs), xla(function, *inputs)
    with only_converter(converter):
        check(text, inputs, expected, rtol=tolerance, atol=tolerance)
