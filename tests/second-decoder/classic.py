"""The classic form, of the published methods: docs/version-1/fractal-code.md."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arithmetic import Array, Reader, fresh, require, round_shift, within
from header import HeaderReader, to_samples
from leaf import shrink, turn
from shape import Shape


@dataclass
class Lattice:
    level: int
    shrink_bits: int
    domain_step: int
    width: int  # of the canvas
    height: int

    def count_points(self, extent: int) -> int:
        return max((extent - (1 << self.level + self.shrink_bits)) // self.domain_step + 1, 0)


@dataclass
class Range:
    x: int
    y: int
    mean: int = 0
    contrast: int = 0
    domain: tuple[int, int] = (0, 0)
    isometry: int = 0


def read_strip(code: bytes, rows: range, lattice: Lattice, middle: int, step: int) -> list[Range]:
    reader, size = Reader(code), 1 << lattice.level
    mapped, contrasts, means = fresh(3), fresh(32), [fresh(12), fresh(12)]
    ranges: dict[tuple[int, int], Range] = {}
    for y in range(rows.start * size, rows.stop * size, size):
        for x in range(0, lattice.width, size):
            near = [ranges[place].contrast != 0
                    for place in ((x - size, y), (x, y - size)) if place in ranges]
            block = ranges[x, y] = Range(x, y)
            if reader.bit(mapped[near[0] + near[-1] if near else 0]):
                column = reader.uniform(lattice.count_points(lattice.width))
                row = reader.uniform(lattice.count_points(lattice.height))
                block.domain = (column * lattice.domain_step, row * lattice.domain_step)
                block.isometry, c = reader.uniform(8), reader.symbol(contrasts)
                block.contrast = c - 16 + (c >= 16)
            b = reader.unary(means[block.contrast == 0], 51)
            n = b // 2 - 1
            change = reader.sign(b if b < 4 else ((2 + b % 2) << n) + reader.bits(n))
            predicted = middle - (block.contrast * middle >> 4)
            block.mean = within(predicted + change * max(step >> lattice.level, 1), 1 << 21)
    return list(ranges.values())


def decode_plane(header: HeaderReader, lattice: Lattice, iterations: int) -> Array:
    low, high, step = header.bits(20), header.bits(20), header.count()
    middle, size = (low + high) // 2, 1 << lattice.level
    side = size << lattice.shrink_bits
    ranges = [block for rows, code in header.strips(lattice.height // size)
              for block in read_strip(code, rows, lattice, middle, step)]
    canvas = np.full((lattice.height, lattice.width), middle)
    for _ in range(iterations):
        last = canvas.copy()
        for block in ranges:
            (x, y), gain = block.domain, 0
            if block.contrast:
                d = shrink(last[y:y + side, x:x + side], size, lattice.shrink_bits)
                gain = round_shift(block.contrast * turn(d, block.isometry), 4)
            canvas[block.y:block.y + size, block.x:block.x + size] = block.mean + gain
        canvas = canvas.clip(low, high)
    return canvas


def decode(code: bytes, shape: Shape) -> Array:
    header = HeaderReader(code)
    require(header.uniform(2) == 1, "the frame is not classic")
    level, shrink_bits, domain_step = (1 + header.uniform(count) for count in (5, 10, 32768))
    width, height = (-(-extent >> level) << level for extent in (shape.width, shape.height))
    lattice = Lattice(level, shrink_bits, domain_step, width, height)
    iterations = 1 + header.uniform(255)
    planes = [decode_plane(header, lattice, iterations) for _ in range(shape.channels)]
    require(not header.uniform(2) and not header.uniform(2), "the frame has layers of its own")
    return to_samples(planes, shape)
