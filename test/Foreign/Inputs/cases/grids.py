"""Many blocks that wait for one another, from nvcc."""

import numpy as np
from corpus import Buffer

from cases.common import case, i32, ints, launch, out, summed, zeros

grids = case("cuda", "grids.cu")


@grids
def grid_sync():
    states = [ints(96 * 64)]
    for _ in range(4):
        states.append(states[-1] + 2 * np.roll(states[-1], -77))
    return launch(96, 64, Buffer(states[0], states[4]), out(states[3]), 4)


@grids
def grid_sum():
    x = ints(132 * 64)
    return launch(132, 64, x, out(x.sum() - x, i32), summed(x.sum()))


@grids
def cub_look_back():
    x, not_ready = ints(70, 64), 99
    # Each tile has a status and a value, after 32 that stand for no tile.
    states = np.array([[0, 0]] * 32 + [[not_ready, 0]] * 128, i32)
    return launch(70, 64, x, out(x.cumsum(), i32), states, states.nbytes)


@grids
def semaphore():
    x = ints(2 * 1000, 32)
    return launch(1000, 64, x, summed(x.sum(0)), Buffer(i32([1]), i32([1])))


@grids
def device_barrier():
    x = ints(5 * 64, high=99)
    return launch(5, 64, x, out(x), out(x[::-1]), zeros(16))


@grids
def turnstile():
    x, total = ints(100, low=0, high=999), 0
    for value in x:
        total = total // 2 + value
    return launch(100, 64, x, summed([total] * 64), summed(100))


@grids
def tickets():
    threads = 2000 * 64
    return launch(2000, 64, zeros(1), summed(threads), summed(np.ones(threads)))
