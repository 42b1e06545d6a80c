#!/usr/bin/env python3
"""Draws the paper suite of a bench report: one line of dots for each method, a dot for each size.

fractoscope-cli bench --suite paper --json IMAGE | app/bench/plot.py > docs/images/benchmarks.svg
"""

import json
import sys
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

Row = dict[str, Any]

COLOURS = ("#9ecae1", "#4292c6", "#08306b")


def label(row: Row) -> str:
    return f"{row['backend']}: {row['method']}"


def draw(report: dict[str, Any]) -> Figure:
    rows: list[Row] = [row for row in report["rows"] if row["suite"] == "paper"]
    sides = sorted({row["width"] for row in rows})
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()

    for side, colour in zip(sides, COLOURS):
        sized = [row for row in rows if row["width"] == side]
        times = [row["milliseconds"] for row in sized]
        axes.plot(times, [label(row) for row in sized], "o", color=colour, label=f"{side}x{side}")
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.set_xlabel("milliseconds")
    axes.set_title(f"Full search at 4x4: {report['device'] or 'no GPU'}, {report['cores']} cores")
    axes.invert_yaxis()
    axes.grid(color="#e5e5e5")
    axes.legend(loc="lower right")
    return figure


def main() -> None:
    # Text stays text, and the same report gives the same file.
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fractoscope"})
    draw(json.load(sys.stdin)).savefig(sys.stdout, format="svg", metadata={"Date": None})


if __name__ == "__main__":
    main()
