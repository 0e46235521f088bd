"""Times many tilings on many shapes, for the cost model to be fitted to.

`prepare` runs where the compiler is, and `time` where the GPU is.
"""

import argparse
import itertools
import json
import math
import os
import random
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from bench import cases, prepare, sources

MANIFEST = "tilings.json"
TILINGS_PER_LIBRARY = 50
# Larger products only repeat their waves, and would heat the card.
MAX_PRODUCT = 1 << 37
MAX_WEIGHTS = 150_000_000
TILINGS_PER_SHAPE = 40
CLUSTERS = [(2, 1), (1, 2), (2, 2), (4, 1), (1, 4), (4, 2), (2, 4)]


class Tiling(NamedTuple):
    element: str
    is_nk: int
    rows: int
    columns: int
    depth: int
    splits: int = 1
    cluster_rows: int = 1
    cluster_columns: int = 1

    @property
    def entry(self) -> str:
        return "_".join(map(str, self))

    @property
    def text(self) -> str:
        hints = (
            f"tile.sizes = [{self.rows}, {self.columns}, {self.depth}], "
            f"tile.splits = {self.splits}, "
            f"tile.cluster = [{self.cluster_rows}, {self.cluster_columns}]"
        )
        source = sources.linalg_matmul(
            "?", "?", "?", bool(self.is_nk), self.element, hints
        )
        return source.text.replace("@matmul", f"@{self.entry}")

    def count_blocks(self, m: int, n: int) -> int:
        down = math.ceil(m / self.rows / self.cluster_rows) * self.cluster_rows
        across = math.ceil(n / self.columns / self.cluster_columns)
        return down * across * self.cluster_columns * self.splits

    def guess(self, m: int, n: int, k: int, sms: int) -> float:
        """Nanoseconds, by a rule that is only good enough to skip the hopeless."""
        down, across = self.cluster_rows, self.cluster_columns
        area = self.rows * self.columns
        fetched = self.rows / across + self.columns / down
        edges = (
            fetched * 2 if k % 16 else (self.rows + self.columns) * 0.8
        ) + -m % self.rows
        step = max(area / (3600 if self.element == "bf16" else 200), edges / 70, 1.2)
        blocks = self.count_blocks(m, n)
        waves = math.ceil(blocks / (sms if down * across <= 2 else sms * 10 // 11))
        loop = max(waves * k / self.splits * step, (m + n) * k / 2400)
        return 2500 + loop + (1000 + area / 12 if self.splits > 1 else 0)


def list_tilings() -> Iterator[Tiling]:
    """A sample of those that the compiler chooses among, the same in every run."""
    generator = random.Random(0)
    widths = [*range(8, 64, 8), 72, 104, 168, 200, *range(64, 257, 16)]
    for height, width in itertools.product((64, 128, 192, 256), widths):
        # An accumulator must leave some registers, and its stages some memory.
        if width > {64: 256, 128: 256, 192: 208, 256: 128}[height]:
            continue
        for m, n in {
            (height, width),
            (width, height) if width % 64 else (height, width),
        }:
            plain = Tiling("bf16", 1, m, n, 64)
            kinds = [
                plain,
                *(
                    plain._replace(cluster_rows=down, cluster_columns=across)
                    for down, across in CLUSTERS
                    if generator.random() < (0.8 if down * across == 2 else 0.5)
                    and min(n // down, m // across) >= 8
                ),
                *(
                    plain._replace(splits=splits)
                    for splits in (2, 3, 4, 6, 8, 12, 16)
                    if generator.random() < (0.9 if splits == 2 else 1 / splits)
                ),
            ]
            yield from kinds
            yield from (kind._replace(depth=128) for kind in kinds if m + n <= 128)
            yield from (k._replace(is_nk=0) for k in kinds if generator.random() < 0.2)
    for m, n, splits in itertools.product(
        (16, 32, 64, 96, 128), (32, 64, 96, 128), (1, 2, 4)
    ):
        if splits == 1 or generator.random() < 0.6:
            yield Tiling("f32", 1, m, n, 16, splits)


class Shape(NamedTuple):
    m: int
    n: int
    k: int
    # Whether B comes from memory in each call, as a model's weights do.
    is_cold: int
    element: str
    is_nk: int


def draw_shape(generator: random.Random) -> Shape:
    """A model's layer with any number of tokens, or sizes with no pattern."""
    element = "f32" if generator.random() < 0.06 else "bf16"
    is_nk = element == "f32" or generator.random() < 0.88
    is_layer = generator.random() < 0.45
    while True:
        m, n, k = (cases.draw_size(generator, low, 16384) for low in (48, 192, 192))
        if is_layer:
            m = cases.draw_size(generator, 32, 32768) // 8
            n, k = (
                -(-cases.draw_size(generator, 768, 32768) // 128) * 128 for _ in "nk"
            )
        work = m * n * k * (12 if element == "f32" else 1)
        if work <= MAX_PRODUCT and n * k <= MAX_WEIGHTS:
            return Shape(m, n, k, int(is_layer), element, int(is_nk))


def choose_tilings(
    generator: random.Random, tilings: list[Tiling], shape: Shape, sms: int
) -> list[Tiling]:
    """The likely winners, by a guess that chance blurs."""
    m, n, k, _, element, is_nk = shape
    fitting = [
        tiling
        for tiling in tilings
        if (tiling.element, tiling.is_nk) == (element, is_nk)
        and (tiling.splits == 1 or tiling.count_blocks(m, n) <= 2 * sms)
        and math.ceil(m / tiling.rows) >= tiling.cluster_rows
        and tiling.rows <= max(2 * m, 64)
    ]
    fitting.sort(key=lambda t: t.guess(m, n, k, sms) * generator.uniform(1, 1.15))
    return fitting[:TILINGS_PER_SHAPE]


def build(arguments: argparse.Namespace) -> None:
    arguments.folder.mkdir(parents=True, exist_ok=True)
    tilings = sorted(list_tilings())
    libraries = {
        f"libtilings{first}.so": tilings[first : first + TILINGS_PER_LIBRARY]
        for first in range(0, len(tilings), TILINGS_PER_LIBRARY)
    }

    def compile_library(name: str) -> None:
        command = [arguments.tools / "tile-compile", "-", "--assume-aligned"]
        text = "".join(tiling.text for tiling in libraries[name])
        prepare.run_tool([*command, "-o", arguments.folder / name], text)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(compile_library, libraries))
    (arguments.folder / MANIFEST).write_text(json.dumps(libraries), encoding="utf-8")
    print(f"{len(tilings)} tilings in {arguments.folder}")


def measure(arguments: argparse.Namespace) -> None:
    # Only this step needs PyTorch.
    from bench.sweep_timer import Timer

    listed = json.loads((arguments.folder / MANIFEST).read_text("utf-8"))
    files = {
        Tiling(*fields): arguments.folder / name
        for name, tilings in listed.items()
        for fields in tilings
    }
    timer, generator = Timer(MAX_WEIGHTS), random.Random(arguments.seed)
    with arguments.output.open("w", encoding="utf-8") as file:
        print(f"# {timer.card}\ndevice {timer.sms} {timer.memory_rate}", file=file)
        for _ in range(arguments.shapes):
            shape = draw_shape(generator)
            print("shape", *shape, file=file)
            chosen = choose_tilings(generator, list(files), shape, timer.sms)
            kernels = [(files[tiling], tiling.entry) for tiling in chosen]
            for tiling, seconds in zip(
                chosen, timer.time(kernels, *shape), strict=True
            ):
                print(*tiling[2:], round(seconds * 1e9), file=file, flush=True)


def main() -> None:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("--folder", type=Path, default=cases.ROOT / "build-sweep")
    parser = argparse.ArgumentParser(prog="python3 -m bench.sweep", description=__doc__)
    commands = parser.add_subparsers(required=True)
    first = commands.add_parser("prepare", parents=[common], help="compile the tilings")
    first.add_argument("--tools", type=Path, default=cases.ROOT / "build" / "bin")
    first.set_defaults(step=build)
    second = commands.add_parser("time", parents=[common], help="write their times")
    second.add_argument("--output", type=Path, required=True, metavar="FILE")
    second.add_argument("--shapes", type=int, default=400)
    second.add_argument("--seed", type=int, default=1)
    second.set_defaults(step=measure)
    arguments = parser.parse_args()
    arguments.step(arguments)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
