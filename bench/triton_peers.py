"""Calls of the Triton kernels, each with the best of a few tilings."""

import functools

import torch
import triton
from torch import Tensor
from triton.tools.tensor_descriptor import TensorDescriptor

from bench import timing
from bench.triton_kernels import DEPTH, attention_kernel, matmul_kernel

# Rows, columns or keys, warps and stages.
MATMUL_TILINGS = [(128, 256, 8, 3), (128, 128, 4, 4), (64, 128, 4, 5)]
ATTENTION_TILINGS = [
    (128, 128, 8, 2),
    (128, 128, 8, 3),
    (128, 64, 8, 3),
    (64, 64, 4, 3),
]


def matmul(a: Tensor, b: Tensor, c: Tensor, is_nk: bool) -> timing.Call:
    (m, n), k, depth = c.shape, a.shape[1], DEPTH.value
    sms = torch.cuda.get_device_properties().multi_processor_count

    def call(rows: int, columns: int, warps: int, stages: int) -> Tensor:
        blocks = min(sms, triton.cdiv(m, rows) * triton.cdiv(n, columns))
        matmul_kernel[(blocks,)](
            TensorDescriptor.from_tensor(a, [rows, depth]),
            TensorDescriptor.from_tensor(
                b, [columns, depth] if is_nk else [depth, columns]
            ),
            TensorDescriptor.from_tensor(c, [rows, columns]),
            *(m, n, k, rows, columns, is_nk),
            num_warps=warps,
            num_stages=stages,
        )
        return c

    return timing.fastest([functools.partial(call, *each) for each in MATMUL_TILINGS])


def attention(
    q: Tensor, k: Tensor, v: Tensor, out: Tensor, scale: float, causal: bool
) -> timing.Call:
    """The length must be a multiple of 128."""
    heads, length, size = q.shape

    def describe(tensor: Tensor, rows: int) -> TensorDescriptor:
        return TensorDescriptor.from_tensor(tensor.view(-1, size), [rows, size])

    def call(rows: int, keys: int, warps: int, stages: int) -> Tensor:
        attention_kernel[(length // rows, heads)](
            *(
                describe(q, rows),
                describe(k, keys),
                describe(v, keys),
                describe(out, rows),
            ),
            *(scale, length, rows, keys, size, causal),
            num_warps=warps,
            num_stages=stages,
        )
        return out

    return timing.fastest(
        [functools.partial(call, *each) for each in ATTENTION_TILINGS]
    )
