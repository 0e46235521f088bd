"""Calls a library from tile-compile, as TileDialect/Runtime/Library.h describes."""

import ctypes
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any, TypeAlias

import torch

ABI_VERSION = 1
SCALAR_RANK = -1
# The values of `TileElement`.
SCALAR_TYPES: dict[int, Any] = {3: c_int32, 4: c_int64, 5: c_int64, 10: ctypes.c_float}

Argument: TypeAlias = torch.Tensor | int | float


class Status(ctypes.Structure):
    _fields_ = (("code", c_int32), ("message", c_char_p))


class Buffer(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("rank", c_int64),
        ("sizes", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
    )


class Parameter(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("element", c_int64),
        ("rank", c_int64),
        ("sizes", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("offset", c_int64),
        ("on_host", c_int64),
    )


class Function(ctypes.Structure):
    _fields_ = (
        ("abi_version", c_int64),
        ("name", c_char_p),
        ("num_parameters", c_int64),
        ("parameters", POINTER(Parameter)),
        ("invoke", c_void_p),
    )


class Library(ctypes.Structure):
    _fields_ = (
        ("abi_version", c_int64),
        ("num_functions", c_int64),
        ("functions", POINTER(POINTER(Function))),
        ("call", ctypes.CFUNCTYPE(Status, c_void_p, c_void_p, c_void_p, c_void_p)),
    )


def current_stream() -> c_void_p:
    return c_void_p(torch.cuda.current_stream().cuda_stream)


def bind(path: Path, arguments: Sequence[Argument]) -> Callable[[], None]:
    """A call of the library's first function, on the stream that is current now."""
    library = Library.in_dll(ctypes.CDLL(str(path)), "tileLibrary")
    if library.abi_version != ABI_VERSION or not library.num_functions:
        raise ValueError(f"{path} has no function of ABI version {ABI_VERSION}")
    function = library.functions[0]
    if function[0].num_parameters != len(arguments):
        raise ValueError(f"{path} does not take {len(arguments)} arguments")

    values: list[Any] = []
    for index, argument in enumerate(arguments):
        parameter = function[0].parameters[index]
        if isinstance(argument, torch.Tensor) == (parameter.rank == SCALAR_RANK):
            raise ValueError(f"{path} takes another kind of argument {index}")
        if isinstance(argument, torch.Tensor):
            vector = c_int64 * argument.dim()
            sizes, strides = vector(*argument.shape), vector(*argument.stride())
            values.append(Buffer(argument.data_ptr(), argument.dim(), sizes, strides))
        else:
            values.append(SCALAR_TYPES[parameter.element](argument))

    pointers = (c_void_p * len(values))(*map(ctypes.addressof, values))
    enter, stream = library.call, current_stream()

    # The default keeps alive what the pointers point to.
    def call(values: list[Any] = values) -> None:
        status = enter(function, pointers, stream, None)
        if status.code:
            raise RuntimeError(status.message.decode(errors="replace"))

    return call
