"""Triton's kernels without matrix products."""

import numpy as np
from corpus import Buffer, Map

from cases.common import (
    case,
    f16,
    f32,
    f64,
    i32,
    i64,
    ints,
    normalized_exp,
    out,
    summed,
    u32,
)

vectors = case("triton", "vectors.py")


@vectors
def softmax():
    x = ints(5, 300, type=f32)
    args = [x, out(normalized_exp(f64(x)), f32, 1e-6), 300]
    return dict(grid=(5,), args=args, settings=dict(BLOCK=512))


@vectors
def layer_norm_backward():
    # The statistics are whole numbers and powers of two, to keep all sums exact.
    x, dy = ints(2, 6, 256, type=f32)
    gain, means = ints(256, type=f32), ints(6, 1, type=f32)
    scales = 2 ** ints(6, 1, low=-1, high=1, type=f32)
    normal, weighted = (x - means) * scales, dy * gain
    common = normal * (normal * weighted).mean(1)[:, None] + weighted.mean(1)[:, None]
    dgain = summed((dy * normal).reshape(3, 2, 256).sum(0), f32)
    results = [out((weighted - common) * scales), dgain, summed([0, 0])]
    return dict(
        grid=(6,),
        args=[x, dy, gain, means, scales, *results],
        settings=dict(WIDTH=256, GROUPS=2),
    )


@vectors
def cumsum():
    x = ints(3, 700)
    return dict(
        grid=(3,), args=[x, out(x.cumsum(1), i32), 700], settings=dict(BLOCK=256)
    )


@vectors
def recurrence():
    gains, biases = ints(64, 16, low=-1, high=1), ints(64, 16)
    states = biases.copy()
    for step in range(1, 64):
        states[step] += gains[step] * states[step - 1]
    return dict(
        grid=(1,), args=[gains, biases, out(states)], settings=dict(ROWS=64, COLUMNS=16)
    )


@vectors
def sort():
    x = ints(2, 512, low=-999, high=999, type=f32)
    return dict(grid=(2,), args=[x, out(np.sort(x)[:, ::-1])], settings=dict(WIDTH=512))


@vectors
def histogram():
    x = ints(1300, low=0, high=63)
    args = [x, summed(np.bincount(x, minlength=64)), 1300]
    return dict(grid=(3,), args=args, settings=dict(BLOCK=512, BINS=64))


@vectors
def argmax():
    x = ints(8, 256, high=60, type=f32)
    return dict(
        grid=(2,), args=[x, out(x.argmax(1), i32)], settings=dict(ROWS=4, WIDTH=256)
    )


@vectors
def batched_transpose():
    x = ints(4, 48, 80, high=999, type=f16)
    args = [x, out(x.swapaxes(1, 2)), 48, 80]
    return dict(grid=(2, 3, 4), args=args, settings=dict(TILE=32))


@vectors
def checked_gather():
    table, indices = ints(50, high=999), ints(256, low=0, high=49, type=i64)
    args = [table, indices, out(table[indices]), 50]
    return dict(grid=(2,), args=args, settings=dict(BLOCK=128, debug=True))


@vectors
def device_print():
    x = ints(2, 32, high=99)
    return dict(
        grid=(1, 2),
        args=[x, out(2 * x)],
        settings=dict(BLOCK=32, num_warps=1),
        prints=[
            f"pid (0, {y}, 0) idx ({i:2}) x: {x[y, i]}" for y, i in np.ndindex(2, 32)
        ],
    )


def philox(seed, counters):
    """The first word of Philox 4x32-10."""
    a = counters.astype(np.uint64)
    b = c = d = np.zeros_like(a)
    word = 0xFFFFFFFF
    for step in range(10):
        low, high = a * 0xD2511F53, c * 0xCD9E8D57
        keys = seed + step * 0x9E3779B9 & word, step * 0xBB67AE85 & word
        a, b, c, d = (
            high >> 32 ^ b ^ keys[0],
            high & word,
            low >> 32 ^ d ^ keys[1],
            low & word,
        )
    return a.astype(u32)


@vectors
def dropout():
    x, bits = ints(512, low=1, high=9, type=f32), philox(1234, np.arange(512))
    kept = np.abs(f64(bits.view(i32))) / 2**31 > 0.25
    args = [x, out(x * kept, f32), out(bits), 1234, 0.25]
    return dict(grid=(2,), args=args, settings=dict(BLOCK=256))


@vectors
def scatter():
    x, indices = ints(256, low=-9, high=2, type=f32), ints(256, low=0, high=39)
    peaks = np.full(40, -99, f32)
    np.maximum.at(peaks, indices, x)
    sums = summed(np.bincount(indices, x, 40), f16)
    args = [x, indices, sums, Buffer(np.full(40, -99, f32), peaks)]
    return dict(grid=(2,), args=args, settings=dict(BLOCK=128))


@vectors
def reduce_by_map():
    x = ints(3, 16, 32, type=f32)
    args = [Map(Buffer(x), (1, 16, 32)), Map(summed(x.sum(0), f32), (16, 32))]
    return dict(grid=(3,), args=args)
