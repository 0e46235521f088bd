"""Asynchronous copies and clusters, from nvcc."""

import numpy as np
from corpus import Buffer, Map

from cases.common import add, case, i32, ints, launch, out, summed

copies = case("cuda", "copies.cu")


def reversed_sums(entry):
    x = ints(5, 128)
    return launch(1, 128, x, out(x.sum(0)[::-1], i32), 5, entry=entry)


for name in ("barrier_bulk_copy", "barrier_small_copy", "group_copy", "block_pipeline"):
    add(name, "cuda", "copies.cu", reversed_sums, name)


@copies
def producer_consumer():
    x = ints(5, 32)
    return launch(1, 128, x, out(x.sum(0)[np.arange(32, 128) // 3 % 32], i32), 5)


@copies
def tma_tiles():
    x = ints(40, 56)
    y = out(x + np.arange(40)[:, None] % 16 * 100 + np.arange(56) % 32, i32)
    return launch((2, 3), (32, 4), Map(Buffer(x), (16, 32)), Map(y, (16, 32)))


@copies
def cluster_histogram():
    keys = ints(512, low=0, high=63)
    return launch(8, 64, keys, summed(np.bincount(keys, minlength=64)))


@copies
def cluster_2d():
    x = ints(2, 4, 32, high=99)
    y = np.empty_like(x)
    for row, column in np.ndindex(2, 4):
        rank = (2 * row + column % 2 + 1) % 4
        y[row, column] = x[rank // 2, column // 2 * 2 + rank % 2] + 100 * row
    return launch((4, 2), 32, x, out(y))


@copies
def cluster_store_async():
    x = ints(2, 2, 128, high=99)
    return launch(4, 128, x, out(x[:, ::-1, ::-1]), cluster=2)
