"""The problems of the `models` suite: what `models/` was exported from, in PyTorch.

A JAX model stores its weights [K][N], and has the tanh form of GELU.
"""

import functools
import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from bench import networks
from bench.cublaslt import Peers
from bench.problems import (
    Peer,
    Problem,
    attention_peers,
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
    return model(
        *(each.float() if each.is_floating_point() else each for each in inputs)
    )


def compiled(
    model: Callable[..., Tensor], inputs: list[Tensor], baseline: bool = True
) -> Peer:
    def make() -> Callable[[], Tensor]:
        return functools.partial(
            torch.compile(model, dynamic=False, fullgraph=True), *inputs
        )

    return Peer("torch.compile", make, baseline, patience=COMPILE_SECONDS)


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
    rivals = [compiled(model, inputs), eager(model, inputs, True)]
    return Problem([*as_exported(inputs), y], y, in_f32(model, inputs), work, rivals)


def row_problem(
    model: Callable[..., Tensor], vectors: int, rows: int = ROWS, width: int = WIDTH
) -> Problem:
    inputs = [normal(rows, width), *(normal(width) for _ in range(vectors))]
    y, own = empty(rows, width), eager(model, inputs, False)
    problem = bandwidth_problem(inputs[0], [*inputs, y], y, in_f32(model, inputs), own)
    problem.peers.append(compiled(model, inputs, False))
    return problem


def softmax(peers: Peers) -> Problem:
    return row_problem(lambda x: x.softmax(-1), 0)


def long_softmax(peers: Peers, rows: int, columns: int) -> Problem:
    return row_problem(lambda x: x.softmax(-1), 0, rows, columns)


def layernorm(peers: Peers) -> Problem:
    return row_problem(lambda x, g, b: functional.layer_norm(x, [WIDTH], g, b), 2)


def rmsnorm(peers: Peers) -> Problem:
    return row_problem(lambda x, g: functional.rms_norm(x, [WIDTH], g, 1e-5), 1)


def llama(peers: Peers, is_jax: bool, tokens: int = TOKENS) -> Problem:
    """The peers use PyTorch's fused attention, which the exported files spell out."""
    keys, hidden = 1024, 14336
    shape = (tokens, WIDTH) if is_jax else (1, tokens, WIDTH)
    angles = (torch.rand(tokens, HEAD // 2) * 2 * math.pi).repeat(1, 2)
    inputs = [
        *(normal(*shape), normal(WIDTH)),
        *(weights(size, WIDTH, is_jax) for size in (WIDTH, keys, keys, WIDTH)),
        normal(WIDTH),
        *(weights(hidden, WIDTH, is_jax) for _ in range(2)),
        weights(WIDTH, hidden, is_jax),
        *(angles.cos().bfloat16(), angles.sin().bfloat16()),
    ]
    model = networks.llama_block
    rivals = [compiled(model, inputs), eager(model, inputs, False)]
    y = empty(*shape)
    work = teraflop(tokens, WIDTH, 2 * WIDTH + 2 * keys + 3 * hidden + tokens)
    expected = in_f32(model, inputs)
    # A dozen roundings to bf16 lie between the input and the output.
    return Problem([*as_exported(inputs), y], y, expected, work, rivals, tolerance=0.1)


def attention(peers: Peers) -> Problem:
    """JAX has tokens before heads."""
    q, k, v = (normal(1, TOKENS, heads, HEAD) for heads in (32, 8, 8))
    y, turned = empty(*q.shape), [each.transpose(1, 2) for each in (q, k, v)]
    expected = in_f32(networks.causal_attention, turned).contiguous()
    rivals = attention_peers(turned[0], turned[1], turned[2], True, expected)
    work = teraflop(*q.shape, TOKENS)
    return Problem([q, k, v, y], y, expected.transpose(1, 2), work, rivals)


def other_attention(peers: Peers, number: int) -> Problem:
    """The work counts every key, hidden or not."""
    name = list(networks.ATTENTION)[number]
    model, inputs = networks.ATTENTION[name][0], networks.make_attention_inputs(name)
    q, k, v = inputs[:3]
    rivals = [compiled(model, inputs)]
    if model is networks.window:
        rivals.append(
            Peer("flex", lambda: flex_window(q, k, v), patience=COMPILE_SECONDS)
        )
    elif model is not networks.cross:
        # Not quite the same problem: it knows of no padding, and of no lengths.
        causal = model is not networks.decode
        plain = functools.partial(
            functional.scaled_dot_product_attention, is_causal=causal, enable_gqa=True
        )
        rivals += attention_peers(q, k, v, causal, in_f32(plain, inputs[:3]))
    y, work = empty(*q.shape), 2 * teraflop(*q.shape, k.shape[2])
    return Problem([*inputs, y], y, in_f32(model, inputs), work, rivals, tolerance=0.1)


def flex_window(q: Tensor, k: Tensor, v: Tensor) -> Callable[[], Tensor]:
    from torch.nn.attention.flex_attention import create_block_mask, flex_attention

    def is_seen(batch: Tensor, head: Tensor, query: Tensor, key: Tensor) -> Tensor:
        return (key <= query) & (query - key < networks.WINDOW)

    def cap(score: Tensor, batch: Tensor, head: Tensor, i: Tensor, j: Tensor) -> Tensor:
        return torch.tanh(score / networks.CAP) * networks.CAP

    mask = create_block_mask(is_seen, None, None, q.shape[2], k.shape[2])
    return functools.partial(
        torch.compile(flex_attention),
        *(q, k, v),
        cap,
        mask,
        enable_gqa=True,
    )


def bert(peers: Peers, batch: int = 32) -> Problem:
    inputs = networks.make_bert_inputs(batch)
    tokens, width = inputs[3].shape
    model, y = networks.bert_layer, empty(batch, tokens, width)
    rivals = [compiled(model, inputs), eager(model, inputs, True)]
    work = teraflop(batch * tokens, width, 12 * width + 2 * tokens)
    return Problem([*inputs, y], y, in_f32(model, inputs), work, rivals, tolerance=0.15)


def minilm(peers: Peers) -> Problem:
    """`bench.export` saves its weights, some text, and the hub's own result."""
    inputs, expected = torch.load(networks.MINILM_DATA, map_location="cuda")
    model, y = networks.minilm, empty(*expected.shape)
    rivals = [compiled(model, inputs), eager(model, inputs, True)]
    work = 6 * teraflop(*y.shape, 12 * y.shape[2] + 2 * y.shape[1])
    return Problem([*inputs, y], y, expected, work, rivals, tolerance=0.3)


def against_xla(
    name: str, inputs: list[Tensor], outputs: list[Tensor], checked: Tensor, work: float
) -> Problem:
    from bench import xla_peers  # Slow to import, and seldom wanted.

    rivals = [
        Peer("xla", lambda: xla_peers.queue(name, inputs), patience=COMPILE_SECONDS)
    ]
    expected = xla_peers.compute_in_f32(name, inputs).view(checked.shape)
    # Where a ReLU's input is all but zero, rounding decides a whole term.
    return Problem([*inputs, *outputs], checked, expected, work, rivals, tolerance=0.3)


def resnet(peers: Peers) -> Problem:
    batch, channels, side = 64, 64, 56
    inputs = [normal(batch, channels, 2 * side, 2 * side)]
    for _ in range(2):
        inputs.append(normal(channels, channels, 3, 3, scale=(9 * channels) ** -0.5))
        inputs += [normal(channels) for _ in range(4)]
    y = empty(batch, channels, side, side)
    work = 2 * teraflop(*y.shape, 9 * channels)
    # A short row of the result may be nearly all zero.
    return against_xla("resnet", inputs, [y], y.view(batch, -1), work)


def train(peers: Peers) -> Problem:
    """The inputs are so large that the step outweighs the first weights."""
    rows, width, hidden, classes, size = 4096, 1024, 4096, 1000, 100.0
    parameters = [
        *(normal(width, hidden, scale=width**-0.5 / size), normal(hidden, scale=0)),
        *(normal(hidden, classes, scale=hidden**-0.5), normal(classes)),
    ]
    labels = torch.randint(classes, (rows,), dtype=torch.int32)
    inputs = [normal(rows, width, scale=size), labels, *parameters]
    outputs = [torch.empty(()), *(empty(*each.shape) for each in parameters)]
    work = teraflop(rows, hidden, 2 * width + 3 * classes)
    return against_xla("train", inputs, outputs, outputs[1], work)


def sums(peers: Peers, rows: int, columns: int) -> Problem:
    """With no columns, the sum of a vector."""
    shape = (rows, columns) if columns else (rows,)
    x, y = torch.rand(*shape), torch.empty(shape[1:])
    rivals = [
        Peer("torch", lambda: lambda: torch.sum(x, 0, out=y)),
        compiled(lambda x: x.sum(0), [x]),
    ]
    expected, work = x.double().sum(0), 1e-9 * x.nbytes
    return Problem([x, y], y, expected, work, rivals, "GB/s", tolerance=1e-5)


def awaited_gemm(peers: Peers, m: int, n: int, k: int) -> Problem:
    a, b, c = normal(m, k), normal(n, k), empty(m, n)
    rivals = [Peer("torch", lambda: functools.partial(torch.mm, a, b.T, out=c))]
    work = teraflop(m, n, k)
    return Problem([a, b, c], c, product(a, b), work, rivals, is_awaited=True)
