"""Rare instructions, from nvcc."""

import numpy as np

from cases.common import case, f64, i32, i64, ints, launch, out, summed, u32

instructions = case("cuda", "instructions.cu")


@instructions
def rare_integers():
    corners = [0, 1, 127, 128, 255, 256, 2**15, 2**16 - 1, 2**23, 2**23 - 1]
    corners += [0x7F800000, 0x7FC00000, 2**31 - 1]
    corners = np.concatenate([corners, np.negative(corners), 2**31 + i64(corners)])
    x = ints(1024, 3, low=0, high=2**32 - 1, type=u32)
    x[:768] = corners[ints(768, 3, low=0, high=len(corners) - 1)].astype(u32)
    results = out(np.zeros((1024, 30), u32))
    results.has_reference = False
    return launch(8, 128, x, results, 30)


@instructions
def mma_f64():
    a, b = ints(16, 12, high=2**20, type=f64), ints(12, 8, low=-(2**20), type=f64)
    return launch(1, 32, a, b, out(a @ b))


@instructions
def wide_atomics():
    return launch(3, 32, summed([96, 3 * sum(range(32))], i64))


@instructions
def reduce_async():
    x = ints(2, 16, 4, high=99)
    return launch(2, 64, x, out(x.sum(1)[::-1], i32))
