#!/usr/bin/env python3
"""Draws rate against distortion for each mode, beside JPEG 2000, and prints the mean gains.

app/bench/curves.py build/app/fractoscope-cli curves.svg IMAGE.pgm...

Needs python3-matplotlib and libopenjp2-tools.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import matplotlib
import numpy
from matplotlib.figure import Figure

RATES = (0.125, 0.25, 0.5, 1.0, 2.0)
PEER = "JPEG 2000"
MODES = {
    "Detail": (["--detail"], "#0b7a75", "-"),
    "Detail, maps off": (["--detail", "--no-maps"], "#0b7a75", ":"),
    "Fractal": ([], "#d9822b", "-"),
    "Fractal, maps off": (["--no-maps"], "#d9822b", ":"),
}
COLUMNS = 4

Curve = list[tuple[float, float]]


def run(*words: Any) -> str:
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def measure(cli: str, image: Path, work: Path) -> dict[str, Curve]:
    info = json.loads(run(cli, "info", image, "--json"))
    curves: dict[str, Curve] = {name: [] for name in (*MODES, PEER)}
    for rate in RATES:
        for name, (options, _, _) in MODES.items():
            words = ["-o", work / "a.fsc", "--bpp", rate, "--force", "--json", *options]
            report = json.loads(run(cli, "encode", image, *words))
            curves[name].append((report["bpp"], report["psnr"]))
        ratio = max(info["bits"], 8) / rate
        run("opj_compress", "-i", image, "-o", work / "a.j2k", "-I", "-r", ratio)
        run("opj_decompress", "-i", work / "a.j2k", "-o", work / "a.pgm")
        psnr = json.loads(run(cli, "compare", image, work / "a.pgm", "--json"))["psnr"]
        bits = 8 * (work / "a.j2k").stat().st_size
        curves[PEER].append((bits / info["width"] / info["height"], psnr))
    return curves


def read_off(curve: Curve) -> numpy.ndarray:
    """The PSNR at exactly each of the rates, along the nearest stretch of the curve."""
    rates, psnrs = numpy.array(curve).T
    return psnrs + numpy.gradient(psnrs, numpy.log(rates)) * numpy.log(RATES / rates)


def draw(results: dict[str, dict[str, Curve]]) -> Figure:
    rows = len(results) // COLUMNS + 1
    figure = Figure(figsize=(2.7 * COLUMNS, 2.3 * rows), layout="constrained")
    for place, (title, curves) in enumerate(results.items(), 1):
        axes = figure.add_subplot(rows, COLUMNS, place, title=title)
        for name, curve in curves.items():
            _, colour, style = MODES.get(name, ([], "#555555", "--"))
            axes.plot(*zip(*curve), style, color=colour, label=name)
        axes.grid(color="#e5e5e5")
    figure.legend(*axes.get_legend_handles_labels(), loc="lower right", borderaxespad=3)
    figure.supxlabel("bits a pixel")
    figure.supylabel("PSNR, dB")
    return figure


def main(cli: str, output: str, *images: str) -> None:
    with tempfile.TemporaryDirectory() as work:
        results = {Path(image).stem: measure(cli, Path(image), Path(work)) for image in images}
    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "fractoscope"})
    draw(results).savefig(output, metadata={"Date": None})
    for name in MODES:
        gains = [read_off(curves[name]) - read_off(curves[PEER]) for curves in results.values()]
        print(f"{name:18}", *(f"{gain:+.2f}" for gain in numpy.mean(gains, 0)))


if __name__ == "__main__":
    main(*sys.argv[1:])
