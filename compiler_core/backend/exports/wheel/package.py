"""A model compiled by Stairwell. `run` runs it; `inputs` and `outputs` describe its tensors."""

from __future__ import annotations

import ctypes
import errno
import json
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

__all__ = ["Spec", "UnsupportedCpuError", "cpu", "inputs", "outputs", "run", "seed", "set_threads"]


class Spec(NamedTuple):
    """A dynamic size is its name, or None."""

    name: str
    dtype: np.dtype[Any]
    shape: tuple[int | str | None, ...]


class UnsupportedCpuError(RuntimeError):
    """This machine lacks a feature that the model was compiled to use."""


_folder = Path(__file__).resolve().parent
_model = json.loads((_folder / "model.json").read_text(encoding="utf-8"))
# Calls through a CDLL release the GIL.
_library = ctypes.CDLL(str(_folder / "model.so"), use_errno=True)
_Pointer, _Count = ctypes.c_void_p, ctypes.c_int64

inputs, outputs = (
    tuple(
        Spec(each["name"], np.dtype(each["dtype"]), tuple(each["shape"])) for each in _model[role]
    )
    for role in ("inputs", "outputs")
)


def _function(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    function = getattr(_library, name)
    function.restype, function.argtypes = result, parameters
    return function


_run = _function(_model["entry"], _Pointer, _Pointer)
_error = _function(_model["entry"] + "_error", ctypes.c_char_p)
_seed = _function(_model["entry"] + "_seed", None, ctypes.c_uint64)
_set_threads = _function(_model["entry"] + "_set_threads", ctypes.c_int, ctypes.c_int)
_cpu = _function(_model["entry"] + "_cpu", ctypes.c_char_p)
_create = _function("omTensorCreate", _Pointer, _Pointer, _Pointer, _Count, ctypes.c_int)
_destroy = _function("omTensorDestroy", None, _Pointer)
_data = _function("omTensorGetDataPtr", _Pointer, _Pointer)
_bytes = _function("omTensorGetBufferSize", _Count, _Pointer)
_shape = _function("omTensorGetShape", ctypes.POINTER(_Count), _Pointer)
_create_list = _function("omTensorListCreate", _Pointer, _Pointer, _Count)
_destroy_list = _function("omTensorListDestroyShallow", None, _Pointer)
_member = _function("omTensorListGetOmtByIndex", _Pointer, _Pointer, _Count)


def _in_order(in_order: tuple[Any, ...], by_name: dict[str, Any]) -> list[Any]:
    names = [spec.name for spec in inputs]
    expected = f"the inputs are {', '.join(map(repr, names))}" if names else "there are no inputs"
    if len(in_order) > len(names):
        raise TypeError(f"{len(in_order)} inputs were given, but {expected}")
    for name in by_name:
        if name not in names:
            raise TypeError(f"there is no input {name!r}; {expected}")
        if name in names[: len(in_order)]:
            raise TypeError(f"input {name!r} was given twice")
    for name in names[len(in_order) :]:
        if name not in by_name:
            raise TypeError(f"input {name!r} is missing")
    return [*in_order, *(by_name[name] for name in names[len(in_order) :])]


def _as_array(value: Any, spec: Spec, holds: str) -> np.ndarray[Any, Any]:
    """Arrays are converted only where nothing can be lost. Plain numbers take the input's type."""
    array = np.asarray(value)
    if holds not in (spec.dtype.name, "bool"):
        # NumPy has no such type, so it comes as its bits, or as a type of ml_dtypes.
        fits = array.dtype == spec.dtype or array.dtype.name.replace("_", "") == holds.replace(
            "_", ""
        )
        array = array.view(spec.dtype) if fits else array
    elif hasattr(value, "dtype"):
        fits = np.can_cast(array.dtype, spec.dtype)
    else:
        fits = array.dtype.kind in "biuf" and (
            spec.dtype.kind == "f" or np.array_equal(array, array.astype(spec.dtype))
        )
    if not fits:
        raise TypeError(f"input {spec.name!r} must be {holds}, but is {array.dtype}")
    if array.ndim != len(spec.shape) or any(
        isinstance(size, int) and size != array.shape[axis] for axis, size in enumerate(spec.shape)
    ):
        raise ValueError(f"input {spec.name!r} must have the shape {spec.shape}, not {array.shape}")
    return np.require(array, spec.dtype, ["C", "A"])


def _take_output(tensor: int, spec: Spec) -> np.ndarray[Any, Any]:
    """The array has the tensor's own bytes, and destroys it in the end."""
    memory = (ctypes.c_char * _bytes(tensor)).from_address(_data(tensor) or 0)
    weakref.finalize(memory, _destroy, tensor).atexit = False
    return np.ndarray(_shape(tensor)[: len(spec.shape)], spec.dtype, memory)


def _failure(number: int) -> Exception:
    message = (_error() or b"").decode(errors="replace")
    kinds = {
        errno.EINVAL: ValueError,
        errno.ENOMEM: MemoryError,
        errno.ENOTSUP: UnsupportedCpuError,
    }
    return kinds[number](message) if number in kinds else OSError(number, message)


def run(*in_order: Any, **by_name: Any) -> list[np.ndarray[Any, Any]]:
    """Takes the inputs in order or by name, and returns the outputs. It is thread-safe."""
    given = enumerate(_in_order(in_order, by_name))
    arrays = [_as_array(value, inputs[at], _model["inputs"][at]["holds"]) for at, value in given]
    tensors = [
        _create(
            array.ctypes.data, array.ctypes.shape, array.ndim, _model["inputs"][at]["onnx_type"]
        )
        for at, array in enumerate(arrays)
    ]
    arguments = _create_list((_Pointer * len(tensors))(*tensors), len(tensors))
    results = _run(arguments)
    number = ctypes.get_errno()
    _destroy_list(arguments)
    for tensor in tensors:
        _destroy(tensor)
    if not results:
        raise _failure(number)
    try:
        return [_take_output(_member(results, at), spec) for at, spec in enumerate(outputs)]
    finally:
        _destroy_list(results)


def set_threads(count: int) -> int:
    """Returns how many will share each run: no more than were planned. 0 is one for each core."""
    return int(_set_threads(min(count, 1 << 30)))


def seed(value: int) -> None:
    """Makes the random numbers of the runs that follow the same each time."""
    _seed(value)


def cpu() -> str | None:
    """The CPU whose code runs on this machine; None if it can run none."""
    name = _cpu()
    return name.decode() if name else None
