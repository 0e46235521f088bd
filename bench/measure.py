"""Checks and times the contenders of one case."""

import functools
import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import torch

from bench import (
    flash_problems,
    layer_problems,
    library,
    model_problems,
    problems,
    timing,
)
from bench.cases import Case
from bench.cublaslt import Peers
from bench.prepare import PEERS
from bench.report import Entry, Result

# How long a step may take before it counts as a hang.
KERNEL_SECONDS = 4.0
PEER_SECONDS = 60.0
MAKERS = {
    "flash": flash_problems,
    "layers": layer_problems,
    "models": model_problems,
    "pretrained": model_problems,
}


@dataclass(frozen=True)
class Options:
    folder: Path
    triton: bool
    rounds: int
    limit: float | None


def compare(
    actual: torch.Tensor, expected: torch.Tensor, tolerance: float
) -> tuple[float, str | None]:
    """The relative root-mean-square error, and a complaint if any element is off."""
    if actual.shape != expected.shape:
        return math.inf, f"wrong: the result has the shape {list(actual.shape)}"
    actual, expected = torch.atleast_1d(actual, expected.float())
    error = (actual.float() - expected).abs()
    typical = expected.square().mean(-1, keepdim=True).sqrt()
    is_off = ~(error <= tolerance * (expected.abs() + typical))
    relative = float(error.norm() / expected.norm())
    if not is_off.any():
        return relative, None
    first = torch.unravel_index(is_off.flatten().byte().argmax(), is_off.shape)
    index = tuple(map(int, first))
    return relative, (
        f"wrong: {int(is_off.sum())} of {is_off.numel()} elements; {list(index)} is "
        f"{float(actual[index]):.5g}, not {float(expected[index]):.5g}"
    )


def capture(
    call: timing.Call, problem: problems.Problem
) -> tuple[timing.Graph | timing.Awaited, torch.Tensor]:
    """What to time, and a result that it has just computed."""
    graph = timing.Awaited(call) if problem.is_awaited else timing.capture(call)
    if problem.restore:
        problem.restore()
        return graph, call()
    graph.result.fill_(math.nan if graph.result.is_floating_point() else -2)
    graph.time()
    return graph, graph.result


class Bench:
    """Owns the GPU. `announce` is told who runs next, and for how long at most."""

    def __init__(
        self, options: Options, announce: Callable[[str | None, float], None]
    ) -> None:
        self.options, self.announce = options, announce
        torch.set_default_device("cuda")
        torch.backends.cudnn.benchmark = True
        # The default stream cannot be captured.
        torch.cuda.set_stream(torch.cuda.Stream())
        self.peers = Peers(options.folder / PEERS)
        self.card = torch.cuda.get_device_name()

    def bind(self, name: str, problem: problems.Problem) -> timing.Call:
        file, entry = name.split(":")
        launches = itertools.cycle(
            [
                library.bind(self.options.folder / file, entry, arguments)
                for arguments in (problem.arguments, *problem.others)
            ]
        )

        def call() -> torch.Tensor:
            next(launches)()
            return problem.output

        return call

    def enter(
        self, entry: Entry, peer: problems.Peer, problem: problems.Problem
    ) -> timing.Graph | timing.Awaited | timing.Queued | None:
        """Captures a contender, and checks what its graph computes."""
        patience = KERNEL_SECONDS if entry.role == "ours" else PEER_SECONDS
        self.announce(entry.label, peer.patience or patience)
        try:
            call = peer.make()
            if not isinstance(call, timing.Queued):
                call()
        except Exception as error:  # noqa: BLE001 (the other contenders go on)
            entry.failure = f"{type(error).__name__}: {error}"
            return None
        finally:
            # This raises if the context is lost, and then nothing can go on.
            torch.cuda.synchronize()
        graph, result = (
            (call, call.result)
            if isinstance(call, timing.Queued)
            else capture(call, problem)
        )
        self.announce(None, PEER_SECONDS)
        expected = problem.expected if peer.expected is None else peer.expected
        error_size, entry.failure = compare(result, expected, problem.tolerance)
        entry.error = error_size if math.isfinite(error_size) else None
        return graph

    def measure(self, case: Case[str], excluded: Mapping[str, str]) -> Result:
        """`excluded` gives the contenders not to run, each with the reason."""
        self.announce(None, PEER_SECONDS)
        torch.manual_seed(0)
        makers = MAKERS.get(case.suite, problems)
        problem = getattr(makers, case.problem)(self.peers, **case.parameters)
        torch.cuda.synchronize()
        contenders = [
            (Entry(peer.label, "baseline" if peer.is_baseline else "peer"), peer)
            for peer in problem.peers
            if peer.label != "triton" or self.options.triton
        ]
        for label, name in case.kernels.items():
            ours = problems.Peer(label, functools.partial(self.bind, name, problem))
            contenders.append((Entry(label, "ours"), ours))

        entries, graphs = [], []
        for entry, peer in contenders:
            entry.failure = excluded.get(entry.label)
            if not entry.failure and (graph := self.enter(entry, peer, problem)):
                entries.append(entry)
                graphs.append(graph)
        times = timing.race(
            graphs,
            self.options.rounds,
            announce=lambda index: self.announce(entries[index].label, KERNEL_SECONDS),
        )
        self.announce(None, PEER_SECONDS)
        for entry, seconds in zip(entries, times, strict=True):
            entry.microseconds, entry.rate = seconds * 1e6, problem.work / seconds
        everyone = [entry for entry, _ in contenders]
        return Result(case.suite, case.name, self.card, problem.unit, everyone)
