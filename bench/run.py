"""Runs the cases in a child process, so that a fault or a hang loses only itself.

Either one ruins a CUDA context. The child says who is about to run; if it then
dies or falls silent, a new child repeats the case without that contender.
"""

import gc
import multiprocessing
import os
import time
import traceback
from collections import Counter, defaultdict
from multiprocessing.connection import Connection
from pathlib import Path

import torch

from bench.cases import Case
from bench.measure import PEER_SECONDS, Bench, Options
from bench.report import Report, Result

__all__ = ["Options", "run"]

# After this many faults in a suite, a contender is left out of the rest.
MAX_FAULTS = 2
# Graphs' private memory is not reused, so it is given back past this size.
MAX_CACHED_BYTES = 40 << 30


class Faults:
    def __init__(self) -> None:
        self.reasons: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        self.counts: Counter[tuple[str, str]] = Counter()

    def add(self, case: Case[str], label: str, reason: str) -> None:
        self.reasons[case.suite, case.name][label] = reason
        self.counts[case.suite, label] += 1

    def excluded(self, case: Case[str]) -> dict[str, str]:
        repeated = {
            label: "left out after earlier faults"
            for (suite, label), count in self.counts.items()
            if suite == case.suite and count >= MAX_FAULTS
        }
        return repeated | self.reasons[case.suite, case.name]


def work(
    cases: list[Case[str]], options: Options, faults: Faults, pipe: Connection
) -> None:
    """Sends announcements and results, or last of all the text of an error."""
    try:
        bench = Bench(options, lambda label, seconds: pipe.send((label, seconds)))
        # The collector must not free a graph while another is being captured.
        gc.disable()
        gc.freeze()
        for case in cases:
            pipe.send(bench.measure(case, faults.excluded(case)))
            gc.collect()
            if torch.cuda.memory_reserved() > MAX_CACHED_BYTES:
                torch.cuda.empty_cache()
    except Exception as error:  # noqa: BLE001 (the parent reports it)
        place = traceback.extract_tb(error.__traceback__)
        ours = [
            frame
            for frame in place
            if Path(__file__).parent in Path(frame.filename).parents
        ]
        where = f"{Path(ours[-1].filename).name}:{ours[-1].lineno}"
        pipe.send(f"{type(error).__name__} at {where}: {error}")
    finally:
        os._exit(0)  # Tearing down a broken context can hang.


def supervise(
    cases: list[Case[str]], options: Options, faults: Faults, report: Report, end: float
) -> None:
    """Runs one child, and removes from `cases` those that it settles."""
    # A fork inherits the import of PyTorch. This process never starts CUDA.
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=work, args=(cases, options, faults, theirs))
    child.start()
    theirs.close()
    label, patience = None, PEER_SECONDS
    try:
        while cases:
            try:
                heard = ours.poll(patience)
                message = ours.recv() if heard else f"hung for {patience:.0f} s"
            except EOFError:
                message = "the process died"
            if isinstance(message, tuple):
                label, patience = message
            elif isinstance(message, Result):
                report.add(message)
                cases.pop(0)
                if time.monotonic() > end:
                    return
            elif label:
                faults.add(cases[0], label, message)
                return
            else:
                case = cases.pop(0)
                report.add(Result(case.suite, case.name, failure=message))
                return
    finally:
        child.kill()
        child.join(PEER_SECONDS)


def run(cases: list[Case[str]], options: Options, output: Path) -> bool:
    start = time.monotonic()
    end = start + (options.limit or float("inf"))
    report, faults = Report(output), Faults()
    while cases and time.monotonic() < end:
        supervise(cases, options, faults, report, end)
    report.summarize()
    left = f", with {len(cases)} cases not run" if cases else ""
    report.write(f"{time.monotonic() - start:.0f} s{left}; the results are in {output}")
    return not cases and report.all_passed()
