"""Times calls in CUDA graphs, in an order that throttling cannot favour."""

import math
import statistics
import time
from collections.abc import Callable, Sequence

import torch

# Launches its work on the current stream, and returns the result.
Call = Callable[[], torch.Tensor]

GRAPH_SECONDS = 3e-3
PAUSE_SECONDS = 20e-3
MAX_CALLS = 600
AWAITED_CALLS = 100
QUEUED_CALLS = 16
# The GPU spins this long before the first event, so that the time that the host
# takes to submit a graph is not counted.
HEAD_START_CYCLES = 300_000


class Graph:
    """Some calls in a row. The call must have run once, to load its code."""

    def __init__(self, call: Call, count: int) -> None:
        self.call = call  # Keeps alive the memory that the graph uses.
        self.count = count
        self.graph = torch.cuda.CUDAGraph()
        self.graph.capture_begin(capture_error_mode="relaxed")
        try:
            for _ in range(count - 1):
                call()
            self.result = call()
        finally:
            self.graph.capture_end()
        self.graph.replay()  # The first replay uploads it.
        torch.cuda.synchronize()

    def time(self) -> float:
        """The seconds that one call takes."""
        start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        torch.cuda._sleep(HEAD_START_CYCLES)
        start.record()
        self.graph.replay()
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) * 1e-3 / self.count


class Awaited:
    """Calls that the host makes one by one, waiting for each."""

    def __init__(self, call: Call) -> None:
        self.call = call
        self.result = call()

    def time(self) -> float:
        """The median seconds from the start of a call until its result is there."""
        times = []
        for _ in range(AWAITED_CALLS):
            start = time.perf_counter()
            self.call()
            torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
        return statistics.median(times)


class Queued:
    """Calls of a library that has a stream of its own, and so joins no graph."""

    def __init__(
        self,
        submit: Callable[[], object],
        wait: Callable[[object], object],
        result: torch.Tensor,
    ) -> None:
        self.submit, self.wait, self.result = submit, wait, result

    def time(self) -> float:
        """The seconds that one more call adds to a queue that keeps the GPU busy."""
        times = []
        for count in (2, 2 + QUEUED_CALLS):
            start = time.perf_counter()
            self.wait([self.submit() for _ in range(count)][-1])
            times.append(time.perf_counter() - start)
        return (times[1] - times[0]) / QUEUED_CALLS


def capture(call: Call, seconds: float = GRAPH_SECONDS) -> Graph:
    single = Graph(call, 1)
    count = min(math.ceil(seconds / single.time()), MAX_CALLS)
    return single if count == 1 else Graph(call, count)


def race(
    graphs: Sequence[Graph | Awaited | Queued],
    rounds: int,
    pause: float = PAUSE_SECONDS,
    announce: Callable[[int], None] = lambda index: None,
) -> list[float]:
    """The median time of each. Every round starts with a different graph."""
    samples: list[list[float]] = [[] for _ in graphs]
    for first in range(rounds):
        for step in range(len(graphs)):
            index = (first + step) % len(graphs)
            announce(index)
            time.sleep(pause)
            samples[index].append(graphs[index].time())
    return [statistics.median(times) for times in samples]


def fastest(candidates: Sequence[Call]) -> Call:
    """Picks among a peer's algorithms. Those that refuse to run drop out."""
    graphs = []
    refusal: Exception = RuntimeError("there is no candidate")
    for call in candidates:
        try:
            call()
        except Exception as error:  # noqa: BLE001 (each peer has its own kinds)
            refusal = error
            continue
        graphs.append(capture(call, GRAPH_SECONDS / 3))
    if not graphs:
        raise refusal

    # One quick round finds three finalists, and three more decide among them.
    for keep, rounds, pause in ((3, 1, PAUSE_SECONDS / 4), (1, 3, PAUSE_SECONDS / 2)):
        if len(graphs) > keep:
            times = race(graphs, rounds, pause)
            order = sorted(range(len(graphs)), key=times.__getitem__)
            graphs = [graphs[index] for index in order[:keep]]
    return graphs[0].call
