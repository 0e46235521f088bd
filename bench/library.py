"""Calls a library from tile-compile, through TVM-FFI."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import torch

Argument: TypeAlias = torch.Tensor | int | float


@functools.cache
def load(path: Path) -> Any:
    # Importing it starts CUDA, which a process that forks must not do.
    import tvm_ffi

    return tvm_ffi.load_module(path)


def bind(path: Path, entry: str, arguments: Sequence[Argument]) -> Callable[[], None]:
    """A call of a library's function, on whichever stream is then current."""
    return functools.partial(load(path)[entry], *arguments)
