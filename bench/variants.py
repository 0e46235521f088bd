"""A variant is a kernel's label, then settings. `|` separates alternatives, and
each combination becomes one more kernel of every case that has that label:

  --variant 'tile m=128 n=128|256 stages=4 cluster=[2,1]|[1,1]'
  --variant 'linalg sizes=[128,128,64] splits=1|2|4'
  --variant 'example file=mine.mlir|libmine.so'

m, n and k are tile sizes; linalg input takes sizes and splits instead. `file`
gives another program with the same signature. `stages` goes on the pipelines,
and any other setting is an attribute of the first launch.
"""

import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from bench.cases import SourceCase
from bench.sources import Source


def combinations(settings: list[str]) -> Iterator[dict[str, str]]:
    choices = {}
    for setting in settings:
        name, equals, values = setting.partition("=")
        if not equals:
            raise ValueError(f"a setting is NAME=VALUE, not '{setting}'")
        choices[name] = values.split("|")
    for chosen in itertools.product(*choices.values()):
        yield dict(zip(choices, chosen, strict=True))


def make_variant(base: Source | Path, settings: dict[str, str]) -> Source | Path:
    settings = dict(settings)
    if "file" in settings:
        path = Path(settings.pop("file"))
        base = path if path.suffix == ".so" else Source(path.read_text("utf-8"))
    if isinstance(base, Source):
        return base.changed(settings)
    if settings:
        raise ValueError(f"{base} is compiled already, and takes no settings")
    return base


def add_variants(cases: list[SourceCase], variants: list[str]) -> list[SourceCase]:
    result = [replace(case, kernels=dict(case.kernels)) for case in cases]
    for variant in variants:
        label, *settings = variant.split()
        having = [case for case in result if label in case.kernels]
        if not having:
            raise ValueError(f"no kernel has the label '{label}'")
        for case, chosen in itertools.product(having, combinations(settings)):
            suffix = ",".join(f"{name}={value}" for name, value in chosen.items())
            case.kernels[f"{label}:{suffix}"] = make_variant(
                case.kernels[label], chosen
            )
    return result


def apply_schedule(text: str, schedule: Mapping[str, str]) -> str:
    """Writes `stages` and launch attributes into a tile program."""
    attributes = dict(schedule)
    if stages := attributes.pop("stages", None):
        text = re.sub(
            r"(tile\.pipeline [^{]*? step [%\w#]+)(\s+stages\(\d+\))?",
            rf"\1 stages({stages})",
            text,
        )
    if not attributes:
        return text
    launch = re.search(r"(tile\.launch[^{]*?)(?:attributes \{([^}]*)\})?\s*\{", text)
    if not launch:
        raise ValueError("the program has no launch to put attributes on")
    written = re.findall(r"(\w+) = (\[[^]]*\]|[^,]+)", launch[2] or "")
    merged = dict(written) | attributes
    listed = ", ".join(f"{name} = {value}" for name, value in merged.items())
    header = f"{launch[1]} attributes {{{listed}}} {{"
    return text[: launch.start()] + header + text[launch.end() :]
