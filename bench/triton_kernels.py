"""A GEMM and attention in Triton, with TMA."""

import triton
import triton.language as tl

GROUP_ROWS = tl.constexpr(8)
DEPTH = tl.constexpr(64)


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
