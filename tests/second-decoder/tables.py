"""The tables of numbers that docs/fractal-code.md names."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2] / "codec/fractal/bitstream"


@cache
def read(name: str) -> list[int]:
    text = re.sub(r"/\*.*?\*/", "", (FOLDER / name).read_text(), flags=re.DOTALL)
    return [int(number) for number in re.findall(r"-?\d+", text)]
