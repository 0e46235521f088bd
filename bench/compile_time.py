"""Times the compiler from MLIR to a cubin: beside Triton, and as programs grow.

It needs ptxas, but no GPU.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import sources

ROWS, COLUMNS, DEPTH = 128, 256, 64
GROWTH = 10


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def compile_once(compiler: Path, program: Path, suffix: str) -> Cost:
    """Counts the whole process, from its start, and the ptxas that it runs."""
    words = [str(compiler), str(program), "-o", str(program.with_suffix(suffix))]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(compiler, words, os.environ), 0)
    if status:
        raise ValueError(f"{compiler} failed")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)


def measure(compiler: Path, text: str, rounds: int, suffix: str = ".cubin") -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program.mlir")
        program.write_text(text, encoding="utf-8")
        costs = [compile_once(compiler, program, suffix) for _ in range(rounds)]
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )


def gemms(count: int) -> str:
    """Functions with one kernel each. Their depths differ, so no two are alike."""
    tiling = f"tile.sizes = [{ROWS}, {COLUMNS}, {DEPTH}]"
    return "".join(
        sources.linalg_matmul(
            4096, 4096, 4096 + DEPTH * index, True, "bf16", tiling
        ).text.replace("@matmul", f"@matmul{index}")
        for index in range(count)
    )


def one_kernel(parameters: str, ops: list[str]) -> str:
    body = "\n".join(ops)
    return f"func.func @f({parameters}) {{\ntile.launch {{\n{body}\n}}\nreturn\n}}"


def pairs(count: int) -> str:
    """One kernel of loads and stores of one memref, which may all need ordering."""
    memref, tile = "memref<?x128xf32>", "tensor<4x128xf32>"
    ops = [
        f"%x{i} = tile.load %X[{4 * i}, 0] : {memref} to {tile}\n"
        f"tile.store %x{i}, %X[{4 * (i + count)}, 0] : {tile} to {memref}"
        for i in range(count)
    ]
    return one_kernel(f"%X: {memref}", ops)


def unrolled(count: int) -> str:
    """One kernel of gemms in a row, each with its two copies."""
    memref, shared = "memref<?x?xf16>", "!tile.shared<128x64xf16>"
    tile, result = "tensor<128x128xf32>", "memref<128x128xf32>"
    ops = [f"%{name} = tile.alloc : {shared}" for name in "ab"]
    ops.append(f"%c0 = arith.constant dense<0.0> : {tile}")
    for i in range(count):
        ops += [
            f"tile.copy %A[0, {64 * i}], %a : {memref} to {shared}",
            f"tile.copy %B[0, {64 * i}], %b : {memref} to {shared}",
            f"%c{i + 1} = tile.gemm %a, %b, %c{i} {{transpose_b}}"
            f" : {shared}, {shared} -> {tile}",
        ]
    ops.append(f"tile.store %c{count}, %C[0, 0] : {tile} to {result}")
    return one_kernel(f"%A: {memref}, %B: {memref}, %C: {result}", ops)


def llama_stack(count: int) -> str:
    """Blocks in a row, each with weights of its own."""
    text = sources.read("bench/models/torch_llama.mlir").text
    types = re.findall(r"%arg\d+: (tensor<.*?>)", text)
    x, weights, tables = types[0], types[1:10], types[10:]
    parameters = [f"%x0: {x}", f"%cos: {tables[0]}", f"%sin: {tables[1]}"]
    calls = []
    for block in range(count):
        names = [f"%w{block}_{place}" for place in range(len(weights))]
        parameters += map("{}: {}".format, names, weights)
        calls.append(
            f"%x{block + 1} = call @main(%x{block}, {', '.join(names)}, %cos, %sin)"
            f" : ({', '.join(types)}) -> {x}\n"
        )
    stack = f"func.func @stack({', '.join(parameters)}) -> {x} {{\n{''.join(calls)}"
    return text.replace(
        "func.func @main", f"{stack}return %x{count} : {x}\n}}\nfunc.func private @main"
    )


def report_growth(
    compiler: Path, write: Callable[[int], str], few: int, rounds: int
) -> None:
    """Gives the cost to PTX and to a cubin, at a size and at `GROWTH` times it."""
    for suffix in (".ptx", ".cubin"):
        small, large = (
            measure(compiler, write(count), rounds, suffix)
            for count in (few, few * GROWTH)
        )
        print(
            f"{write.__name__:9}{suffix:7}{few:5}"
            f"{small.seconds:8.2f}{large.seconds:8.2f}"
            f"{large.seconds / small.seconds:6.1f}"
            f"{small.megabytes:7.0f}{large.megabytes:7.0f}"
            f"{large.megabytes / small.megabytes:6.1f}",
            flush=True,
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
    compiler = arguments.tools / "tile-compile"
    one = measure(compiler, gemms(1), arguments.rounds)
    print(f"One kernel takes {one.seconds:.2f} s and {one.megabytes:.0f} MiB")
    for count in (1, 32):
        cost = measure(compiler, llama_stack(count), arguments.rounds, ".so")
        print(f"A library of {count} Llama blocks takes {cost.seconds:.1f} s")
    print(f"Seconds, then MiB: at each size, at {GROWTH} times it, and their ratio")
    for write, few in ((gemms, arguments.kernels), (pairs, 100), (unrolled, 20)):
        report_growth(compiler, write, few, arguments.rounds)
    if arguments.triton:
        ours, theirs = race_triton(compiler, arguments.races)
        print(f"In turns, one kernel takes {ours:.3f} s, and Triton {theirs:.3f} s")


if __name__ == "__main__":
    try:
        main()
    except (ImportError, OSError, ValueError) as error:
        sys.exit(f"error: {error}")
