"""Locks and flags in global memory, from nvcc."""

import numpy as np
from corpus import Buffer

from cases.common import case, i32, ints, launch, out, summed, zeros

signals = case("cuda", "signals.cu")


@signals
def spin_lock():
    x = ints(5, 64)
    return launch(5, 64, x, summed(x.sum(0)), summed(0))


@signals
def lane_locks():
    x = ints(32, 4)
    return launch(2, 64, x, summed(x.sum(0)), summed([0] * 4))


@signals
def flag_chain():
    x = ints(4, 64)
    return launch(4, 64, x, out(x[::-1].cumsum(0)[::-1], i32), summed([1] * 4))


@signals
def volatile_flag():
    x = ints(64, high=99)
    return launch(2, 64, x, out(x), out(x[::-1]), summed(1))


@signals
def last_block():
    x = ints(12, 32)
    return launch(6, 64, x, out(x.sum(1), i32), out(x.sum(), i32), summed(0))


@signals
def last_block_writers_fence():
    return last_block()


@signals
def look_back():
    x = ints(9, 32)
    return launch(
        9, 32, x, out(x.cumsum(), i32), zeros(9), zeros(9), zeros(9), summed(9)
    )


@signals
def grid_barrier():
    states = [ints(256)]
    for _ in range(4):
        states.append(states[-1] + 2 * np.roll(states[-1], -77))
    return launch(4, 64, Buffer(states[0], states[4]), out(states[3]), summed(16), 4)


@signals
def hash_set():
    keys = ints(192, low=1, high=300)
    return launch(3, 64, keys, zeros(199), summed(len(set(keys))), 199)
