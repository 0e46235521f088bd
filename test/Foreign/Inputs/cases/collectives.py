"""CUB and cooperative groups, from nvcc."""

import numpy as np

from cases.common import case, f32, i32, ints, launch, out, summed

collectives = case("cuda", "collectives.cu")


@collectives
def cub_scan():
    x = ints(2, 512)
    return launch(2, 128, x, out(x.cumsum(1) - x, i32))


@collectives
def cub_reduce():
    x = ints(3, 128, type=f32)
    return launch(3, (16, 8), x, out(x[:, :101].sum(1)), 101)


@collectives
def cub_radix_sort():
    x = ints(512, low=-999, high=999, type=np.int16)
    return launch(1, 128, x, out(np.sort(x)), out(np.argsort(x, kind="stable"), i32))


@collectives
def cub_warps():
    x = ints(8, 64, low=-99, high=99)
    results = np.sort(x), x[:, ::4].cumsum(1), x[:, 1::4].sum(1)
    return launch(1, 128, x, *(out(result, i32) for result in results))


@collectives
def group_algorithms():
    x = ints(8, 8, low=-99, high=99)
    peaks = out(np.repeat(x.max(1), 8))
    return launch(1, 64, x, out(x.cumsum(1), i32), peaks, summed(x[x > 0].sum()))
