"""Measures the time and memory of `tile-run --device sim`. It needs no GPU."""

import argparse
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from bench.sources import ROOT


@dataclass(frozen=True)
class Case:
    name: str
    kernel: str
    arguments: list[str]


def gemm(m: int, n: int, k: int) -> Case:
    return Case(f"GEMM {m}x{n}x{k}", "matmul", [f"{m}x{k}", f"{n}x{k}", f"{m}x{n}"])


def attention(heads: int, length: int) -> Case:
    shape = f"{heads}x{length}x128"
    return Case(f"attention {shape}", "attention", [shape] * 4 + ["0.1275"])


BASE = gemm(1024, 1024, 1024)
TENFOLD = [gemm(10240, 1024, 1024), gemm(1024, 1024, 10240)]
OTHERS = [gemm(128, 256, 64), attention(4, 1024)]


def measure(tile_run: Path, case: Case) -> tuple[float, float]:
    """The CPU seconds and peak megabytes of one run, compiling included."""
    command = [str(tile_run), str(ROOT / "test" / "Kernels" / f"{case.kernel}.mlir")]
    command += ["--device=sim", "--jobs=1"]
    command += [f"--arg={value}" for value in case.arguments]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{case.name} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench.simulator", description=__doc__
    )
    parser.add_argument("--tools", type=Path, default=ROOT / "build" / "bin")
    parser.add_argument("--rounds", type=int, default=3, help="the best one counts")
    options = parser.parse_args()

    print("| Case | CPU seconds | Peak MB | Time over the first case |")
    print("|---|---|---|---|")
    base = None
    for case in [BASE, *TENFOLD, *OTHERS]:
        seconds, megabytes = min(
            measure(options.tools / "tile-run", case) for _ in range(options.rounds)
        )
        base = base or seconds
        ratio = seconds / base
        print(f"| {case.name} | {seconds:.2f} | {megabytes:.0f} | {ratio:.1f} |")


if __name__ == "__main__":
    main()
