"""Kernels with a fault, and the finding that each must give."""

import numpy as np
from corpus import Case

from cases.common import CASES, case, i32, launch, mapped_operands, zeros


def triton_fault(name, finding, blocks, *args, **settings):
    fields = dict(settings=settings, finding=finding)
    CASES.append(Case(name, "faults", "faults.py", name, (blocks,), args, **fields))


def count(size):
    return np.arange(size, dtype=i32)


triton_fault("missing_mask", "out of bounds", 2, count(200), zeros(200), 200, BLOCK=128)
triton_fault(
    "overlapping_tiles", "blocks conflict", 2, count(256), zeros(256), BLOCK=128
)
triton_fault("relaxed_lock", "blocks conflict", 2, zeros(128), zeros(1), BLOCK=128)
triton_fault("lock_never_released", "deadlock", 2, zeros(1), zeros(1))
triton_fault(
    "reversal_without_barrier",
    "race on global memory",
    1,
    count(128),
    zeros(128),
    zeros(128),
    BLOCK=128,
)
triton_fault(
    "bad_index",
    "failed assertion",
    1,
    count(128),
    count(128),
    zeros(128),
    127,
    BLOCK=128,
    debug=True,
)


@case("faults", "faults.py", arch=100)
def transposed_under_product():
    maps = mapped_operands("fp32", "kn", (64, 64, 32), (64, 64, 128))
    return dict(grid=(1,), args=[*maps, 128], finding="race on shared memory")


# Each takes two buffers: numbers that count up, and zeros.
for name, finding, blocks in [
    ("missing_syncthreads", "race on shared memory", 1),
    ("missing_syncwarp", "race on shared memory", 1),
    ("flag_without_release", "blocks conflict", 2),
    ("flag_without_acquire", "blocks conflict", 2),
    ("block_scope_fence", "blocks conflict", 2),
    ("block_scope_atomic", "blocks conflict", 2),
    ("lock_released_early", "blocks conflict", 2),
    ("missing_copy_wait", "race on shared memory", 1),
    ("wrong_byte_count", "deadlock", 1),
    ("missing_proxy_fence", "missing proxy fence", 1),
    ("divergent_barrier", "deadlock", 1),
    ("flag_never_set", "deadlock", 2),
    ("shared_overrun", "out of bounds", 1),
    ("misaligned_vector", "misaligned address", 1),
    ("cluster_exits_early", "early exit", 2),
    ("one_result_for_all", "blocks conflict", 2),
    ("failed_assert", "failed assertion", 1),
]:
    shared = 256 if name == "shared_overrun" else 0
    fields = launch(blocks, 64, count(64), zeros(64), shared=shared, finding=finding)
    CASES.append(Case(name, "faults", "faults.cu", name, **fields))
