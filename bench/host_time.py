"""Times the host's side of a call from Python, beside PyTorch's and Triton's."""

import argparse
import functools
import statistics
import time
from collections.abc import Callable

import torch
import triton
import triton.language as tl
import tvm_ffi

# So few that the driver's queue never fills.
CALLS_PER_BATCH = 100
BATCHES = 201


@triton.jit
def pointer_kernel(a: tl.tensor, b: tl.tensor, c: tl.tensor, size: tl.tensor) -> None:
    """The cheapest launch that a GEMM could have: it encodes no tensor map."""
    tl.store(c + size, tl.load(a) * tl.load(b))


def time_batch(call: Callable[[], object]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(CALLS_PER_BATCH):
        call()
    return (time.perf_counter() - start) / CALLS_PER_BATCH


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench.host_time", description=__doc__
    )
    parser.add_argument(
        "libraries", nargs="+", help="each with a function like examples/matmul.mlir"
    )
    parser.add_argument("--size", type=int, default=256, help="of each matrix")
    arguments = parser.parse_args()
    size = arguments.size
    a, b, c = torch.randn(3, size, size, dtype=torch.bfloat16, device="cuda")
    transposed = b.T
    calls: dict[str, Callable[[], object]] = {
        path: functools.partial(tvm_ffi.load_module(path).matmul, a, b, c)
        for path in arguments.libraries
    }
    calls["torch.mm"] = lambda: torch.mm(a, transposed, out=c)
    calls["Triton"] = lambda: pointer_kernel[(1,)](a, b, c, size)
    samples: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(BATCHES):
        for name, call in calls.items():
            samples[name].append(time_batch(call))

    print(torch.cuda.get_device_name())
    ours = statistics.median(samples[arguments.libraries[0]])
    for name, times in samples.items():
        median = statistics.median(times)
        print(
            f"{name:20}{median * 1e6:6.2f} us  the first is {ours / median:.2f} of it"
        )


if __name__ == "__main__":
    main()
