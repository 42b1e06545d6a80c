"""What the headers of both versions of the fractal code share."""

from __future__ import annotations

import numpy as np

from arithmetic import Array, Reader, round_shift
from container import Bytes
from shape import Shape

CANVAS_BITS = 20
MOST_STRIPS = 64


class HeaderReader(Reader):
    def __init__(self, code: bytes) -> None:
        self.parts = Bytes(code)
        super().__init__(self.parts.take(int.from_bytes(self.parts.take(2), "little")))

    def part(self) -> bytes:
        return self.parts.take(self.count())

    def strips(self, rows: int) -> list[tuple[range, bytes]]:
        strips, first = [], 0
        while first < rows:
            end = rows if len(strips) == MOST_STRIPS - 1 else first + 1 + self.uniform(rows - first)
            strips.append((range(first, end), self.part()))
            first = end
        return strips


def to_samples(planes: list[Array], shape: Shape) -> Array:
    if shape.channels == 3:
        luma, o, v = planes[0], planes[1] - (1 << 19), planes[2] - (1 << 19)
        g = np.sign(v) * (2 * np.abs(v) // 3)
        planes = [luma + o - g, luma + 2 * g, luma - o - g]
    values = np.array(planes)[:, :shape.height, :shape.width]
    samples = shape.lowest + round_shift(values, CANVAS_BITS - shape.depth_bits)
    return samples.clip(shape.lowest, shape.highest)
