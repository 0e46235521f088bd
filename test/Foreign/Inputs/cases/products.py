"""Triton's products and attention."""

import numpy as np
from corpus import Map

from cases.common import (
    add,
    encode,
    f16,
    f32,
    ints,
    mapped_operands,
    normalized_exp,
    operands,
    out,
    summed,
    tiles,
)


def matmul(type, order, tile, size=None, **settings):
    bm, bn, bk = tile
    m, n, k = size or (bm, 2 * bn, 4 * bk)
    strides = [k, 1] if order[0] == "k" else [1, m]
    strides += [n, 1] if order[1] == "n" else [1, k]
    return dict(
        grid=(tiles(m, bm), tiles(n, bn)),
        args=[*operands(type, order, m, n, k), m, n, k, *strides],
        settings=dict(BM=bm, BN=bn, BK=bk, **settings),
    )


def matmul_maps(type, order, tile, **settings):
    bm, bn, bk = tile
    size = (2 * bm - 16, bn, 4 * bk + 16)
    return dict(
        grid=(2, 1),
        args=[*mapped_operands(type, order, tile, size), size[2]],
        settings=dict(TA=order[0] == "m", TB=order[1] == "k", **settings),
    )


def matmul_persistent(roles):
    # Three tiles for one block, so that two accumulators' ring wraps around.
    size = (5 * 128, 64, 128)
    maps = mapped_operands("fp16", "kk", (128, 64, 64), size, f16)
    return dict(grid=(2,), args=[*maps, *size], settings=dict(ROLES=roles))


def matmul_roles(height):
    maps = mapped_operands("bf16", "kk", (height, 128, 64), (height, 256, 320), f16)
    return dict(grid=(1, 2), args=[*maps, 320])


def matmul_device_maps():
    size = (200, 64, 264)
    return dict(
        grid=(2, 1),
        args=[*operands("fp16", "kn", *size), *size],
        settings=dict(BM=128, BN=64, BK=64),
    )


def matmul_device_roles():
    size = (128, 256, 320)
    return dict(
        grid=(1, 2),
        args=[*operands("bf16", "kk", *size, f16), *size],
        settings=dict(TILE=128, BK=64),
    )


def matmul_split():
    a, b, c = operands("fp16", "kn", 128, 64, 384)
    args = [a, b, summed(c.expected, f32), 64, 384]
    return dict(grid=(2, 1, 3), args=args, settings=dict(TILE=64))


def two_layers(height):
    x, up, down = ints(height, 64), ints(256, 64), ints(256, 64)
    y = out(np.maximum(x @ up.T, 0) @ down, f32)
    x, up, down = (encode(array, "fp16") for array in (x, up, down))
    maps = [Map(x, (height, 64)), Map(up, (64, 64)), Map(down, (64, 64))]
    return dict(grid=(1,), args=[*maps, Map(y, (height, 64)), 256])


def attend(q, k, v, scale, visible=True):
    scores = np.where(visible, q @ k.swapaxes(-1, -2) * scale * np.log(2), -np.inf)
    # The kernels round the weights to f16.
    return out(normalized_exp(scores) @ v, f32, 2e-3)


def causal_attention(height):
    q, k, v = ints(3, 2, 128, 64)
    result = attend(q, k, v, 0.03125, np.tri(128, dtype=bool))
    return dict(
        grid=(128 // height, 2),
        args=[q.astype(f16), k.astype(f16), v.astype(f16), result, 128, 0.03125],
        settings=dict(BM=height, BN=32, D=64),
    )


def attention_maps(roles):
    q, k, v = ints(128, 64), ints(256, 64), ints(256, 64)
    maps = [Map(encode(q, "fp16"), (128, 64))]
    maps += [Map(encode(array, "fp16"), (64, 64)) for array in (k, v)]
    maps += [Map(attend(q, k, v, 0.03125), (128, 64))]
    return dict(grid=(1,), args=[*maps, 256, 0.03125], settings=dict(ROLES=roles))


# Each of these is compiled for Hopper and for Blackwell, so that a run on
# Hopper vouches for the source, the arguments and the reference of both.
PRODUCTS = {
    "matmul_f16": (matmul, "fp16", "kn", (128, 128, 32)),
    "matmul_bf16_ragged": (matmul, "bf16", "kk", (64, 64, 32), (100, 80, 144)),
    "matmul_bf16_transposed": (matmul, "bf16", "mn", (128, 64, 32)),
    "matmul_tf32": (matmul, "fp32", "kk", (128, 64, 32)),
    "matmul_e4m3": (matmul, "fp8e4nv", "kk", (128, 64, 64)),
    "matmul_i8": (matmul, "i8", "kk", (128, 64, 64)),
    "maps_bf16": (matmul_maps, "bf16", "kk", (128, 128, 64)),
    "maps_f16_m64": (matmul_maps, "fp16", "kn", (64, 128, 64)),
    "maps_f16_transposed": (matmul_maps, "fp16", "mn", (128, 128, 64)),
    "maps_f16_narrow": (matmul_maps, "fp16", "kn", (128, 16, 16)),
    "maps_e5m2_transposed": (matmul_maps, "fp8e5", "mn", (128, 64, 64)),
    "maps_i8": (matmul_maps, "i8", "kk", (128, 64, 128)),
    "device_maps": (matmul_device_maps,),
    "persistent": (matmul_persistent, False),
    "device_roles": (matmul_device_roles,),
    "split_k": (matmul_split,),
    "two_layers_m128": (two_layers, 128),
    "two_layers_m64": (two_layers, 64),
    "causal_attention": (causal_attention, 64),
    "attention_maps": (attention_maps, False),
}
for name, recipe in PRODUCTS.items():
    add(name, "triton", "products.py", *recipe)
    add(f"sm100_{name}", "sm100", "products.py", *recipe, arch=100)

for name, order, tile in [
    ("maps_tf32", "kn", (64, 64, 32)),
    ("maps_tf32_transposed", "mn", (128, 64, 32)),
]:
    recipe = (matmul_maps, "fp32", order, tile)
    add(name, "triton", "products.py", *recipe)
    # With more stages these have the race of transposed_under_product.
    add(f"sm100_{name}", "sm100", "products.py", *recipe, arch=100, num_stages=1)

for name, tile, settings in [
    ("maps_cluster", (256, 128, 64), {"num_ctas": 2}),
    ("maps_eight_warps", (128, 256, 32), {"num_warps": 8}),
]:
    recipe = (matmul_maps, "bf16", "kk", tile)
    add(name, "triton", "products.py", *recipe, **settings)
    add(f"sm100_{name}", "sm100", "products.py", *recipe, arch=100, **settings)

# Triton cannot split this tile, so both consumers store all of it.
add("roles_m64", "triton", "products.py", matmul_roles, 64, lenient=True)

for name, recipe in {
    "roles_m64": (matmul_roles, 64),
    "roles_m128": (matmul_roles, 128),
    "persistent_roles": (matmul_persistent, True),
    "attention_roles": (attention_maps, True),
    "maps_i8_transposed": (matmul_maps, "i8", "mn", (128, 128, 64)),
    "causal_attention_m128": (causal_attention, 128),
}.items():
    add(f"sm100_{name}", "sm100", "products.py", *recipe, arch=100)

for name in ("matmul_f16", "matmul_e4m3", "maps_f16_m64"):
    add(f"sm120_{name}", "sm120", "products.py", *PRODUCTS[name], arch=120)
