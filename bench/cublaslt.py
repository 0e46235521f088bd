"""cuBLASLt with a workspace and the fastest of its candidates, through Peers.cu."""

import ctypes
import functools
import itertools
import weakref
from collections.abc import Sequence
from ctypes import c_int64, c_void_p
from pathlib import Path

import torch

from bench import timing

WORKSPACE_BYTES = 64 << 20


def address(tensor: torch.Tensor | None) -> c_void_p:
    return c_void_p(None if tensor is None else tensor.data_ptr())


def current_stream() -> c_void_p:
    return c_void_p(torch.cuda.current_stream().cuda_stream)


class Peers:
    def __init__(self, path: Path) -> None:
        self.library = ctypes.CDLL(str(path))
        self.library.planMatmul.restype = c_void_p
        self.workspace = torch.empty(WORKSPACE_BYTES, dtype=torch.uint8)

    def matmul(
        self,
        a: torch.Tensor,
        b: torch.Tensor,
        out: torch.Tensor,
        *,
        is_nk: bool = True,
        fast: bool = False,
        gelu_bias: torch.Tensor | None = None,
        copies: Sequence[torch.Tensor] = (),
    ) -> timing.Call:
        """Calls take `b` and its `copies` in turn."""
        weights = itertools.cycle([b, *copies])
        is_fp8 = a.dtype == torch.float8_e4m3fn
        count = ctypes.c_int()
        plan = c_void_p(
            self.library.planMatmul(
                *map(c_int64, (*out.shape, a.shape[1], is_nk, is_fp8, fast)),
                address(gelu_bias),
                c_int64(WORKSPACE_BYTES),
                ctypes.byref(count),
            )
        )
        if not plan:
            raise RuntimeError("cuBLASLt has no algorithm for this problem")

        def run(candidate: int) -> torch.Tensor:
            if status := self.library.runMatmul(
                plan,
                c_int64(candidate),
                *map(address, (a, next(weights), out, self.workspace)),
                c_int64(WORKSPACE_BYTES),
                current_stream(),
            ):
                raise RuntimeError(f"cuBLASLt gave status {status}")
            return out

        weakref.finalize(run, self.library.destroyPlan, plan)
        return timing.fastest([functools.partial(run, i) for i in range(count.value)])

    def swiglu(self, both: torch.Tensor, out: torch.Tensor) -> torch.Tensor:
        if status := self.library.runSwiglu(
            address(both), address(out), *map(c_int64, out.shape), current_stream()
        ):
            raise RuntimeError(f"CUDA gave error {status}")
        return out
