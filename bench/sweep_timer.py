"""Times GEMM kernels briefly, since a sweep has thousands."""

import functools
import itertools
import math
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import torch

from bench import library, problems, timing

GRAPH_SECONDS = 3e-4
MAX_CALLS = 40
REPLAYS = 3
# The card idles this many times as long as it works, so that its clock holds.
REST = 4


class Timer:
    def __init__(self, max_weights: int) -> None:
        torch.set_default_device("cuda")
        # The default stream cannot be captured.
        torch.cuda.set_stream(torch.cuda.Stream())
        device = torch.cuda.get_device_properties(0)
        self.card, self.sms = device.name, device.multi_processor_count
        self.memory_rate = (
            device.memory_clock_rate * device.memory_bus_width // 4_000_000
        )
        self.weights = torch.randn(2 * max_weights)

    def time(
        self,
        kernels: Sequence[tuple[Path, str]],
        m: int,
        n: int,
        k: int,
        is_cold: int,
        element: str,
        is_nk: int,
    ) -> Iterator[float]:
        """The seconds for a call of each function of a library."""
        dtype = torch.float32 if element == "f32" else torch.bfloat16
        a, c = problems.normal(m, k, dtype=dtype), torch.empty(m, n, dtype=dtype)
        first = self.weights[: n * k].to(dtype)
        count = problems.count_cold_copies(first) if is_cold else 1
        shape = (n, k) if is_nk else (k, n)
        copies = self.weights[: count * n * k].to(dtype).view(count, *shape).unbind()
        calls = 0
        for path, entry in kernels:
            launches = itertools.cycle(
                [library.bind(path, entry, (a, b, c)) for b in copies]
            )
            call = functools.partial(launch_next, launches, c)
            call()
            if not calls:
                wanted = min(GRAPH_SECONDS / timing.Graph(call, 2).time(), MAX_CALLS)
                calls = count * math.ceil(max(wanted, 2) / count)
            graph = timing.Graph(call, calls)
            seconds = statistics.median(graph.time() for _ in range(REPLAYS))
            time.sleep(REST * (REPLAYS + 1) * calls * seconds)
            yield seconds


def launch_next(
    launches: Iterator[Callable[[], None]], c: torch.Tensor
) -> torch.Tensor:
    next(launches)()
    return c
