"""The command line: `prepare` where the compiler is, then `run` where the GPU is."""

import argparse
import re
import sys
from pathlib import Path

from bench import cases, prepare, tune, variants


def parse_shape(text: str) -> cases.Shape:
    m, n, k = map(int, text.split("x"))
    return m, n, k


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument(
        "suites", nargs="*", help=f"of {', '.join(cases.SUITES)}; by default, all"
    )
    common.add_argument(
        "--case", type=re.compile, default="", help="a pattern for names of cases"
    )
    common.add_argument(
        "--kernel", type=re.compile, default="", help="a pattern for kernels' labels"
    )
    common.add_argument(
        "--kernels-dir", type=Path, default=cases.ROOT / "build-bench", metavar="DIR"
    )

    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    first = commands.add_parser(
        "prepare",
        parents=[common],
        help="compile the kernels",
        epilog=variants.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    first.add_argument("--tools", type=Path, default=cases.ROOT / "build" / "bin")
    first.add_argument("--variant", action="append", default=[])
    first.add_argument("--tuned", type=Path, metavar="DIR", help="bench.tune's winners")
    first.add_argument(
        "--shape",
        type=parse_shape,
        action="append",
        default=[],
        metavar="MxNxK",
        help="replaces the shapes of gemm and fp8, and the N and K of serving",
    )
    first.add_argument(
        "--random", type=int, default=0, metavar="SEED", help="for the suite random"
    )
    first.add_argument(
        "--append", action="store_true", help="add to what is already prepared"
    )

    second = commands.add_parser("run", parents=[common], help="check and time them")
    second.add_argument("--output", type=Path, help="a folder for the table and JSON")
    second.add_argument("--triton", action="store_true", help="time Triton too")
    second.add_argument("--rounds", type=int, default=9)
    second.add_argument(
        "--limit", type=float, metavar="SECONDS", help="start no case after this time"
    )

    arguments = parser.parse_args()
    for suite in arguments.suites:
        if suite not in cases.SUITES:
            parser.error(f"there is no suite '{suite}'")
    return arguments


def main() -> bool:
    arguments = parse_arguments()
    selection = cases.Selection(arguments.suites, arguments.case, arguments.kernel)
    folder = arguments.kernels_dir.resolve()
    if arguments.command == "prepare":
        every = cases.all_cases(arguments.shape, arguments.random)
        chosen = variants.add_variants(every, arguments.variant)
        if arguments.tuned:
            tune.add_tuned(chosen, arguments.tuned)
        return prepare.prepare(
            selection.of_cases(chosen), arguments.tools, folder, arguments.append
        )

    # Only this step needs PyTorch.
    from bench import run

    options = run.Options(folder, arguments.triton, arguments.rounds, arguments.limit)
    return run.run(
        selection.of_cases(prepare.read_manifest(folder)),
        options,
        arguments.output or folder,
    )


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
