"""For each problem: random data, the result in f32, and the peers.

Every tensor is made on the default device, which the caller sets to the GPU.
"""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from bench.cublaslt import Peers
from bench.library import Argument
from bench.timing import Call, Queued

BF16, FP8 = torch.bfloat16, torch.float8_e4m3fn
CUDNN, FLASH = SDPBackend.CUDNN_ATTENTION, SDPBackend.FLASH_ATTENTION
ROWS, COLUMNS = 32768, 4096
TOKENS, MODEL_WIDTH = 16384, 2048
COLD_BYTES = 150e6


@dataclass(frozen=True)
class Peer:
    label: str
    # Does any tuning, and gives the call to time.
    make: Callable[[], Call | Queued]
    # Ratios are to the fastest baseline. The other peers are only listed.
    is_baseline: bool = True
    # Its result, if it solves a different problem.
    expected: Tensor | None = None
    # The seconds that `make` and the first call may take, if they need long.
    patience: float | None = None


@dataclass(frozen=True)
class Problem:
    arguments: list[Argument]
    output: Tensor
    expected: Tensor
    # TFLOP or GB for one call.
    work: float
    peers: list[Peer]
    unit: str = "TFLOP/s"
    # The error allowed, relative to an element and its row's root mean square.
    tolerance: float = 0.03
    # Whether each call is made by the host and waited for, and not in a graph.
    is_awaited: bool = False
    # Further arguments with the same values. Calls take turns, so each finds them cold.
    others: Sequence[list[Argument]] = ()
    # For a call that works in place: puts the data back, before one call is checked.
    restore: Callable[[], object] | None = None


def normal(*shape: int, dtype: torch.dtype = BF16, scale: float = 1.0) -> Tensor:
    return (torch.randn(*shape) * scale).to(dtype)


def empty(*shape: int) -> Tensor:
    return torch.empty(*shape, dtype=BF16)


def product(a: Tensor, b: Tensor) -> Tensor:
    return a.float() @ b.float().T


def teraflop(*sizes: int) -> float:
    return 2e-12 * math.prod(sizes)


def triton_peer(name: str, *arguments: object) -> Peer:
    def make() -> Call:
        from bench import triton_peers  # Slow to import, and seldom wanted.

        call: Call = getattr(triton_peers, name)(*arguments)
        return call

    return Peer("triton", make, is_baseline=False)


def gemm(peers: Peers, m: int, n: int, k: int, is_nk: bool) -> Problem:
    a, b, c = normal(m, k), normal(n, k) if is_nk else normal(k, n), empty(m, n)
    rivals = [Peer("cublaslt", lambda: peers.matmul(a, b, c, is_nk=is_nk))]
    # Triton's kernel uses TMA, whose rows are multiples of 16 bytes.
    if n % 8 == 0 and k % 8 == 0:
        rivals.append(triton_peer("matmul", a, b, c, is_nk))
    expected = product(a, b if is_nk else b.T)
    return Problem([a, b, c], c, expected, teraflop(m, n, k), rivals)


def count_cold_copies(tensor: Tensor) -> int:
    """So many copies that L2 holds nothing of one when its turn comes again."""
    return 1 + math.ceil(COLD_BYTES / tensor.nbytes)


def cold_gemm(peers: Peers, m: int, n: int, k: int) -> Problem:
    a, b, c = normal(m, k), normal(n, k), empty(m, n)
    copies = [b.clone() for _ in range(count_cold_copies(b) - 1)]
    rivals = [Peer("cublaslt", lambda: peers.matmul(a, b, c, copies=copies))]
    others: list[list[Argument]] = [[a, copy, c] for copy in copies]
    work = teraflop(m, n, k)
    return Problem([a, b, c], c, product(a, b), work, rivals, others=others)


def sgemm(peers: Peers, m: int, n: int, k: int, is_nk: bool) -> Problem:
    """PyTorch calls cuBLAS, and by default forbids it tf32."""
    a, c = torch.randn(m, k), torch.empty(m, n)
    b = torch.randn(n, k) if is_nk else torch.randn(k, n)
    right = b.T if is_nk else b
    rivals = [Peer("cublas", lambda: lambda: torch.mm(a, right, out=c))]
    expected = (a.double() @ right.double()).float()
    return Problem([a, b, c], c, expected, teraflop(m, n, k), rivals, tolerance=1e-4)


def fp8_gemm(peers: Peers, m: int, n: int, k: int, fast: bool) -> Problem:
    a, b, c = normal(m, k, dtype=FP8), normal(n, k, dtype=FP8), empty(m, n)
    rivals = [Peer("cublaslt", lambda: peers.matmul(a, b, c, fast=fast))]
    work, tolerance = teraflop(m, n, k), 0.15 if fast else 0.03
    return Problem([a, b, c], c, product(a, b), work, rivals, tolerance=tolerance)


def swiglu(peers: Peers, m: int, n: int, k: int) -> Problem:
    x, weights, y = normal(m, k), normal(2 * n, k, scale=k**-0.5), empty(m, n)
    gate, up = weights[:n], weights[n:]

    def make() -> Call:
        matmul = peers.matmul(x, weights, empty(m, 2 * n))
        return lambda: peers.swiglu(matmul(), y)

    expected = functional.silu(product(x, gate)) * product(x, up)
    rivals = [Peer("cublaslt+fused", make)]
    return Problem([x, gate, up, y], y, expected, teraflop(m, 2 * n, k), rivals)


def gelu(peers: Peers, m: int, n: int, k: int, residual: bool) -> Problem:
    a, b, c = normal(m, k), normal(n, k, scale=k**-0.5), empty(m, n)
    bias, extra = normal(n), normal(m, n)

    def make() -> Call:
        matmul = peers.matmul(a, b, c, gelu_bias=bias)
        # cuBLASLt can add a matrix only before the activation.
        return (lambda: matmul().add_(extra)) if residual else matmul

    expected = functional.gelu(product(a, b) + bias, approximate="tanh")
    expected += extra if residual else 0
    rivals = [Peer("cublaslt+add" if residual else "cublaslt", make)]
    return Problem([a, b, bias, extra, c], c, expected, teraflop(m, n, k), rivals)


def attend(q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    """The f32 result for [heads, length, size], a gigabyte of scores at a time."""
    heads, length, size = q.shape
    step = max(1, (1 << 28) // length**2)
    hidden = torch.ones(length, length, dtype=torch.bool).triu(1)
    result = torch.empty(v.shape)
    for part in (slice(head, head + step) for head in range(0, heads, step)):
        scores = (q[part].float() * size**-0.5) @ k[part].float().mT
        if causal:
            scores.masked_fill_(hidden, -math.inf)
        result[part] = scores.softmax(-1) @ v[part].float()
    return result


def fused(backend: SDPBackend, q: Tensor, k: Tensor, v: Tensor, causal: bool) -> Tensor:
    with sdpa_kernel(backend):
        return functional.scaled_dot_product_attention(
            q, k, v, is_causal=bool(causal), enable_gqa=q.shape[1] != k.shape[1]
        )


def attention_peers(
    q: Tensor, k: Tensor, v: Tensor, causal: bool, expected: Tensor
) -> list[Peer]:
    """The arguments are [batch, heads, length, size]."""
    cudnn = functools.partial(fused, CUDNN, q, k, v, causal)
    flash = functools.partial(fused, FLASH, q, k, v, causal)
    return [
        Peer("cudnn", lambda: cudnn, True, expected.view(q.shape)),
        Peer("flash", lambda: flash, False, expected.view(q.shape)),
    ]


def base_two_scale(size: int) -> float:
    return math.log2(math.e) / math.sqrt(size)


def attention(peers: Peers, size: int, length: int, causal: bool) -> Problem:
    shape = (TOKENS // length, MODEL_WIDTH // size, length, size)
    batched = normal(*shape), normal(*shape), normal(*shape)
    q, k, v = (tensor.flatten(0, 1) for tensor in batched)
    out, expected, scale = (
        empty(*q.shape),
        attend(q, k, v, causal),
        base_two_scale(size),
    )
    rivals = [
        *attention_peers(*batched, causal, expected),
        triton_peer("attention", q, k, v, out, scale, causal),
    ]
    work = teraflop(*shape, length) * (1 if causal else 2)
    return Problem([q, k, v, out, scale], out, expected, work, rivals)


def paged_attention(peers: Peers) -> Problem:
    """The peers get the same keys unpaged, which needs sequences of one length."""
    length, heads, kv_heads, size, page = 4096, 16, 4, 128, 64
    batch, pages = TOKENS // length, TOKENS // page
    q = normal(batch, heads, length, size)
    k, v = (normal(batch, kv_heads, length, size) for _ in range(2))
    table = torch.randperm(pages)

    def scatter(keys: Tensor) -> Tensor:
        cache = empty(pages, kv_heads, page, size)
        cache[table] = keys.unflatten(2, (-1, page)).transpose(1, 2).flatten(0, 1)
        return cache

    def pack(queries: Tensor) -> Tensor:
        return queries.transpose(1, 2).flatten(0, 1).contiguous()

    def repeat(keys: Tensor) -> Tensor:
        return keys.repeat_interleave(heads // kv_heads, 1).flatten(0, 1)

    expected = attend(q.flatten(0, 1), repeat(k), repeat(v), True).view(q.shape)
    out = empty(TOKENS, heads, size)
    arguments: list[Argument] = [
        *(pack(q), scatter(k), scatter(v), table.view(batch, -1).int()),
        torch.arange(0, TOKENS + 1, length, dtype=torch.int32),
        torch.full((batch,), length, dtype=torch.int32),
        *(out, length, base_two_scale(size)),
    ]
    rivals = attention_peers(q, k, v, True, expected)
    return Problem(arguments, out, pack(expected), teraflop(*q.shape, length), rivals)


def copy_peers(x: Tensor, y: Tensor) -> list[Peer]:
    """The baseline is the faster of the driver's copy and an elementwise kernel."""
    return [
        Peer("memcpy", lambda: lambda: y.copy_(x), True, x),
        Peer("elementwise", lambda: lambda: torch.mul(x, 1, out=y), True, x),
    ]


def bandwidth_problem(
    x: Tensor, arguments: list[Argument], y: Tensor, expected: Tensor, *others: Peer
) -> Problem:
    rivals = [*copy_peers(x, y.view(x.shape)), *others]
    return Problem(arguments, y, expected, 2e-9 * x.nbytes, rivals, "GB/s")


def copy(peers: Peers) -> Problem:
    x, y = normal(ROWS, COLUMNS), empty(ROWS, COLUMNS)
    return bandwidth_problem(x, [x, y], y, x)


def transpose(peers: Peers) -> Problem:
    x, y = normal(ROWS, COLUMNS), empty(COLUMNS, ROWS)
    own = Peer("torch", lambda: lambda: y.copy_(x.T), False)
    return bandwidth_problem(x, [x, y], y, x.T.contiguous(), own)


def softmax(peers: Peers) -> Problem:
    x, y = normal(ROWS, COLUMNS), empty(ROWS, COLUMNS)
    own = Peer("torch", lambda: lambda: x.softmax(-1), False)
    return bandwidth_problem(x, [x, y], y, x.float().softmax(-1), own)


def rmsnorm(peers: Peers) -> Problem:
    x, weight, y = normal(ROWS, COLUMNS), normal(COLUMNS), empty(ROWS, COLUMNS)
    epsilon = 1e-6

    def norm(x: Tensor, weight: Tensor) -> Tensor:
        return functional.rms_norm(x, [COLUMNS], weight, epsilon)

    own = Peer("torch", lambda: lambda: norm(x, weight), False)
    expected = norm(x.float(), weight.float())
    return bandwidth_problem(x, [x, weight, y, epsilon], y, expected, own)


def convolve(x: Tensor, w: Tensor, is_nchw: bool = False, **options: int) -> Tensor:
    """Unless `is_nchw`: NHWC and FHWC in, and NHWC out."""
    if is_nchw:
        return functional.conv2d(x, w, **options)
    x, w = x.permute(0, 3, 1, 2), w.permute(0, 3, 1, 2)
    return functional.conv2d(x, w, **options).permute(0, 2, 3, 1)


def convolve_exactly(
    x: Tensor, w: Tensor, is_nchw: bool = False, **options: int
) -> Tensor:
    with torch.backends.cudnn.flags(enabled=False):
        return convolve(x.float(), w.float(), is_nchw, **options).contiguous()


def convolution(
    peers: Peers,
    batch: int,
    side: int,
    channels: int,
    filters: int,
    taps: int,
    stride: int,
    groups: int,
    is_nchw: bool,
) -> Problem:
    """The peer has the same layout as we do."""

    def make(first: int, channel: int, extent: int) -> Tensor:
        rest = (channel, extent, extent) if is_nchw else (extent, extent, channel)
        return normal(first, *rest, dtype=torch.float16)

    x, w = make(batch, channels, side), make(filters, channels // groups, taps)
    options = {"padding": taps // 2, "stride": stride, "groups": groups}
    expected = convolve_exactly(x, w, is_nchw, **options)
    y = torch.empty_like(expected, dtype=torch.float16)
    rivals = [Peer("cudnn", lambda: lambda: convolve(x, w, is_nchw, **options))]
    return Problem([x, w, y], y, expected, teraflop(y.numel(), w[0].numel()), rivals)


def conv_nchwc(peers: Peers) -> Problem:
    """cuDNN gets the same numbers as NHWC, and writes f16 where we write f32."""
    x = normal(1, 98, 98, 96, dtype=torch.float16)
    w = normal(192, 3, 3, 96, dtype=torch.float16)
    nhwc = convolve_exactly(x, w)

    def block(image: Tensor) -> Tensor:
        return image.unflatten(3, (-1, 16)).permute(0, 3, 1, 2, 4).contiguous()

    blocked_w = w.view(12, 16, 3, 3, 6, 16).permute(0, 4, 2, 3, 5, 1).contiguous()
    expected = block(nhwc)
    y = torch.empty_like(expected)
    rivals = [Peer("cudnn", lambda: lambda: convolve(x, w), True, nhwc)]
    work = teraflop(96, 96, *w.shape)
    return Problem([block(x), blocked_w, y], y, expected, work, rivals)


def block_scaled_matmul(peers: Peers) -> Problem:
    """The peer multiplies the same matrices accurately, with no scales."""
    m, n, k, block = 4096, 4096, 4096, 128
    a, b, c = normal(m, k, dtype=FP8), normal(n, k, dtype=FP8), empty(m, n)
    scale_a = torch.rand(k // block, m) + 0.5
    scale_b = torch.rand(n // block, k // block) + 0.5
    expected = product(
        a.float() * scale_a.T.repeat_interleave(block, 1),
        b.float() * scale_b.repeat_interleave(block, 0).repeat_interleave(block, 1),
    )
    rivals = [Peer("cublaslt", lambda: peers.matmul(a, b, c), True, product(a, b))]
    return Problem([a, scale_a, b, scale_b, c], c, expected, teraflop(m, n, k), rivals)


def grouped_matmul(peers: Peers) -> Problem:
    """The peer knows the sizes on the host, and runs one tuned GEMM per group."""
    starts, n, k = [0, 1500, 1900, 3000, 5100, 5300, 6200, 7400, 8192], 4096, 4096
    a, b, c = normal(starts[-1], k), normal(len(starts) - 1, n, k), empty(starts[-1], n)
    groups = list(
        zip(itertools.starmap(slice, itertools.pairwise(starts)), b, strict=True)
    )

    def make() -> Call:
        calls = [peers.matmul(a[rows], weights, c[rows]) for rows, weights in groups]

        def call_all() -> Tensor:
            for call in calls:
                call()
            return c

        return call_all

    expected = torch.cat([product(a[rows], weights) for rows, weights in groups])
    arguments: list[Argument] = [a, b, torch.tensor(starts, dtype=torch.int32), c]
    work = teraflop(starts[-1], n, k)
    return Problem(arguments, c, expected, work, [Peer("cublaslt", make)])
