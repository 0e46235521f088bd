"""Calls a kernel inside jax.jit. It needs jax-tvm-ffi.

Usage: tile-compile ../matmul.mlir -o libmatmul.so
       python3 inside_jit.py ./libmatmul.so
"""

import sys

import jax
import jax.numpy as jnp
import jax_tvm_ffi
import tvm_ffi

library = tvm_ffi.load_module(sys.argv[1])
# The kernel gets the op's operands, and then its results.
jax_tvm_ffi.register_ffi_target(
    "tile_matmul", library.matmul, platform="gpu", allow_cuda_graph=True
)


def matmul(a: jax.Array, b: jax.Array) -> jax.Array:
    assert a.shape[1] == b.shape[1]
    c = jax.ShapeDtypeStruct((a.shape[0], b.shape[0]), a.dtype)
    return jax.ffi.ffi_call("tile_matmul", c)(a, b)


@jax.jit
def layer(x: jax.Array, w: jax.Array) -> jax.Array:
    return jax.nn.relu(matmul(2 * x, w))


x = jax.random.normal(jax.random.key(0), (1000, 512), jnp.bfloat16)
w = jax.random.normal(jax.random.key(1), (768, 512), jnp.bfloat16)
assert jnp.allclose(layer(x, w), jax.nn.relu(2 * x @ w.T), rtol=1.6e-2, atol=1e-3)
print("The kernel matches JAX.")
