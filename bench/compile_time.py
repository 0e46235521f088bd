"""Times the compiler from MLIR to a cubin: beside Triton, and as a module grows.

It needs ptxas, but no GPU.
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench import sources

ROWS, COLUMNS, DEPTH = 128, 256, 64
GROWTH = 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def compile_once(compiler: Path, program: Path) -> Cost:
    """Counts the whole process, from its start, and the ptxas that it runs."""
    words = [str(compiler), str(program), "-o", str(program.with_suffix(".cubin"))]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(compiler, words, os.environ), 0)
    if status:
        raise ValueError(f"{compiler} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def measure(compiler: Path, text: str, rounds: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.mlir")
        program.write_text(text, encoding="utf-8")
        costs = [compile_once(compiler, program) for _ in range(rounds)]
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )


def gemms(count: int) -> str:
    """Functions with one kernel each. Their depths differ, so no two are alike."""
    tiling = {"sizes": f"[{ROWS}, {COLUMNS}, {DEPTH}]"}
    return "".join(
        sources.linalg_matmul(4096, 4096, 4096 + DEPTH * index, True, "bf16")
        .changed(tiling)
        .sized_text()
        .replace("@matmul", f"@matmul{index}")
        for index in range(count)
    )


def race_triton(compiler: Path, rounds: int) -> tuple[float, float]:
    """Our time and Triton's, taken in turns.

    Triton compiles the same tiling, uncached, in a process that has done so before.
    """
    with tempfile.TemporaryDirectory() as cache:
        os.environ.update(TRITON_CACHE_DIR=cache, TRITON_ALWAYS_COMPILE="1")
        import triton
        from triton.backends.compiler import GPUTarget
        from triton.compiler import ASTSource

        from bench.triton_kernels import matmul_kernel

        constants = {"rows": ROWS, "columns": COLUMNS, "is_nk": True}
        signature = {
            "a": f"tensordesc<bf16[{ROWS}, {DEPTH}]>",
            "b": f"tensordesc<bf16[{COLUMNS}, {DEPTH}]>",
            "c": f"tensordesc<bf16[{ROWS}, {COLUMNS}]>",
            **dict.fromkeys("mnk", "i32"),
            **dict.fromkeys(constants, "constexpr"),
        }
        ours, theirs = [], []
        for _ in range(rounds + 1):
            ours.append(measure(compiler, gemms(1), 1).seconds)
            start = time.perf_counter()
            triton.compile(
                ASTSource(matmul_kernel, signature, constants),
                target=GPUTarget("cuda", 90, 32),
                options={"num_warps": 8, "num_stages": 3},
            )
            theirs.append(time.perf_counter() - start)
    return statistics.median(ours[1:]), statistics.median(theirs[1:])


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python3 -m bench.compile_time", description=__doc__
    )
    parser.add_argument("--tools", type=Path, default=sources.ROOT / "build" / "bin")
    parser.add_argument("--triton", action="store_true", help="time Triton too")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--races", type=int, default=9, help="rounds beside Triton")
    parser.add_argument(
        "--kernels", type=int, default=10, help="the size of the smaller module"
    )
    arguments = parser.parse_args()
    if min(arguments.rounds, arguments.races, arguments.kernels) < 1:
        parser.error("--rounds, --races and --kernels must be at least 1")

    # These come before Triton, whose memory a child would seem to have used.
    few, many = arguments.kernels, arguments.kernels * GROWTH
    costs = {}
    print(f"{'kernels':>8} {'seconds':>8} {'MiB':>6}")
    for count in sorted({1, few, many}):
        cost = measure(arguments.tools / "tile-compile", gemms(count), arguments.rounds)
        print(f"{count:8} {cost.seconds:8.3f} {cost.megabytes:6.0f}", flush=True)
        costs[count] = cost
    print(
        f"{GROWTH} times the kernels take"
        f" {costs[many].seconds / costs[few].seconds:.1f} times the time and"
        f" {costs[many].megabytes / costs[few].megabytes:.1f} times the memory"
    )
    if arguments.triton:
        ours, theirs = race_triton(arguments.tools / "tile-compile", arguments.races)
        print(f"In turns, one kernel takes {ours:.3f} s, and Triton {theirs:.3f} s")


if __name__ == "__main__":
    try:
        main()
    except (ImportError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
