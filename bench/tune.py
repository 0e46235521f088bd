"""Tunes the linalg kernels of the GEMM suites, for `bench prepare --tuned`.

`prepare` runs where the compiler is, and `time` where the GPU is.
"""

import argparse
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import cases
from bench.sources import Source

SUITES = ["gemm", "fp8"]
TIMER = "tile-time"


def get_name(case: cases.SourceCase) -> str:
    return f"{case.suite}-{case.name}"


def add_tuned(chosen: list[cases.SourceCase], folder: Path) -> None:
    """Gives a kernel labelled `tuned` to each case that has a winner."""
    winners = {path.stem: path for path in folder.glob("*.mlir")}
    if not winners:
        raise ValueError(f"{folder} holds no tuned program")
    for case in chosen:
        if path := winners.get(get_name(case)):
            case.kernels["tuned"] = Source(path.read_text("utf-8"))


def prepare(arguments: argparse.Namespace) -> bool:
    arguments.folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(arguments.tools / TIMER, arguments.folder)

    def build(case: cases.SourceCase) -> bool:
        source, target = case.kernels["linalg"], arguments.folder / get_name(case)
        assert isinstance(source, Source)
        shutil.rmtree(target, ignore_errors=True)
        options = [f"--budget={arguments.budget}", f"--prepare={target}"]
        done = subprocess.run(
            [arguments.tools / "tile-tune", "-", *options],
            input=source.text,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        summary = done.stderr.strip().rpartition("\n")[2]
        print(f"{target.name}: {summary}", flush=True)
        return done.returncode == 0

    suites = [arguments.suite] if arguments.suite else SUITES
    selection = cases.Selection(suites, arguments.case, re.compile("^linalg$"))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        return all(list(pool.map(build, selection.of_cases(cases.all_cases([])))))


def time(arguments: argparse.Namespace) -> bool:
    folders = [
        folder
        for folder in sorted(arguments.folder.glob(f"{arguments.suite or '*'}-*/"))
        if arguments.case.search(folder.name.partition("-")[2])
    ]
    if not folders:
        raise ValueError(f"{arguments.folder} holds no such case")
    arguments.output.mkdir(parents=True, exist_ok=True)
    succeeded = True
    for folder in folders:
        winner = arguments.output / f"{folder.name}.mlir"
        done = subprocess.run(
            [arguments.folder.resolve() / TIMER, folder, "-o", winner],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            check=False,
        )
        winner.with_suffix(".txt").write_text(done.stdout, encoding="utf-8")
        lines = done.stdout.splitlines()
        for line in [line for line in lines[:-1] if "dropped" in line] + lines[-1:]:
            print(f"{folder.name}: {line}", flush=True)
        succeeded &= done.returncode == 0
    return succeeded


def main() -> bool:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("suite", nargs="?", choices=SUITES, help="by default, both")
    common.add_argument(
        "--case", type=re.compile, default="", help="a pattern for names of cases"
    )
    common.add_argument("--folder", type=Path, default=cases.ROOT / "build-tune")

    parser = argparse.ArgumentParser(prog="python3 -m bench.tune", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    first = commands.add_parser("prepare", parents=[common], help="compile candidates")
    first.add_argument("--tools", type=Path, default=cases.ROOT / "build" / "bin")
    first.add_argument("--budget", type=int, default=16, help="candidates to a case")
    first.add_argument("--jobs", type=int, default=2, help="cases to compile at once")
    second = commands.add_parser("time", parents=[common], help="find the winners")
    second.add_argument("--output", type=Path, required=True, metavar="DIR")
    arguments = parser.parse_args()
    return prepare(arguments) if arguments.command == "prepare" else time(arguments)


if __name__ == "__main__":
    try:
        sys.exit(0 if main() else 1)
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
