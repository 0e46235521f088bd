"""A variant is a kernel's label, then settings. `|` separates alternatives, and
each combination becomes one more kernel of every case that has that label:

  --variant 'tile columns=128|256 tile.stages=4 tile.cluster=[2,1]|[1,1]'
  --variant 'example file=mine.mlir|libmine.so'

`file` gives another program with the same signature. Linalg input takes `sizes` and
`splits`. Any other setting goes to `-D`, where m, n and k stand for the tile sizes.
"""

import itertools
from collections.abc import Iterator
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


SCHEDULE = (
    "stages threads warp_specialize persistent cluster group overlap take_turns teams"
    " dependent_launch"
).split()
SIZES = {"m": ("rows", "queries"), "n": ("columns", "keys"), "k": ("depth",)}


def spell_out(source: Source, name: str) -> str:
    """What `-D` calls a setting. A parameter of the same name comes first."""
    for parameter in (name, *SIZES.get(name, ())):
        if f"tile.param @{parameter} " in source.text:
            return parameter
    return f"tile.{name}" if name in SCHEDULE else name


def with_hints(source: Source, hints: list[str]) -> Source:
    """Puts attributes on the main linalg op, which no parameter can give."""
    head, opening, tail = source.text.partition(source.hints_after)
    listed = ", ".join(hints) + ("" if tail.startswith("}") else ", ")
    return replace(source, text=head + opening + listed + tail)


def make_variant(base: Source | Path, settings: dict[str, str]) -> Source | Path:
    settings = dict(settings)
    if "file" in settings:
        path = Path(settings.pop("file"))
        if path.suffix == ".so":
            base = path
        else:
            text = path.read_text("utf-8")
            base = (
                replace(base, text=text) if isinstance(base, Source) else Source(text)
            )
    if isinstance(base, Source):
        hinted = [name for name in ("sizes", "splits") if name in settings]
        if hinted and base.hints_after:
            base = with_hints(
                base, [f"tile.{name} = {settings.pop(name)}" for name in hinted]
            )
        return base.changed(
            {spell_out(base, name): value for name, value in settings.items()}
        )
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
