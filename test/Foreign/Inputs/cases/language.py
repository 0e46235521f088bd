"""What nvcc makes of CUDA's language and its mathematics."""

import math

import numpy as np

from cases.common import (
    add,
    case,
    f16,
    f32,
    f64,
    i8,
    i32,
    i64,
    ints,
    launch,
    out,
    summed,
    u32,
)

language = case("cuda", "language.cu")


@language
def stencil_3d():
    x = ints(7, 10, 13)
    y = x.copy()
    y[:, :, 1:] += 2 * x[:, :, :-1]
    y[:, 1:] += 3 * x[:, :-1]
    y[1:] += 5 * x[:-1]
    return launch((2, 3, 4), (8, 4, 2), x, out(y), 13, 10, 7)


@language
def lanes_3d():
    return launch(
        (3, 1, 2), (5, 3, 3), out([20000 + np.arange(45) % 32 * 101] * 6, i32)
    )


@language
def transpose():
    x = ints(50, 70, high=999, type=f32)
    return launch((3, 2), (32, 8), x, out(x.T), 50, 70)


@language
def tree_sum():
    x = ints(3, 256)
    return launch(3, 256, x, summed(x.sum()), shared=1024)


@language
def match_histogram():
    keys = ints(4, 32, low=0, high=9)
    keys[2] = 7
    counts = summed(np.bincount(keys.ravel(), minlength=10))
    return launch(2, 64, keys, counts, out(np.repeat([0, 0, 1, 0], 32), i32))


@language
def block_votes():
    x = np.stack([ints(96), ints(96, low=-2), ints(96, high=3)])
    votes = 4 * (x > 0).sum(1) + 2 * (x > -3).all(1) + (x > 3).any(1)
    return launch(3, 96, x, out(np.repeat(votes, 96), i32))


@language
def dot_bytes():
    a, b = ints(2, 64, 4, low=-128, high=127, type=i8)
    pairs = (a, b), (a.view(np.uint8), b.view(np.uint8)), (a.view(np.int16), b[:, 2:])
    sums = [7 + (x.astype(i32) * y).sum(1) for x, y in pairs]
    return launch(1, 64, a, b, out(np.transpose(sums), i32))


@language
def bit_tricks():
    x, y = ints(2, 64, low=0, high=2**32 - 1, type=u32)
    a, b = x.view(np.uint8), y.view(np.uint8)
    results = [
        [int(f"{word:032b}"[::-1], 2) for word in x],
        [32 - int(word >> 9).bit_length() for word in x],
        np.stack([a, b], 1).ravel().view(u32)[::2],
        y << 11 | x >> 21,
        x.astype(np.uint64) * y >> 32,
        np.abs(x.astype(i64) - y) + 1,
        (np.maximum(a, b) - np.minimum(a, b)).view(u32),
        np.maximum(x.view(np.uint16), y.view(np.uint16)).view(u32),
        (a + np.minimum(b, 255 - a)).view(u32),
    ]
    return launch(1, 64, x, y, out([u32(row) for row in results]))


@language
def interpreter():
    program, v = ints(10, 64, low=0, high=12), np.arange(64, dtype=u32)
    for step, codes in enumerate(program):
        choices = [v + 17, v * 3, v ^ 0x55, v >> 1, v * v % 1001, v // 3, v | 0x100]
        choices += [v + step, u32([int(word).bit_count() for word in v])]
        v = np.choose(codes, [*choices, np.minimum(v, 40), v << 2, v & 0xF3, v])
    return launch(1, 64, program, out(v, u32), 10)


@language
def module_variables():
    x, taps = ints(68), np.array([1, -2, 3, 5, -7])
    sums = [(taps * x[i : i + 5])[: i % 5 + 1].sum() for i in range(64)]
    return launch(1, 64, x, out(sums + np.tile([10, 20, 30, 40], 16) + 20 + 64, i32))


@language
def local_sort():
    x = ints(64, 11, low=-99, high=99)
    return launch(1, 64, x, out(1000 * np.ptp(x, 1) + np.median(x, 1), i64), 11)


@language
def doubles():
    x = ints(128, low=-(2**40), high=2**40, type=f64)
    y = out(np.sqrt(np.abs(x)) / 0.3 + np.floor(x / 7))
    return launch(2, 64, x, y, summed(x.sum(), f64), 0.3)


def libdevice(entry, type, tolerance):
    x = ints(64, low=1, high=255) / 64
    results = [np.sin(x), np.cos(x * 2**20), np.exp(x), np.log(x), np.tanh(x)]
    results += [list(map(math.erf, x)), x**1.5, np.arctan2(x, 2), np.cbrt(x)]
    results += [list(map(math.lgamma, x)), x % 0.75]
    return launch(1, 64, x.astype(type), out(results, type, tolerance), entry=entry)


add("math_f32", "cuda", "language.cu", libdevice, "math_f32", f32, 1e-6)
add("math_f64", "cuda", "language.cu", libdevice, "math_f64", f64, 1e-14)


@language
def packed_halves():
    x = ints(3, 32, 2, type=f16)
    sums = summed((x * x + x[..., ::-1]).sum(0), f16)
    return launch(3, 32, x, sums, out(np.maximum(x * x, -x), f32))


@language
def assert_and_printf():
    x = ints(2, 32, low=1, high=99)
    prints = [
        f"block {i}: {v:+4} {v:#x} {v / 4:.2f} {v << 33} {'ab'[i]}%"
        for i, v in enumerate(x[:, 1].tolist())
    ]
    return launch(2, 32, x, out(x + 1), 0.25, prints=prints)
