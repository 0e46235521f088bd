"""The table and the JSON. Both are complete after every case."""

import json
import statistics
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal


@dataclass
class Entry:
    label: str
    role: Literal["baseline", "peer", "ours"]
    microseconds: float | None = None
    rate: float | None = None
    # The fastest baseline's time over this one's. A wrong result gets none.
    ratio: float | None = None
    # The root-mean-square error, relative to the f32 result.
    error: float | None = None
    failure: str | None = None


@dataclass
class Result:
    suite: str
    case: str
    card: str = ""
    unit: str = ""
    entries: list[Entry] = field(default_factory=list)
    failure: str | None = None


def first_line(text: str) -> str:
    return text.strip().partition("\n")[0][:200]


class Report:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.json, self.table = folder / "results.json", folder / "results.txt"
        self.table.write_text("", encoding="utf-8")
        self.results: list[Result] = []

    def write(self, line: str) -> None:
        print(line, flush=True)
        with self.table.open("a", encoding="utf-8") as file:
            print(line, file=file)

    def add(self, result: Result) -> None:
        if result.card and not any(earlier.card for earlier in self.results):
            self.write(f"{result.card}; a ratio is the baseline's time over its own")
        self.results.append(result)
        times = {
            entry.label: entry.microseconds
            for entry in result.entries
            if entry.microseconds and not entry.failure
        }
        baseline = min(
            (e for e in result.entries if e.role == "baseline" and e.label in times),
            key=lambda entry: times[entry.label],
            default=None,
        )
        line = f"{result.suite:9} {result.case:24}"
        if baseline:
            line += f" {baseline.label} {times[baseline.label]:7.1f} us"
            line += f" {baseline.rate:4.0f} {result.unit}"
        for entry in result.entries:
            if baseline and entry.label in times:
                entry.ratio = times[baseline.label] / times[entry.label]
            if entry.ratio and entry is not baseline:
                line += f" | {entry.label} {entry.ratio:.3f}"
            elif entry.microseconds and entry is not baseline:
                line += f" | {entry.label} ({entry.microseconds:.1f} us)"
        self.write(line)
        if result.failure:
            self.write(f"    {first_line(result.failure)}")
        for entry in result.entries:
            if entry.failure:
                self.write(f"    {entry.label}: {first_line(entry.failure)}")
        records = [asdict(each) for each in self.results]
        self.json.write_text(json.dumps(records, indent=1), encoding="utf-8")

    def summarize(self) -> None:
        ratios: dict[tuple[str, str], list[float]] = defaultdict(list)
        for result in self.results:
            for entry in result.entries:
                if entry.ratio and entry.role != "baseline":
                    ratios[result.suite, entry.label].append(entry.ratio)
            ours = [e.ratio for e in result.entries if e.ratio and e.role == "ours"]
            if ours:
                ratios[result.suite, "(best of ours)"].append(max(ours))
        for (suite, label), values in sorted(ratios.items()):
            if len(values) > 1:
                mean = statistics.geometric_mean(values)
                self.write(
                    f"{suite:9} {label:24} geometric mean {mean:.3f}, "
                    f"least {min(values):.3f}, over {len(values)} cases"
                )

    def all_passed(self) -> bool:
        return not any(
            result.failure or any(entry.failure for entry in result.entries)
            for result in self.results
        )
