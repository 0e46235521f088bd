"""Draws the ratios in a results.json as an SVG chart, with a row for each case."""

import argparse
import json
import sys
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

# The contenders that are drawn: the labels of each, its name and its colour.
SERIES = [
    (("triton",), "Triton", "#999999"),
    (("linalg", "example"), "Tile", "#0072b2"),
    (("tuned",), "Tile, tuned", "#d55e00"),
]
LOW, HIGH = 0.25, 1.3
TICKS = (0.4, 0.6, 0.8, 1.0, 1.2)
LEFT, WIDTH, TOP, ROW = 240, 800, 70, 15


def place(ratio: float) -> float:
    """A ratio that is off the scale is drawn at its edge."""
    share = (min(max(ratio, LOW), HIGH) - LOW) / (HIGH - LOW)
    return round(LEFT + share * (WIDTH - 20 - LEFT), 1)


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, colour: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="4" fill="{colour}" fill-opacity="0.8"/>'


def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
    return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}"/>'


def draw(results: list[dict[str, Any]]) -> Iterator[str]:
    bottom = TOP + ROW * len(results)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 10}"'
        ' font-family="sans-serif" font-size="11">'
    )
    yield '<rect width="100%" height="100%" fill="white"/>'
    cards = ", ".join(sorted({result["card"] for result in results} - {""}))
    yield text(LEFT, 16, f"The library's time over each contender's, on {cards}")
    for index, (_, name, colour) in enumerate(SERIES):
        yield dot(LEFT + 4 + 90 * index, 32, colour)
        yield text(LEFT + 12 + 90 * index, 36, name)
    for tick in TICKS:
        x = place(tick)
        yield text(x, TOP - 14, f"{tick:.1f}", "middle")
        yield line(x, TOP - 10, x, bottom, "black" if tick == 1 else "#dddddd")
    for row, result in enumerate(results):
        y = TOP + ROW * row
        if row == 0 or result["suite"] != results[row - 1]["suite"]:
            yield line(0, y - ROW / 2, WIDTH, y - ROW / 2, "#dddddd")
            yield text(4, y + 4, result["suite"])
        yield text(LEFT - 8, y + 4, result["case"], "end")
        for labels, _, colour in SERIES:
            for entry in result["entries"]:
                if entry["label"] in labels and entry["ratio"]:
                    yield dot(place(entry["ratio"]), y, colour)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m bench.chart", description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("suites", nargs="*", help="by default, all")
    arguments = parser.parse_args()
    results = [
        result
        for result in json.loads(arguments.results.read_text("utf-8"))
        if not arguments.suites or result["suite"] in arguments.suites
    ]
    print("\n".join(draw(results)))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
