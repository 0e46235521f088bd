"""Models in plain PyTorch, which `bench.export` exports and the peers compile."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from bench.sources import ROOT

MINILM_DATA = ROOT / "build-bench" / "minilm.pt"
HEAD = 128
WINDOW, CAP = 1024, 50.0


def rms_norm(x: Tensor, weight: Tensor) -> Tensor:
    y = x.float()
    return weight * (y * (y.square().mean(-1, True) + 1e-5).rsqrt()).to(x.dtype)


def repeat_heads(x: Tensor, count: int) -> Tensor:
    batch, heads, length, size = x.shape
    wide = x[:, :, None].expand(batch, heads, count // heads, length, size)
    return wide.reshape(batch, count, length, size)


def causal_attention(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    return functional.scaled_dot_product_attention(
        q, k, v, is_causal=True, enable_gqa=True
    )


def llama_block(x: Tensor, *parameters: Tensor) -> Tensor:
    """The weights are [K][N]."""
    n1, wq, wk, wv, wo, n2, wg, wu, wd, cos, sin = parameters

    def heads(x: Tensor) -> Tensor:
        return x.view(1, cos.shape[0], -1, HEAD).transpose(1, 2)

    def rotate(x: Tensor) -> Tensor:
        low, high = x.chunk(2, -1)
        return x * cos + torch.cat((-high, low), -1) * sin

    h = rms_norm(x, n1)
    mixed = causal_attention(
        rotate(heads(h @ wq)), rotate(heads(h @ wk)), heads(h @ wv)
    )
    x = x + mixed.transpose(1, 2).reshape(x.shape) @ wo
    h = rms_norm(x, n2)
    return x + (functional.silu(h @ wg) * (h @ wu)) @ wd


def bert_layer(ids: Tensor, mask: Tensor, *parameters: Tensor) -> Tensor:
    table, places, g0, b0, wqkv, bqkv, wo, bo, g1, b1, *rest = parameters
    w1, c1, w2, c2, g2, b2 = rest
    x = functional.layer_norm(table[ids] + places, g0.shape, g0, b0)
    q, k, v = (
        each.view(*ids.shape, -1, 32).transpose(1, 2)
        for each in functional.linear(x, wqkv, bqkv).chunk(3, -1)
    )
    bias = (1 - mask[:, None, None, :].to(x.dtype)) * -1e4
    mixed = functional.scaled_dot_product_attention(q, k, v, bias)
    x = x + functional.linear(mixed.transpose(1, 2).flatten(2), wo, bo)
    x = functional.layer_norm(x, g1.shape, g1, b1)
    x = x + functional.linear(functional.gelu(functional.linear(x, w1, c1)), w2, c2)
    return functional.layer_norm(x, g2.shape, g2, b2)


def make_bert_inputs(batch: int) -> list[Tensor]:
    tokens, width, hidden, words = 128, 384, 1536, 30522

    def normal(*shape: int, scale: float = 1.0) -> Tensor:
        return (torch.randn(shape) * scale).bfloat16()

    def linear(outputs: int, inputs: int) -> list[Tensor]:
        return [normal(outputs, inputs, scale=inputs**-0.5), normal(outputs)]

    return [
        torch.randint(words, (batch, tokens)),
        (torch.arange(tokens) < torch.randint(8, tokens, (batch, 1))).long(),
        *(normal(words, width), normal(tokens, width), normal(width), normal(width)),
        *(*linear(3 * width, width), *linear(width, width)),
        *(normal(width), normal(width)),
        *(*linear(hidden, width), *linear(width, hidden)),
        *(normal(width), normal(width)),
    ]


def minilm(ids: Tensor, mask: Tensor, *weights: Tensor) -> Tensor:
    """The hub's encoder, with its weights in the order in which it lists them."""
    words, places, kinds, *rest = weights
    pairs = zip(rest[::2], rest[1::2], strict=True)

    def norm(x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *next(pairs), eps=1e-12)

    def linear(x: Tensor) -> Tensor:
        return functional.linear(x, *next(pairs))

    x = norm(words[ids] + kinds[0] + places[: ids.shape[1]])
    seen = mask[:, None, None, :].bool()
    for _ in range(6):
        q, k, v = [linear(x).view(*ids.shape, -1, 32).transpose(1, 2) for _ in "qkv"]
        mixed = functional.scaled_dot_product_attention(q, k, v, seen)
        x = norm(x + linear(mixed.transpose(1, 2).flatten(2)))
        x = norm(x + linear(functional.gelu(linear(x))))
    return x


def window(q: Tensor, k: Tensor, v: Tensor) -> Tensor:
    """A sliding window, and scores that are capped softly."""
    k, v = (repeat_heads(each, q.shape[1]) for each in (k, v))
    scores = torch.tanh(q @ k.mT / (math.sqrt(HEAD) * CAP)) * CAP
    places = torch.arange(q.shape[2], device=q.device)
    age = places[:, None] - places
    scores = scores.masked_fill((age < 0) | (age >= WINDOW), -math.inf)
    return scores.softmax(-1, dtype=torch.float32).to(q.dtype) @ v


def cross(q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    return functional.scaled_dot_product_attention(q, k, v, bias)


def padded(q: Tensor, k: Tensor, v: Tensor, is_token: Tensor) -> Tensor:
    """A causal mask and one of padding, whose fill is finite."""
    places = torch.arange(q.shape[2], device=q.device)
    seen = (places <= places[:, None]) & is_token[:, None, None, :].bool()
    fill = torch.where(seen, 0.0, torch.finfo(torch.bfloat16).min).to(q.dtype)
    scores = q @ k.mT * HEAD**-0.5 + fill
    return scores.softmax(-1, dtype=torch.float32).to(q.dtype) @ v


def decode(q: Tensor, k: Tensor, v: Tensor, lengths: Tensor) -> Tensor:
    """One token for each sequence, over the used part of its cache."""
    k, v = (repeat_heads(each, q.shape[1]) for each in (k, v))
    unused = torch.arange(k.shape[2], device=k.device) >= lengths[:, None, None, None]
    scores = (q @ k.mT * HEAD**-0.5).masked_fill(unused, -math.inf)
    return scores.softmax(-1, dtype=torch.float32).to(q.dtype) @ v


# For each file of `models/`, its function, and the shapes of its bf16 arguments.
ATTENTION: dict[str, tuple[Callable[..., Tensor], list[tuple[int, ...]]]] = {
    "sdpa": (causal_attention, [(1, 32, 2048, HEAD), *2 * [(1, 8, 2048, HEAD)]]),
    "window": (window, [(1, 16, 8192, HEAD), *2 * [(1, 8, 8192, HEAD)]]),
    "cross": (
        cross,
        [(8, 16, 1024, 64), *2 * [(8, 16, 1500, 64)], (1, 16, 1024, 1500)],
    ),
    "padded": (padded, [(4, 16, 2048, HEAD) for _ in "qkv"]),
    "decode": (decode, [(16, 32, 1, HEAD), *2 * [(16, 8, 4096, HEAD)]]),
    "longdecode": (decode, [(1, 32, 1, HEAD), *2 * [(1, 8, 65536, HEAD)]]),
}


def make_attention_inputs(name: str) -> list[Tensor]:
    model, shapes = ATTENTION[name]
    inputs = [torch.randn(shape).bfloat16() for shape in shapes]
    batch, _, keys, _ = shapes[1]
    if model is padded:
        inputs.append((torch.arange(keys) < keys - 100).long().repeat(batch, 1))
    if model is decode:
        inputs.append(torch.full((batch,), keys - 5))
    return inputs
