"""A GEMM and attention in Triton, with TMA, each the best of a few tilings."""

import functools

import torch
import triton
import triton.language as tl
from torch import Tensor
from triton.tools.tensor_descriptor import TensorDescriptor

from bench import timing

GROUP_ROWS = tl.constexpr(8)
DEPTH = tl.constexpr(64)
# Rows, columns or keys, warps and stages.
MATMUL_TILINGS = [(128, 256, 8, 3), (128, 128, 4, 4), (64, 128, 4, 5)]
ATTENTION_TILINGS = [
    (128, 128, 8, 2),
    (128, 128, 8, 3),
    (128, 64, 8, 3),
    (64, 64, 4, 3),
]


@triton.jit(do_not_specialize=["m", "n", "k"])
def matmul_kernel(
    a: tl.tensor_descriptor,
    b: tl.tensor_descriptor,
    c: tl.tensor_descriptor,
    m: tl.tensor,
    n: tl.tensor,
    k: tl.tensor,
    rows: tl.constexpr,
    columns: tl.constexpr,
    is_nk: tl.constexpr,
) -> None:
    down, across = tl.cdiv(m, rows), tl.cdiv(n, columns)
    for tile in tl.range(
        tl.program_id(0), down * across, tl.num_programs(0), flatten=True
    ):
        top = tile // (GROUP_ROWS * across) * GROUP_ROWS
        height = tl.minimum(down - top, GROUP_ROWS)
        within = tile - top * across
        row, column = (top + within % height) * rows, within // height * columns
        total = tl.zeros((rows, columns), tl.float32)
        for step in range(tl.cdiv(k, DEPTH)):
            if is_nk:
                right = b.load([column, step * DEPTH]).T
            else:
                right = b.load([step * DEPTH, column])
            total = tl.dot(a.load([row, step * DEPTH]), right, total)
        c.store([row, column], total.to(tl.bfloat16))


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


@triton.jit(do_not_specialize=["length"])
def attention_kernel(
    q: tl.tensor_descriptor,
    k: tl.tensor_descriptor,
    v: tl.tensor_descriptor,
    out: tl.tensor_descriptor,
    scale: tl.tensor,
    length: tl.tensor,
    rows: tl.constexpr,
    keys: tl.constexpr,
    size: tl.constexpr,
    causal: tl.constexpr,
) -> None:
    base = tl.program_id(1) * length
    first = (tl.num_programs(0) - 1 - tl.program_id(0)) * rows
    queries = q.load([base + first, 0])
    total = tl.zeros((rows, size), tl.float32)
    peak = tl.full((rows,), float("-inf"), tl.float32)
    mass = tl.zeros((rows,), tl.float32)
    # The keys that every query sees, and then those on the diagonal.
    for masked in tl.static_range(2 if causal else 1):
        start = first if masked else 0
        stop = first + rows * masked if causal else length
        for key in range(start, stop, keys):
            scores = tl.dot(queries, k.load([base + key, 0]).T)
            if masked:
                ahead = tl.arange(0, keys)[None, :] - tl.arange(0, rows)[:, None]
                scores = tl.where(ahead <= first - key, scores, float("-inf"))
            new_peak = tl.maximum(peak, tl.max(scores, 1) * scale)
            weights = tl.exp2(scores * scale - new_peak[:, None])
            decay = tl.exp2(peak - new_peak)
            mass = mass * decay + tl.sum(weights, 1)
            values = v.load([base + key, 0])
            total = tl.dot(weights.to(tl.bfloat16), values, total * decay[:, None])
            peak = new_peak
    out.store([base + first, 0], (total / mass[:, None]).to(tl.bfloat16))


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
