"""docs/fractal-code.md, "The padding mask"."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arithmetic import Array, BitModel, Reader, clamp, fresh
from shape import Shape


@dataclass
class Padding:
    lowest: int
    highest: int
    mask: NDArray[np.bool_]
    values: Array

    def apply(self, frame: Array, shape: Shape) -> Array:
        below = self.lowest - 1 if self.lowest > shape.lowest else self.highest + 1
        above = self.highest + 1 if self.highest < shape.highest else self.lowest - 1
        moved = np.where(frame - self.lowest < self.highest - frame, below, above)
        looks_padded = (frame >= self.lowest) & (frame <= self.highest)
        return np.where(self.mask, self.values, np.where(looks_padded, moved, frame))


class Change(NamedTuple):
    column: int
    move: int = 0
    earlier: int = 0


class MaskReader:
    def __init__(self, code: bytes) -> None:
        self.reader = Reader(code)
        self.bits: dict[object, BitModel] = defaultdict(BitModel)
        self.smalls: dict[object, list[BitModel]] = defaultdict(lambda: fresh(4 + 16))

    def bit(self, *context: object) -> int:
        return self.reader.bit(self.bits[context])

    def small(self, *context: object) -> int:
        models = self.smalls[context]
        value = self.reader.unary(models, 4)
        if value == 4:
            n = self.reader.unary(models[4:], 16)
            value += (1 << n) - 1 + self.reader.bits(n)
        return value

    def follow(self, above: Change) -> Change:
        i, j, move = clamp(above.move, -2, 2), clamp(above.earlier, -2, 2), 0
        if self.bit("moves", i, j):
            move = (1 if self.bit("rightward", i, j) else -1) * (1 + self.small("distance", abs(i)))
        return Change(above.column + move, move, above.move or above.earlier)

    def read_row(self, above: list[Change]) -> list[Change]:
        if self.bit("as many"):
            return [self.follow(change) for change in above]
        row: list[Change] = []
        for k in range(self.small("count")):
            row.append(Change((row[-1].column + 1 if row else 0) + self.small("run", k % 2)))
        return row


def read(code: bytes, shape: Shape) -> Padding:
    source = MaskReader(code)
    first = source.reader.bits(17) - 32768
    last = first + source.reader.bits(16)
    mask = np.zeros((shape.height, shape.width), bool)
    changes: list[Change] = []
    for row in mask:
        changes = source.read_row(changes)
        for change in changes:
            row[change.column:] ^= True

    values, before = np.full(mask.shape, first), first
    for y, x in np.argwhere(mask) if last > first else []:
        up = int(values[y - 1, x]) if y and mask[y - 1, x] else before
        if not source.bit("as left", up == before):
            is_up = up != before and source.bit("as above")
            before = up if is_up else first + source.reader.uniform(last - first + 1)
        values[y, x] = before
    return Padding(first, last, mask, values)
