"""Attention for training and for serving, in all the forms of the examples."""

import itertools
import math
from dataclasses import replace

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend

from bench.cublaslt import Peers
from bench.library import Argument
from bench.problems import (
    BF16,
    CUDNN,
    FLASH,
    FP8,
    TOKENS,
    Peer,
    Problem,
    attend,
    base_two_scale,
    empty,
    fused,
    normal,
    teraflop,
)
from bench.timing import Call

LENGTH = 4096
BATCH = TOKENS // LENGTH


def forward(
    peers: Peers,
    size: int,
    value_size: int,
    heads: int,
    causal: bool,
    is_fp8: bool = False,
    packed: bool = False,
) -> Problem:
    """The peer gets the same numbers, but in bf16, and in a batch."""
    element = FP8 if is_fp8 else BF16
    inputs = [
        normal(BATCH, heads, LENGTH, width, dtype=element)
        for width in (size, size, value_size)
    ]
    q, k, v = (tensor.to(BF16) for tensor in inputs)
    dense = attend(q.flatten(0, 1), k.flatten(0, 1), v.flatten(0, 1), causal)
    expected = dense = dense.view(v.shape)
    if packed:
        *inputs, expected = (
            tensor.transpose(1, 2).flatten(0, 1).contiguous()[None].transpose(1, 2)
            for tensor in (*inputs, dense)
        )
    out = torch.empty_like(expected, dtype=BF16)
    starts = torch.arange(0, TOKENS + 1, LENGTH, dtype=torch.int32)
    arguments: list[Argument] = [
        *(*inputs, out, torch.empty(out.shape[:3]), starts, starts),
        *(LENGTH, size**-0.5, 1.0),
    ]
    work = teraflop(*q.shape[:3], LENGTH, size + value_size) / (2 if causal else 1)
    cudnn = Peer("cudnn", lambda: lambda: fused(CUDNN, q, k, v, causal), True, dense)
    tolerance = 0.25 if is_fp8 else 0.03
    return Problem(arguments, out, expected, work, [cudnn], tolerance=tolerance)


def backward(peers: Peers, size: int, heads: int, causal: bool) -> Problem:
    shape = (BATCH, heads, LENGTH, size)
    q, k, v, d_out = (normal(*shape) for _ in range(4))
    out, sums, expected = empty(*shape), torch.empty(shape[:3]), torch.empty(3, *shape)
    hidden = torch.ones(LENGTH, LENGTH, dtype=torch.bool).triu(1 if causal else LENGTH)
    for head in itertools.product(range(BATCH), range(heads)):
        inputs = [tensor[head].float().requires_grad_() for tensor in (q, k, v)]
        scores = (inputs[0] @ inputs[1].T * size**-0.5).masked_fill(hidden, -math.inf)
        result = scores.softmax(-1) @ inputs[2]
        out[head], sums[head] = result.detach(), scores.detach().logsumexp(-1)
        gradients = torch.autograd.grad(result, inputs, d_out[head].float())
        expected[:, head[0], head[1]] = torch.stack(gradients)

    # The first query's gradient is zero, so errors are judged by bands of rows.
    def in_bands(gradient: Tensor) -> Tensor:
        return gradient.reshape(-1, 64 * size)

    def differentiate(backend: SDPBackend) -> Call:
        leaves = [tensor.detach().requires_grad_() for tensor in (q, k, v)]
        result = fused(backend, leaves[0], leaves[1], leaves[2], causal)
        step = torch.no_grad()(lambda: result.grad_fn(d_out))
        return lambda: in_bands(step()[0])

    found, unused = empty(*expected.shape), torch.zeros(1, dtype=torch.int32)
    arguments: list[Argument] = [
        *(q, k, v, out, d_out, sums, *found),
        *(unused, unused, 0, 0, size**-0.5),
    ]
    work = teraflop(*shape, LENGTH) * (2.5 if causal else 5)
    rivals = [Peer("cudnn", lambda: differentiate(CUDNN), True, in_bands(expected[0]))]
    if size > 128:
        rivals.append(
            replace(rivals[0], label="flash", make=lambda: differentiate(FLASH))
        )
    return Problem(
        arguments, in_bands(found), in_bands(expected), work, rivals, tolerance=0.1
    )


def paginate(keys: Tensor, page: int, table: Tensor) -> Tensor:
    """[batch, heads, length, size] as [pages, heads, page, size], in this order."""
    pages = keys.unflatten(2, (-1, page)).transpose(1, 2).flatten(0, 1)
    return pages.view(torch.uint8)[table.argsort()].view(keys.dtype)


def decode(
    peers: Peers,
    batch: int,
    length: int,
    page: int,
    is_fp8: bool = False,
    is_mixed: bool = False,
) -> Problem:
    """The peer gets the same keys unpaged, and in bf16.

    Mixed lengths fall by a power law, and the peer gets as many keys in equal ones.
    """
    heads, kv_heads, size = 32, 8, 128
    q = normal(batch, heads, size)
    stored = normal(2, batch, kv_heads, length, size, dtype=FP8 if is_fp8 else BF16)
    k, v = stored.to(BF16)
    table = torch.randperm(batch * length // page)
    caches = [paginate(keys, page, table) for keys in stored]

    def attend_all(tables: list[Tensor]) -> Tensor:
        results = []
        for query, pages in zip(q.float(), tables, strict=True):
            keys, values = (
                cache.view(torch.uint8)[pages].view(cache.dtype).float()
                for cache in caches
            )
            keys, values = (x.transpose(0, 1).flatten(1, 2) for x in (keys, values))
            scores = query.view(kv_heads, -1, size) @ keys.mT * size**-0.5
            results.append((scores.softmax(-1) @ values).flatten(0, 1))
        return torch.stack(results)

    tables = list(table.view(batch, -1))
    even = attend_all(tables)
    if is_mixed:
        shares = 1 / torch.arange(1.0, batch + 1) ** 0.7
        ends = (shares.cumsum(0) / shares.sum() * len(table)).long()
        tables = list(table.tensor_split(ends[:-1].tolist()))
    lengths = torch.tensor([len(pages) * page for pages in tables], dtype=torch.int32)
    padded, out = torch.nn.utils.rnn.pad_sequence(tables, True), torch.empty_like(q)
    arguments: list[Argument] = [
        *(q, *caches, padded.int(), lengths, out, base_two_scale(size))
    ]
    cudnn = Peer(
        "cudnn",
        lambda: lambda: fused(CUDNN, q[:, :, None], k, v, False)[:, :, 0],
        expected=even,
    )
    expected = attend_all(tables) if is_mixed else even
    return Problem(arguments, out, expected, 2e-9 * k.nbytes, [cudnn], "GB/s", 0.1)


def mla_decode(peers: Peers, batch: int, length: int) -> Problem:
    """The peer gets the same keys unpaged, and writes its scores to memory."""
    heads, page, width, value_width = 128, 64, 576, 512
    q, keys = normal(batch, heads, width), normal(batch, length, width)
    table = torch.randperm(batch * length // page)

    def attend_to(queries: Tensor, rows: Tensor) -> Tensor:
        return (queries @ rows.mT * width**-0.5).softmax(-1) @ rows[..., :value_width]

    out = empty(batch, heads, value_width)
    arguments: list[Argument] = [
        *(q, paginate(keys[:, None], page, table)[:, 0], table.view(batch, -1).int()),
        *(torch.full((batch,), length, dtype=torch.int32), out, base_two_scale(width)),
    ]
    work = teraflop(batch, heads, length, width + value_width)
    eager = Peer("torch", lambda: lambda: attend_to(q, keys))
    expected = attend_to(q.float(), keys.float())
    return Problem(arguments, out, expected, work, [eager], tolerance=0.1)
