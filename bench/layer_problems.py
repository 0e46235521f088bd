"""Problems from the layers of models, for which no library has one kernel."""

import itertools
import math
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn import functional

from bench.cublaslt import Peers
from bench.library import Argument
from bench.problems import (
    BF16,
    Peer,
    Problem,
    copy_peers,
    count_cold_copies,
    empty,
    normal,
    product,
    teraflop,
)
from bench.timing import Call

TOKENS, EXPERTS, TOP, WIDTH, HIDDEN, GROUP_ROWS = 4096, 64, 8, 4096, 1024, 128
NORM_ELEMENTS = 1 << 27


def against_copy(
    arguments: list[Argument], output: Tensor, expected: Tensor, moved: int
) -> Problem:
    """The baseline reads and writes `moved` bytes in all, in the faster of two ways."""
    x = normal(moved // 4)
    rivals = copy_peers(x, torch.empty_like(x))
    return Problem(arguments, output, expected, 1e-9 * moved, rivals, "GB/s")


@dataclass(frozen=True)
class Routing:
    """What examples/moe_route.mlir gives, and the same without padding."""

    tokens: Tensor
    experts: Tensor
    rows: Tensor
    weights: Tensor
    used_rows: Tensor
    ends: Tensor

    @staticmethod
    def of(logits: Tensor) -> "Routing":
        best, chosen = logits.topk(TOP)
        sorted_experts, order = chosen.flatten().sort(stable=True)
        counts = sorted_experts.bincount(minlength=EXPERTS)
        groups = (counts + GROUP_ROWS - 1) // GROUP_ROWS
        padding = groups * GROUP_ROWS - counts
        used_rows = (
            torch.arange(len(order)) + (padding.cumsum(0) - padding)[sorted_experts]
        )
        most_groups = math.ceil((len(order) + EXPERTS * (GROUP_ROWS - 1)) / GROUP_ROWS)
        tokens = torch.full((most_groups * GROUP_ROWS,), -1)
        tokens[used_rows] = order // TOP
        experts = torch.full((most_groups,), -1)
        experts[: int(groups.sum())] = torch.arange(EXPERTS).repeat_interleave(groups)
        rows = torch.empty_like(order)
        rows[order] = used_rows
        weights = best.softmax(-1).flatten()
        return Routing(
            tokens.int(),
            experts.int(),
            rows.int(),
            weights,
            used_rows,
            counts.cumsum(0).int(),
        )

    def multiply(self, rows: Tensor, weights: Tensor) -> Tensor:
        pieces = rows.tensor_split(self.ends[:-1].tolist())
        return torch.cat(list(map(product, pieces, weights)))

    def peer(self, rows: Tensor, weights: Tensor, expected: Tensor) -> Peer:
        def call() -> Tensor:
            return torch._grouped_mm(rows, weights.mT, self.ends)

        return Peer("grouped_mm", lambda: call, True, expected)


def moe_up(peers: Peers) -> Problem:
    """The peer gets the rows already gathered, and has no activation."""
    routing = Routing.of(torch.randn(TOKENS, EXPERTS))
    x, w = normal(TOKENS, WIDTH), normal(EXPERTS, 2 * HIDDEN, WIDTH, scale=WIDTH**-0.5)
    gathered = x[routing.tokens[routing.used_rows]]
    both = routing.multiply(gathered, w)
    hidden = empty(len(routing.tokens), HIDDEN)
    expected = torch.zeros(hidden.shape)
    expected[routing.used_rows] = functional.silu(both[:, :HIDDEN]) * both[:, HIDDEN:]
    arguments: list[Argument] = [x, w, routing.tokens, routing.experts, hidden]
    work = teraflop(len(gathered), 2 * HIDDEN, WIDTH)
    return Problem(arguments, hidden, expected, work, [routing.peer(gathered, w, both)])


def moe_down(peers: Peers) -> Problem:
    """The peer leaves out the weighted sum."""
    routing = Routing.of(torch.randn(TOKENS, EXPERTS))
    hidden, w = normal(len(routing.tokens), HIDDEN), normal(EXPERTS, WIDTH, HIDDEN)
    packed, y = hidden[routing.used_rows], empty(TOKENS, WIDTH)
    products = routing.multiply(packed, w)
    choices = products[torch.searchsorted(routing.used_rows, routing.rows)]
    expected = (choices * routing.weights[:, None]).view(TOKENS, TOP, WIDTH).sum(1)
    arguments: list[Argument] = [
        hidden,
        w,
        routing.experts,
        routing.rows,
        routing.weights,
        y,
    ]
    work = teraflop(len(packed), WIDTH, HIDDEN)
    return Problem(arguments, y, expected, work, [routing.peer(packed, w, products)])


def moe_route(peers: Peers) -> Problem:
    """The peer takes the top, their softmax, and a stable sort, and does not pad."""
    logits = torch.randn(TOKENS, EXPERTS)
    routing = Routing.of(logits)

    def route() -> Tensor:
        best, chosen = logits.topk(TOP)
        best.softmax(-1)
        return chosen.flatten().argsort(stable=True) // TOP

    outputs = [
        torch.empty_like(tensor)
        for tensor in (routing.tokens, routing.experts, routing.rows, routing.weights)
    ]
    rivals = [Peer("torch", lambda: route, True, routing.tokens[routing.used_rows])]
    return Problem(
        [logits, *outputs],
        outputs[0],
        routing.tokens,
        1e-9 * logits.nbytes,
        rivals,
        "GB/s",
        tolerance=0,
    )


def norm_forward(peers: Peers, width: int) -> Problem:
    x, gain, bias = normal(NORM_ELEMENTS // width, width), normal(width), normal(width)
    y, mean, rstd = torch.empty_like(x), torch.empty(len(x)), torch.empty(len(x))
    expected = functional.layer_norm(x.float(), [width], gain.float(), bias.float())
    return against_copy([x, gain, bias, y, mean, rstd, 1e-5], y, expected, 2 * x.nbytes)


def norm_backward(peers: Peers, width: int) -> Problem:
    x, gain = normal(NORM_ELEMENTS // width, width), normal(width)
    dy, dx, wide = normal(*x.shape), torch.empty_like(x), x.float().requires_grad_()
    y, mean, rstd = torch.native_layer_norm(wide, [width], gain.float(), None, 1e-5)
    (expected,) = torch.autograd.grad(y, wide, dy.float())
    saved = (mean.detach().flatten(), rstd.detach().flatten())
    arguments: list[Argument] = [x, dy, gain, *saved, dx, *torch.zeros(2, width)]
    return against_copy(arguments, dx, expected, 3 * x.nbytes)


def cross_entropy(peers: Peers, width: int) -> Problem:
    logits, labels = normal(TOKENS, width), torch.randint(width, (TOKENS,))
    expected = logits.float().softmax(-1)
    expected[torch.arange(TOKENS), labels] -= 1
    x = logits.clone()
    problem = against_copy(
        [x, labels.int(), torch.empty(TOKENS)], x, expected, 2 * x.nbytes
    )
    return replace(problem, restore=lambda: x.copy_(logits))


def prefix_sum(peers: Peers) -> Problem:
    x = torch.randn(256, 128256)
    y = torch.empty_like(x)
    problem = against_copy([x, y], y, x.double().cumsum(-1), 2 * x.nbytes)
    return replace(problem, tolerance=1e-4)


def rope(peers: Peers, interleaved: bool) -> Problem:
    x, positions = normal(32768, 32, 128), torch.arange(32768) % 4096
    angles = torch.arange(4096)[:, None] * 1e4 ** -(torch.arange(64) / 64)
    cos, sin, y = angles.cos(), angles.sin(), torch.empty_like(x)
    dim = -1 if interleaved else -2
    a, b = x.float().unflatten(-1, (64, 2) if interleaved else (2, 64)).unbind(dim)
    c, s = cos[positions, None], sin[positions, None]
    expected = torch.stack([a * c - b * s, b * c + a * s], dim).flatten(-2)
    return against_copy([x, positions.int(), cos, sin, y], y, expected, 2 * x.nbytes)


def int4_matmul(peers: Peers, n: int, k: int) -> Problem:
    """The peer reads the same weights as bf16. Both find theirs cold."""
    m, group = 16, 128
    x, y, scale = normal(m, k), empty(m, n), (torch.rand(k // group, n) + 0.5).to(BF16)
    integers = torch.randint(-8, 8, (n, k), dtype=torch.int8)
    packed = integers[:, ::2] & 15 | integers[:, 1::2] << 4
    weights = integers * scale.float().T.repeat_interleave(group, 1)

    def make() -> Call:
        copies = range(count_cold_copies(weights.to(BF16)))
        calls = itertools.cycle([peers.matmul(x, weights.to(BF16), y) for _ in copies])
        return lambda: next(calls)()

    others: list[list[Argument]] = [
        [x, packed.clone(), scale.clone(), y]
        for _ in range(count_cold_copies(packed) - 1)
    ]
    rivals = [Peer("cublaslt", make)]
    return Problem(
        [x, packed, scale, y],
        y,
        product(x, weights),
        teraflop(m, n, k),
        rivals,
        others=others,
    )


def mamba2(peers: Peers) -> Problem:
    batch, heads, length, size, states = 8, 80, 4096, 64, 128
    x, dt = normal(batch, heads, length, size), torch.rand(batch, heads, length) / 10
    a = -torch.rand(heads) - 0.1
    b, c = normal(2, batch, length, states)
    y, expected = torch.empty_like(x), torch.empty(x.shape)
    state = torch.zeros(batch, heads, size, states)
    for t in range(length):
        step = dt[:, :, t, None, None]
        state *= (step * a[:, None, None]).exp()
        state += step * x[:, :, t, :, None] * b[:, None, None, t]
        expected[:, :, t] = (state * c[:, None, None, t]).sum(-1)
    problem = against_copy([x, dt, a, b, c, y, state], y, expected, 2 * x.nbytes)
    return replace(problem, tolerance=0.1)
