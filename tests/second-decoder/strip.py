"""The leaves of a plane: docs/fractal-code.md, "A strip"."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

import tables
from arithmetic import (Array, BitModel, MagnitudeModel, Reader, bucket, clamp, divide,
                        magnitude_goal, require, within)

ROOT_LEVEL = 5
ROOT = 1 << ROOT_LEVEL
IDENTITY, SLOPES = 2, 3
MODELS = {
    "split": (4, 2, 5), "across": (4, 3), "as_left": (4, 2), "as_above": (4, 2), "both": (3,),
    "second": (1,), "mirrored": (2,), "vector": (2, 3, 12), "blur": (4, 2), "blend": (5, 3),
    "planar": (4, 2, 3), "flat": (4, 2), "direction_as": (2, 2), "direction": (32,),
    "maps": (3, 2, 5, 6), "map_blur": (3, 2, 3), "gain": (3, 3, 12), "coded": (4, 2, 3, 3),
    "transform": (4, 2, 2), "last": (5, 8, 20), "final": (5, 2), "head": (16, 22, 2, 2),
    "tail": (4, 22, 12), "pixels": (3,),
}
NEIGHBOURS = {
    (1, 0): 4, (0, 1): 4, (2, 0): 3, (0, 2): 3, (1, 1): 2, (-1, 1): 2, (2, 1): 1, (1, 2): 1,
    (3, 0): 1, (0, 3): 1, (-1, 2): 1, (2, -1): 1, (-2, 2): 1, (2, 2): 1,
}
Vector = tuple[int, int]


class Motion(NamedTuple):
    refs: int = 0
    vectors: tuple[Vector, Vector] = ((0, 0), (0, 0))
    blur: int = 0
    blend: int = 0


class Map(NamedTuple):
    domain: int
    blur: int
    gain: int


@dataclass
class Leaf:
    x: int = 0
    y: int = 0
    level: int = ROOT_LEVEL
    motion: Motion = Motion()
    maps: list[Map] = field(default_factory=list)
    edge: int = 0
    transform: int = 0
    length: int = 0
    coefficients: Array | None = None

    @property
    def moves(self) -> int:
        return int(self.motion.refs != 0)


@dataclass
class Plane:
    """What the header says of one plane of one slice."""

    width: int  # of the canvas
    height: int
    low: int
    high: int
    detail: int
    tile: int  # its side, in pixels
    refs: int  # a bit for each reference that the slice has
    step: int
    has_maps: bool
    weights: Array  # of the filter
    strips: list[tuple[range, bytes]]  # rows of roots, and their part

    def worth(self, halves: int) -> int:
        return within(divide(halves * self.step, 2), 1 << 26)


def make_models() -> dict[str, np.ndarray]:
    priors = iter(tables.read("priors.inc"))
    models = {}
    for name, shape in MODELS.items():
        models[name] = np.empty(shape, object)
        for index, q in zip(np.ndindex(shape), priors):
            p = 2 * min(q, 255 - q) ** 2 + 240
            models[name][index] = BitModel(p if q < 128 else 65536 - p, 40)
    require(next(priors, None) is None, "there are more priors than models")
    return models


def get_tail(kind: int) -> int:
    return min(kind, 1) if kind < 4 else 2 + (kind % 4 >= 2)


@cache
def get_priors() -> dict[str, np.ndarray]:
    return make_models()


def make_magnitude_model(kind: int, activity: int, odd: int) -> MagnitudeModel:
    priors, below, rest = get_priors(), [0], 32739
    chances = [*priors["head"][kind, activity, odd], *priors["tail"][get_tail(kind), activity, :4]]
    for i, model in enumerate(chances, 1):
        rest = rest * model.p >> 16
        below.append(magnitude_goal(0, i) - rest)
    return MagnitudeModel([*below, 32767], 40)


class StripReader:
    def __init__(self, plane: Plane, code: bytes) -> None:
        self.plane, self.reader, self.models = plane, Reader(code), make_models()
        self.magnitude_model = cache(make_magnitude_model)
        self.leaves: list[Leaf] = []
        self.cells: dict[tuple[int, int], Leaf] = {}  # of 4x4 pixels

    def bit(self, name: str, *context: int) -> int:
        return self.reader.bit(self.models[name][tuple(map(int, context))])

    def unary(self, name: str, *context: int, most: int) -> int:
        return self.reader.unary(self.models[name][tuple(map(int, context))], most)

    def number(self, name: str, *context: int, most: int) -> int:
        return self.reader.number(self.models[name][tuple(map(int, context))], most)

    def read_pair(self, k: int) -> Vector:
        x = self.reader.sign(self.number("vector", k, 0, most=127))
        return x, self.reader.sign(self.number("vector", k, 1 + (x != 0), most=127))

    def read_motion(self, s: int, left: Leaf, above: Leaf) -> Motion:
        if not (self.plane.refs and self.bit("across", s, left.moves + above.moves)):
            return Motion()
        alike = left.motion == above.motion
        if left.moves and self.bit("as_left", s, alike):
            return left.motion
        if above.moves and not alike and self.bit("as_above", s, left.moves):
            return above.motion
        near = (left if left.moves else above).motion
        refs = self.plane.refs
        if refs == 3 and not self.bit("both", (near.refs + 1) // 2):
            refs = 1 + self.bit("second", 0)
        first = self.read_pair(refs == 3)
        if refs == 3:
            is_mirrored = self.bit("mirrored", first != (0, 0))
            vectors = (first, (-first[0], -first[1]) if is_mirrored else self.read_pair(0))
        else:
            vectors = (first, (0, 0)) if refs == 1 else ((0, 0), first)
        blur = self.unary("blur", 1 + near.blur if near.refs else 0, most=2)
        blend = self.unary("blend", 1 + near.blend if near.refs else 0, most=3)
        return Motion(refs, vectors, blur, blend)

    def read_maps(self, s: int, left: Leaf, above: Leaf) -> list[Map]:
        maps: list[Map] = []
        near = min(len(left.maps) + len(above.maps), 4)
        for i in range(self.unary("maps", s, self.plane.detail, near, most=6)):
            domain, blur = self.reader.evens(12), self.unary("map_blur", s, i > 0, most=3)
            size = 1 + self.number("gain", s, i and 1 + (abs(maps[-1].gain) > 2), most=4095)
            maps.append(Map(domain, blur, self.reader.sign(size)))
        return maps

    def read_edge(self, s: int, moves: int, left: int, above: int) -> int:
        if self.bit("planar", s, moves, (left == 0) + (above == 0)):
            return 0
        if self.bit("flat", s, 1 in (left, above)):
            return 1
        if left > 1 and self.bit("direction_as", 0, left == above):
            return left
        if above > 1 and above != left and self.bit("direction_as", 1, left > 1):
            return above
        return 2 + self.reader.symbol(self.models["direction"])

    def read_indices(self, leaf: Leaf, span: int) -> Array:
        coefficients = np.zeros((1 << span, 1 << span), np.int64)
        scan = sorted(np.ndindex(coefficients.shape), key=lambda place: (sum(place), place[0]))
        magnitudes: dict[tuple[int, int], int] = {}
        state = 0
        for v, u in reversed(scan[:leaf.length]):
            near = sum(weight * magnitudes.get((u + du, v + dv), 0)
                       for (du, dv), weight in NEIGHBOURS.items())
            activity, odd = min(bucket(near), 21), state & 1
            band = 0 if u + v == 0 else 1 if u * v == 0 else 2 + (u + v > span + 1)
            kind = 12 if leaf.transform == IDENTITY else 4 * band + min(span - 1, 3)
            tail = self.models["tail"][get_tail(kind), activity]
            if magnitudes:
                k, is_negative = self.reader.magnitude(self.magnitude_model(kind, activity, odd))
                if k == 6:
                    k = 2 + self.reader.in_bucket(4 + self.reader.unary(tail[4:], 45))
            else:
                is_large = self.bit("final", span - 1, leaf.length == 1)
                k = 2 + self.reader.number(tail, (1 << 25) - 1) if is_large else 1
                is_negative = self.reader.even()
            halves = 2 * k - odd if k else 0
            coefficients[v, u] = self.plane.worth(-halves if is_negative else halves)
            magnitudes[u, v] = min(k, 255)
            state = (state >> 1) ^ (5 * odd) ^ (2 * (k & 1))
        return coefficients

    def read_leaf(self, leaf: Leaf, left: Leaf, above: Leaf) -> None:
        level, s, detail = leaf.level, leaf.level - 2, self.plane.detail
        leaf.motion = self.read_motion(s, left, above)
        if self.plane.has_maps and level < ROOT_LEVEL:
            leaf.maps = self.read_maps(s, left, above)
        if not leaf.moves or leaf.motion.blend:
            leaf.edge = self.read_edge(s, leaf.moves, left.edge, above.edge)
        if not self.bit("coded", s, detail, 2 if leaf.maps else leaf.moves,
                        (left.length > 0) + (above.length > 0)):
            return
        if detail:
            leaf.transform = self.unary("transform", s, leaf.moves, most=2)
        else:
            plain = (left.transform == IDENTITY) + (above.transform == IDENTITY)
            leaf.transform = IDENTITY if level == 2 and self.bit("pixels", plain) else SLOPES
        span = 1 if leaf.transform == SLOPES else level
        near = sum(other.length << 2 * level >> 2 * other.level for other in (left, above))
        context = s if span == 1 else min(bucket(near << 6 >> 2 * level) // 2, 7)
        leaf.length = 1 + self.number("last", span - 1, context, most=4 ** span - 1)
        leaf.coefficients = self.read_indices(leaf, span)

    def read_block(self, x: int, y: int, level: int) -> None:
        size, plane = 1 << level, self.plane
        if x >= plane.width or y >= plane.height:
            return
        left = self.cells.get((x // 4 - 1, y // 4), Leaf())
        above = self.cells.get((x // 4, y // 4 - 1), Leaf())
        finer = clamp(level - left.level, 0, 2) + clamp(level - above.level, 0, 2)
        if (x + size > plane.width or y + size > plane.height
                or level > 2 and self.bit("split", level - 2, plane.refs != 0, finer)):
            for down, right in np.ndindex(2, 2):
                self.read_block(x + right * size // 2, y + down * size // 2, level - 1)
            return
        leaf = Leaf(x, y, level)
        self.read_leaf(leaf, left, above)
        self.leaves.append(leaf)
        for row, column in np.ndindex(size // 4, size // 4):
            self.cells[x // 4 + column, y // 4 + row] = leaf


def read_leaves(plane: Plane) -> list[Leaf]:
    leaves = []
    for rows, code in plane.strips:
        strip = StripReader(plane, code)
        for row in rows:
            for x in range(0, plane.width, ROOT):
                strip.read_block(x, row * ROOT, ROOT_LEVEL)
        leaves += strip.leaves
    return leaves
