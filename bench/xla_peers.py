"""What `models/jax_resnet.mlir` and `jax_train.mlir` were exported from, for XLA."""

import os
from collections.abc import Callable
from typing import Any

# PyTorch shares the GPU.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import torch  # noqa: E402
from jax import Array, lax  # noqa: E402

from bench.timing import Queued  # noqa: E402


def resnet(x: Array, *parameters: Array) -> list[Array]:
    def layer(x: Array, weights: Array, *vectors: Array) -> Array:
        gain, bias, mean, spread = (each[:, None, None] for each in vectors)
        y = lax.conv(x, weights, (1, 1), "SAME")
        return (y - mean) * lax.rsqrt(spread * spread + 0.1) * gain + bias

    border = ((0, 0), (0, 0), (1, 1), (1, 1))
    x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 1, 3, 3), (1, 1, 2, 2), border)
    y = jax.nn.relu(layer(x, *parameters[:5]))
    return [jax.nn.relu(x + layer(y, *parameters[5:])).reshape(len(x), -1)]


def train(x: Array, labels: Array, *parameters: Array) -> list[Array]:
    def get_loss(weights: tuple[Array, ...]) -> Array:
        w1, b1, w2, b2 = weights
        z = (jax.nn.relu(x @ w1 + b1) @ w2 + b2).astype(jnp.float32)
        chosen = jax.nn.log_softmax(z) * jax.nn.one_hot(labels, z.shape[1])
        return -chosen.sum(1).mean()

    loss, slopes = jax.value_and_grad(get_loss)(parameters)
    stepped = (old - 0.1 * slope for old, slope in zip(parameters, slopes, strict=True))
    return [*stepped, loss]


def compute_in_f32(name: str, inputs: list[torch.Tensor]) -> torch.Tensor:
    """The first result."""
    wide = [each.float() if each.is_floating_point() else each for each in inputs]
    with jax.default_matmul_precision("highest"):
        return queue(name, wide).result


def queue(name: str, inputs: list[torch.Tensor]) -> Queued:
    torch.cuda.synchronize()
    arrays = [jnp.from_dlpack(each) for each in inputs]
    compiled: Callable[..., Any] = jax.jit(globals()[name]).lower(*arrays).compile()
    result = torch.from_dlpack(jax.block_until_ready(compiled(*arrays))[0]).clone()
    return Queued(lambda: compiled(*arrays), jax.block_until_ready, result)
