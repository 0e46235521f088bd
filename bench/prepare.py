"""Compiles the kernels of some cases into a folder that a GPU host can run."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from bench.cases import Case, SourceCase
from bench.sources import Source

MANIFEST = "manifest.json"
PEERS = "libpeers.so"


def read_manifest(folder: Path) -> list[Case[str]]:
    return [Case(**case) for case in json.loads((folder / MANIFEST).read_text("utf-8"))]


def run_tool(command: list[str | Path], text: str = "") -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise ValueError(done.stderr.strip()[:600] or f"{command[0]} failed")
    return done.stdout


def build_peers(folder: Path) -> None:
    source, library = Path(__file__).with_name("Peers.cu"), folder / PEERS
    if library.exists() and library.stat().st_mtime > source.stat().st_mtime:
        return
    # PyTorch has loaded both CUDA libraries by the time that this one is opened.
    flags = "-O3 -arch=sm_90a -shared -Xcompiler -fPIC -cudart shared -lcublasLt"
    run_tool(["nvcc", source, "-o", library, *flags.split()])


def library_name(kernel: Source | Path, tools: Path) -> str:
    """The name changes whenever the kernel or the compiler does."""
    if isinstance(kernel, Path):
        content = kernel.read_bytes()
    else:
        built = (tools / "tile-compile").stat().st_mtime_ns
        content = repr((kernel, built)).encode()
    return f"lib{hashlib.sha256(content).hexdigest()[:12]}.so"


def build_kernel(kernel: Source | Path, tools: Path, library: Path) -> None:
    if isinstance(kernel, Path):
        shutil.copyfile(kernel, library)
        return
    naming = ["--entry-name=main"] if kernel.entry == "main" else []
    run_tool(
        [tools / "tile-compile", "-", *kernel.flags, *naming, "-o", library],
        kernel.text,
    )


def prepare(cases: list[SourceCase], tools: Path, folder: Path, append: bool) -> bool:
    """A kernel that does not compile is reported and left out."""
    folder.mkdir(parents=True, exist_ok=True)
    build_peers(folder)
    jobs = {
        library_name(kernel, tools): (f"{case.suite} {case.name} {label}", kernel)
        for case in cases
        for label, kernel in case.kernels.items()
    }

    def build(name: str) -> bool:
        title, kernel = jobs[name]
        try:
            if not (folder / name).exists():
                build_kernel(kernel, tools, folder / name)
        except ValueError as error:
            print(f"{title}: {error}", file=sys.stderr, flush=True)
            return False
        return True

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        built = dict(zip(jobs, pool.map(build, jobs), strict=True))

    earlier = read_manifest(folder) if append and (folder / MANIFEST).exists() else []
    manifest = {(case.suite, case.name): case for case in earlier}
    for case in cases:
        empty = Case[str](case.suite, case.name, case.problem, case.parameters, {})
        entry = manifest.setdefault((case.suite, case.name), empty)
        for label, kernel in case.kernels.items():
            if built[name := library_name(kernel, tools)]:
                function = kernel.entry if isinstance(kernel, Source) else "main"
                entry.kernels[label] = f"{name}:{function}"
    entries = [asdict(case) for case in manifest.values()]
    (folder / MANIFEST).write_text(json.dumps(entries, indent=1), encoding="utf-8")

    used = {
        name.partition(":")[0]
        for case in manifest.values()
        for name in case.kernels.values()
    }
    for path in folder.glob("lib" + "[0-9a-f]" * 12 + ".*"):
        if path.with_suffix(".so").name not in used | set(jobs):
            path.unlink()
    megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    print(f"{len(manifest)} cases, {len(used)} kernels, {megabytes:.1f} MB in {folder}")
    return all(built.values())
