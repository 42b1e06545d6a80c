"""docs/fractal-code.md, "A leaf's pixels"."""

from __future__ import annotations

import math
from functools import cache

import numpy as np

from arithmetic import Array, all_within, divide, round_shift
from strip import ROOT, Leaf, Map, Plane

MOTION_FILTERS = [
    [(0, 16, 0, 0), (-1, 9, 9, -1)], [(2, 12, 2, 0), (0, 8, 8, 0)], [(4, 8, 4, 0), (2, 6, 6, 2)],
]
STEEPNESS = (0, 3, 6, 10, 13, 17, 21, 26, 32)
BASES = ["dct", "dst", "identity", "slope"]  # by transform


def convolve(block: Array, across: tuple[int, ...], down: tuple[int, ...]) -> Array:
    """Only where the filters lie wholly on the block."""
    windows = np.lib.stride_tricks.sliding_window_view(block, (len(down), len(across)))
    return (windows * np.outer(down, across)).sum((2, 3))


def displace(leaf: Leaf, references: list[Array | None]) -> Array:
    """`M`, from (-1, -1) on."""
    reach = np.arange(-2, (1 << leaf.level) + 2)
    filters, blocks = MOTION_FILTERS[leaf.motion.blur], []
    for index, ((vx, vy), reference) in enumerate(zip(leaf.motion.vectors, references)):
        if leaf.motion.refs >> index & 1:
            area = reference.take(leaf.y + (vy >> 1) + reach, 0, mode="clip")
            area = area.take(leaf.x + (vx >> 1) + reach, 1, mode="clip")
            blocks.append(round_shift(convolve(area, filters[vx & 1], filters[vy & 1]), 8))
    return round_shift(sum(blocks), len(blocks) - 1)


def lean(distance: Array, level: int) -> Array:
    return 32 >> np.minimum((2 * distance) >> ((level - 1) // 2), 6)


def predict_along(line: Array, level: int, t: int) -> Array:
    """`line` is `E`, with place 0 in its middle."""
    size, zero = 1 << level, len(line) // 2
    y, x = np.indices((size, size))
    steepness = STEEPNESS[abs(t)]
    inverse = 8192 // max(steepness, 1)

    def projected(k: Array) -> Array:
        return line[zero + np.where(k >= 0, np.minimum(k, 2 * size),
                                    -np.minimum(round_shift(-k * inverse, 8), size))]

    d = (y + 1) * (-steepness if t < 0 else steepness)
    i, f = x + 1 + (d >> 5), d & 31
    q = round_shift((32 - f) * projected(i) + f * projected(i + 1), 5)
    if t == 0:
        q += round_shift(lean(x, level) * (line[zero - y - 1] - line[zero]), 6)
    if t > 0:
        k = y + 1 + round_shift((x + 1) * inverse, 8)
        pull = np.where((x < 3) & (k <= 2 * size), 32 >> 2 * np.minimum(x, 3), 0)
        q += round_shift(pull * (line.take(zero - k, mode="clip") - q), 6)
    return q


def predict(line: Array, level: int, edge: int) -> Array:
    if edge < 2 and level > 2 or edge not in (0, 1, 10, 26) and level > 3:
        line = round_shift(line[:-2] + 2 * line[1:-1] + line[2:], 2)
    if edge >= 18:
        return predict_along(line[::-1], level, 26 - edge).T
    if edge >= 2:
        return predict_along(line, level, edge - 10)
    size, zero = 1 << level, len(line) // 2
    y, x = np.indices((size, size))
    left, top = line[zero - y - 1], line[zero + x + 1]
    if edge == 0:
        total = ((size - 1 - x) * left + (x + 1) * line[zero + size + 1]
                 + (size - 1 - y) * top + (y + 1) * line[zero - size - 1])
    else:
        total = left[:, 0].sum() + top[0].sum()
    v = round_shift(total, level + 1)
    return v + round_shift(lean(x, level) * (left - v) + lean(y, level) * (top - v), 6)


def turn(block: Array, isometry: int) -> Array:
    block = block.T if isometry & 4 else block
    return block[::-1 if isometry & 2 else 1, ::-1 if isometry & 1 else 1]


def shrink(domain: Array, size: int, bits: int) -> Array:
    return round_shift(domain.reshape(size, 1 << bits, size, 1 << bits).sum((1, 3)), 2 * bits)


def remove_trend(d: Array, level: int) -> Array:
    size = 1 << level
    b, a = 2 * np.indices(d.shape) + 1 - size
    s = size * (size * size - 1) // 3
    slopes = sum(divide(256 * int((term * d).sum()), weight) * term
                 for term, weight in ((a, size * s), (b, size * s), (a * b, s * s)))
    return d - round_shift(d.sum(), 2 * level) - round_shift(slopes, 8)


@cache
def make_basis(name: str, size: int) -> Array:
    u, x = np.indices((size, size))
    basis = {
        "dct": np.sqrt(np.where(u, 2, 1) / size) * np.cos(np.pi * u * (x + 0.5) / size),
        "dst": 2 / np.sqrt(2 * size + 1) * np.sin(np.pi * (2 * u + 1) * (x + 1) / (2 * size + 1)),
        "identity": u == x,
        "slope": np.where(u, (size - 1 - 2 * x) * np.sqrt(3 / (size ** 2 - 1)), 1) / np.sqrt(size),
    }[name]
    return np.rint(basis * (1 << 18)).astype(np.int64)


def transform(leaf: Leaf) -> Array:
    basis = make_basis(BASES[leaf.transform], 1 << leaf.level)[:len(leaf.coefficients)]
    rows = all_within(round_shift(leaf.coefficients @ basis, 18), 1 << 26)
    return round_shift(basis.T @ rows, 18)


class Canvas:
    def __init__(self, plane: Plane, references: list[Array | None]) -> None:
        self.plane, self.references = plane, references
        self.pixels = np.zeros((plane.height, plane.width), np.int64)
        self.made = np.zeros((plane.height + 2 * ROOT, plane.width + 2 * ROOT), bool)

    def find_tile(self, leaf: Leaf) -> tuple[range, range]:
        """Its columns and its rows."""
        side = self.plane.tile
        x, y = leaf.x // side * side, leaf.y // side * side
        return range(x, min(x + side, self.plane.width)), range(y, min(y + side, self.plane.height))

    def read_line(self, leaf: Leaf, domain: Array, contrast: int) -> Array:
        x, y, size = leaf.x, leaf.y, 1 << leaf.level
        places = np.arange(-2 * size - 2, 2 * size + 3)
        across, down = self.find_tile(leaf)
        if (x, y) == (across.start, down.start):
            return np.full(len(places), self.plane.low - (contrast * self.plane.low >> 2))
        far_top = y % ROOT == 0 or x % ROOT + size < ROOT and self.made[y - 1, x + size]
        far_left = y % ROOT + size < ROOT and (x % ROOT == 0 or self.made[y + size, x - 1])
        top = min(2 * size if far_top and not leaf.moves else size, across.stop - x)
        left = min(2 * size if far_left and not leaf.moves else size, down.stop - y)
        k = np.clip(places, -left if x > across.start else 1, top if y > down.start else -1)
        columns, rows = np.maximum(k, 0), np.maximum(-k, 0)
        line = self.pixels[y - 1 + rows, x - 1 + columns]
        return line - (contrast * domain[rows, columns] >> 2) if contrast else line

    def draw_map(self, leaf: Leaf, mapping: Map) -> Array | int:
        size = 1 << leaf.level
        side = 19 * size // 2
        x, y = leaf.x // ROOT * ROOT - side, leaf.y // ROOT * ROOT - side
        if mapping.domain >> 11:
            y += ROOT
        else:
            x += min((ROOT + side) // 2, 64)
        x += (mapping.domain >> 3 & 15) * size // 2
        y += (mapping.domain >> 7 & 15) * size // 2
        if not all(at in extent and at + 2 * size <= extent.stop
                   for at, extent in zip((x, y), self.find_tile(leaf))):
            return 0
        d = turn(shrink(self.pixels[y:y + 2 * size, x:x + 2 * size], size, 1), mapping.domain & 7)
        for _ in range((1 << mapping.blur) - 1):
            d = round_shift(convolve(np.pad(d, 1, mode="edge"), (1, 2, 1), (1, 2, 1)), 4)
        d = remove_trend(d, leaf.level)
        norm = max(math.isqrt(int((d * d).sum())), 1)
        amplitude = self.plane.worth(2 * mapping.gain + (1 if mapping.gain > 0 else -1))
        return round_shift(divide(amplitude * 65536, norm) * d, 16)

    def draw(self, leaf: Leaf) -> None:
        size, plane = 1 << leaf.level, self.plane
        contrast = (4, 4, 3, 2)[leaf.motion.blend] if leaf.moves else 0
        domain = (displace(leaf, self.references) if leaf.moves
                  else np.zeros((size + 1, size + 1), np.int64))
        block = contrast * domain[1:, 1:] >> 2
        if not leaf.moves or leaf.motion.blend:
            block += predict(self.read_line(leaf, domain, contrast), leaf.level, leaf.edge)
        block = block.clip(plane.low, plane.high)
        for mapping in leaf.maps:
            block += self.draw_map(leaf, mapping)
        if leaf.length:
            block += transform(leaf)
        area = np.s_[leaf.y:leaf.y + size, leaf.x:leaf.x + size]
        self.pixels[area], self.made[area] = block.clip(plane.low, plane.high), True
