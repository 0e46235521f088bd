"""The problems of the `models` suite: what `models/` was exported from, in PyTorch.

A JAX model stores its weights [K][N], and has the tanh form of GELU.
"""

import functools
import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from bench.cublaslt import Peers
from bench.problems import (
    Peer,
    Problem,
    bandwidth_problem,
    empty,
    normal,
    product,
    teraflop,
)

TOKENS, WIDTH, HEAD = 2048, 4096, 128
ROWS = 16384
COMPILE_SECONDS = 300.0


def weights(outputs: int, inputs: int, is_jax: bool) -> Tensor:
    """[K][N] in shape, and in memory as the front end has it."""
    scale = inputs**-0.5
    if is_jax:
        return normal(inputs, outputs, scale=scale)
    return normal(outputs, inputs, scale=scale).T


def as_exported(tensors: list[Tensor]) -> list[Tensor]:
    return [each if each.is_contiguous() else each.T for each in tensors]


def eager(model: Callable[..., Tensor], inputs: list[Tensor], baseline: bool) -> Peer:
    return Peer("eager", lambda: functools.partial(model, *inputs), baseline)


def in_f32(model: Callable[..., Tensor], inputs: list[Tensor]) -> Tensor:
    return model(*(each.float() for each in inputs))


def mlp(peers: Peers, is_jax: bool) -> Problem:
    hidden = 16384

    def model(x: Tensor, w1: Tensor, b1: Tensor, w2: Tensor, b2: Tensor) -> Tensor:
        form = "tanh" if is_jax else "none"
        middle = functional.gelu(functional.linear(x, w1.T, b1), approximate=form)
        return functional.linear(middle, w2.T, b2)

    inputs = [
        normal(TOKENS, WIDTH),
        *(weights(hidden, WIDTH, is_jax), normal(hidden)),
        *(weights(WIDTH, hidden, is_jax), normal(WIDTH)),
    ]
    y, work = empty(TOKENS, WIDTH), 2 * teraflop(TOKENS, WIDTH, hidden)
    rivals = [eager(model, inputs, True)]
    return Problem([*as_exported(inputs), y], y, in_f32(model, inputs), work, rivals)


def row_problem(
    model: Callable[..., Tensor], vectors: int, rows: int = ROWS, width: int = WIDTH
) -> Problem:
    inputs = [normal(rows, width), *(normal(width) for _ in range(vectors))]
    y, own = empty(rows, width), eager(model, inputs, False)
    return bandwidth_problem(inputs[0], [*inputs, y], y, in_f32(model, inputs), own)


def softmax(peers: Peers) -> Problem:
    return row_problem(lambda x: x.softmax(-1), 0)


def long_softmax(peers: Peers, rows: int, columns: int) -> Problem:
    return row_problem(lambda x: x.softmax(-1), 0, rows, columns)


def layernorm(peers: Peers) -> Problem:
    return row_problem(lambda x, g, b: functional.layer_norm(x, [WIDTH], g, b), 2)


def rmsnorm(peers: Peers) -> Problem:
    return row_problem(lambda x, g: functional.rms_norm(x, [WIDTH], g, 1e-5), 1)


def llama_block(x: Tensor, *parameters: Tensor) -> Tensor:
    n1, wq, wk, wv, wo, n2, wg, wu, wd, cos, sin = parameters

    def norm(x: Tensor, weight: Tensor) -> Tensor:
        y = x.float()
        return weight * (y * (y.square().mean(-1, True) + 1e-5).rsqrt()).to(x.dtype)

    def heads(x: Tensor) -> Tensor:
        return x.view(1, TOKENS, -1, HEAD).transpose(1, 2)

    def rotate(x: Tensor) -> Tensor:
        low, high = x.chunk(2, -1)
        return x * cos + torch.cat((-high, low), -1) * sin

    h = norm(x, n1)
    q, k, v = rotate(heads(h @ wq)), rotate(heads(h @ wk)), heads(h @ wv)
    mixed = functional.scaled_dot_product_attention(
        q, k, v, is_causal=True, enable_gqa=True
    )
    x = x + mixed.transpose(1, 2).reshape(x.shape) @ wo
    h = norm(x, n2)
    return x + (functional.silu(h @ wg) * (h @ wu)) @ wd


def llama(peers: Peers, is_jax: bool) -> Problem:
    """The peers use PyTorch's fused attention, which the exported files spell out."""
    keys, hidden = 1024, 14336
    shape = (TOKENS, WIDTH) if is_jax else (1, TOKENS, WIDTH)
    angles = (torch.rand(TOKENS, HEAD // 2) * 2 * math.pi).repeat(1, 2)
    inputs = [
        *(normal(*shape), normal(WIDTH)),
        *(weights(size, WIDTH, is_jax) for size in (WIDTH, keys, keys, WIDTH)),
        normal(WIDTH),
        *(weights(hidden, WIDTH, is_jax) for _ in range(2)),
        weights(WIDTH, hidden, is_jax),
        *(angles.cos().bfloat16(), angles.sin().bfloat16()),
    ]

    def make_compiled() -> Callable[[], Tensor]:
        return functools.partial(torch.compile(llama_block, dynamic=False), *inputs)

    rivals = [
        Peer("torch.compile", make_compiled, patience=COMPILE_SECONDS),
        eager(llama_block, inputs, False),
    ]
    y = empty(*shape)
    work = teraflop(TOKENS, WIDTH, 2 * WIDTH + 2 * keys + 3 * hidden + TOKENS)
    expected = in_f32(llama_block, inputs)
    # A dozen roundings to bf16 lie between the input and the output.
    return Problem([*as_exported(inputs), y], y, expected, work, rivals, tolerance=0.1)


def sums(peers: Peers, rows: int, columns: int) -> Problem:
    """With no columns, the sum of a vector."""
    shape = (rows, columns) if columns else (rows,)
    x, y = torch.rand(*shape), torch.empty(shape[1:])
    rivals = [Peer("torch", lambda: lambda: torch.sum(x, 0, out=y))]
    expected, work = x.double().sum(0), 1e-9 * x.nbytes
    return Problem([x, y], y, expected, work, rivals, "GB/s", tolerance=1e-5)


def awaited_gemm(peers: Peers, m: int, n: int, k: int) -> Problem:
    a, b, c = normal(m, k), normal(n, k), empty(m, n)
    rivals = [Peer("torch", lambda: functools.partial(torch.mm, a, b.T, out=c))]
    work = teraflop(m, n, k)
    return Problem([a, b, c], c, product(a, b), work, rivals, is_awaited=True)
