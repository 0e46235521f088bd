"""Problems whose loops mix several gemms with vector work."""

import math

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from bench.cublaslt import Peers
from bench.library import Argument
from bench.problems import MODEL_WIDTH, TOKENS, Peer, Problem, empty, normal, teraflop
from bench.timing import Call


def attention_backward(peers: Peers, causal: bool) -> Problem:
    length, size = 4096, 128
    shape = (TOKENS // length, MODEL_WIDTH // size, length, size)
    batched = [normal(*shape).requires_grad_() for _ in range(3)]
    upstream = normal(*shape)
    q, k, v, d_out = (tensor.detach().flatten(0, 1) for tensor in (*batched, upstream))
    scale = 1 / math.sqrt(size)
    out, sums = empty(*q.shape), torch.empty(q.shape[:2])
    expected = torch.empty(3, *q.shape)
    hidden = torch.ones(length, length, dtype=torch.bool).triu(1 if causal else length)
    for head in range(len(q)):
        inputs = [tensor[head].float().requires_grad_() for tensor in (q, k, v)]
        scores = (inputs[0] @ inputs[1].T * scale).masked_fill(hidden, -math.inf)
        result = scores.softmax(-1) @ inputs[2]
        out[head], sums[head] = result.detach(), scores.detach().logsumexp(-1)
        gradients = torch.autograd.grad(result, inputs, d_out[head].float())
        expected[:, head] = torch.stack(gradients)

    # The first query's gradient is zero, so errors are judged by bands of rows.
    def in_bands(gradient: Tensor) -> Tensor:
        return gradient.reshape(-1, 64 * size)

    def make_cudnn() -> Call:
        with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
            result = functional.scaled_dot_product_attention(*batched, is_causal=causal)
        backward = torch.no_grad()(lambda: result.grad_fn(upstream))
        return lambda: in_bands(backward()[0])

    found = empty(*expected.shape)
    scratch = [torch.empty(q.shape), torch.empty_like(sums), torch.empty_like(sums)]
    arguments: list[Argument] = [q, k, v, out, d_out, sums, *found, *scratch, scale]
    work = teraflop(*shape, length) * (2.5 if causal else 5)
    cudnn = Peer("cudnn", make_cudnn, expected=in_bands(expected[0]))
    return Problem(
        arguments, in_bands(found), in_bands(expected), work, [cudnn], tolerance=0.1
    )


def mla_decode(peers: Peers) -> Problem:
    """The peer gets the same keys unpaged, and writes its scores to memory."""
    batch, heads, length, page, width, value_width = 64, 128, 4096, 64, 576, 512
    q, keys = normal(batch, heads, width), normal(batch, length, width)
    table = torch.randperm(batch * length // page)
    cache = empty(len(table), page, width)
    cache[table] = keys.view(cache.shape)
    scale = 1 / math.sqrt(width)

    def attend(queries: Tensor, rows: Tensor) -> Tensor:
        return (queries @ rows.mT * scale).softmax(-1) @ rows[..., :value_width]

    out = empty(batch, heads, value_width)
    arguments: list[Argument] = [
        *(q, cache, table.view(batch, -1).int()),
        *(torch.full((batch,), length, dtype=torch.int32), out),
        *(torch.empty(batch, 1, heads, value_width), torch.empty(batch, 1, heads)),
        scale,
    ]
    work = teraflop(batch, heads, length, width + value_width)
    eager = Peer("torch", lambda: lambda: attend(q, keys))
    expected = attend(q.float(), keys.float())
    return Problem(arguments, out, expected, work, [eager], tolerance=0.1)
