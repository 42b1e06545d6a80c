"""One stream of the bounded layer: docs/bounded-layer.md, "A stream"."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from arithmetic import Array, FlagModel, Reader, all_within, clamp, divide, round_shift, within

Offsets = list[tuple[int, int]]

MARGIN = 6
CELL = 8
N_TERMS = 31

NEAR = [(-1, 0), (0, -1), (-1, -1), (1, -1)]
SQUARE = [(dx, dy) for dy in range(-4, 5) for dx in range(-4, 5)]
OWN_TAPS = NEAR + [(-5, 0), (-6, 0)] + [
    (dx, dy) for dx, dy in SQUARE
    if (dy, dx) < (0, 0) and dx * dx + dy * dy <= 17 and (dx, dy) not in NEAR
]
FIRST_TAPS = [(dx, dy) for dx, dy in SQUARE if abs(dx) + abs(dy) <= 3 and abs(dy) <= 2]
SECOND_TAPS = [(dx, dy) for dx, dy in SQUARE if abs(dx) <= 1 and abs(dy) <= 1]
MATCHED = [(dx, 0) for dx in range(-3, 0)] + [(dx, -1) for dx in range(-2, 3)]
GRADIENTS = [(-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)]
DIFFERENCES = [
    ((0, -1), (-1, 0)), ((-1, -1), (0, -1)), ((1, -1), (0, -1)), ((-2, 0), (-1, 0)),
    ((0, -2), (0, -1)), ((-2, -1), (-1, -1)), ((2, -1), (1, -1)), ((-1, -2), (-1, -1)),
    ((1, -2), (1, -1)), ((-2, -2), (-1, -2)), ((2, -2), (1, -2)), ((-3, 0), (-2, 0)),
    ((0, -3), (0, -2)), ((3, -1), (2, -1)), ((-3, -1), (-2, -1)), ((1, -3), (1, -2)),
    ((-1, -3), (-1, -2)), ((3, -2), (2, -2)), ((-3, -2), (-2, -2)), ((2, -3), (2, -2)),
    ((-2, -3), (-2, -2)), ((-4, 0), (-3, 0)), ((0, -4), (0, -3)), ((4, -1), (3, -1)),
    ((-4, -1), (-3, -1)),
]


@dataclass
class Decoded:
    """What a stream leaves to the later ones."""

    p: Array
    e: Array
    applied: list[Array]  # the cells' weights after each row


@dataclass
class Stream:
    code: bytes
    passed_over: Array  # a truth value for each sample of the section
    top: int
    tolerance: int
    anchored: bool
    is_chroma: bool  # red or blue
    attractor: Array | None  # ranks
    guides: tuple[Decoded | None, Decoded | None]
    guide_weights: list[Array] | None
    padding_ranks: range  # of the levels within the padding values


def gather(plane: Array, offsets: Offsets) -> Array:
    """For each sample of a finished plane, what lies at the offsets."""
    height, width = plane.shape
    padded = np.pad(plane, MARGIN, mode="edge")
    return np.stack([padded[MARGIN + dy:, MARGIN + dx:][:height, :width] for dx, dy in offsets], 2)


def gradients(plane: Array, count: int) -> Array:
    return plane[:, :, None] - gather(plane, GRADIENTS[:count])


def normal(vector: Array) -> Array:
    excess = max(1, int(np.abs(vector).max())).bit_length() - 11
    return vector >> excess if excess > 0 else vector << -excess


class Cells:
    """The least-squares weights. Cell 0 and the last are the idle ones."""

    def __init__(self, width: int, first_weights: Array) -> None:
        count = -(-width // CELL) + 2
        self.moments = np.zeros((count, N_TERMS + 1, N_TERMS + 1), np.int64)
        self.fitted = np.tile(first_weights, (count, 1))
        self.applied = self.fitted.copy()

    def learn(self, cell: int, kept: list[Array], ageing: int) -> None:
        samples = np.array(kept)
        self.moments[cell] += samples.T @ samples - (self.moments[cell] >> 4) * ageing

    def fit(self, cell: int, guide_weights: Array | None) -> None:
        u = (self.fitted[cell - 1] + self.fitted[cell]) >> 1
        if guide_weights is None:
            other = (self.fitted[cell - 1] + self.fitted[cell + 1]) >> 1
        else:
            other = guide_weights[cell]
            u = (u + other) >> 1
        n = self.moments[cell - 1:cell + 2].sum(0)
        shift = (int(n.max()) + 24576).bit_length() - 14
        ridge = ((24576 >> shift) + 2) * np.identity(N_TERMS, np.int64)
        b = round_shift(n[:-1, :-1], shift) + ridge
        r = all_within((4096 * n[-1, :-1] - 8192 * u - u @ n[:-1, :-1]) >> shift, 1 << 29)
        d = normal(r)
        change = np.zeros(N_TERMS, np.int64)
        for _ in range(5):
            t = b @ d
            curvature = int(d @ t)
            if curvature <= 0:
                break
            length = within(divide(65536 * int(d @ r), curvature), 1 << 19)
            change += length * d >> 8
            r = all_within(r - (length * t >> 16), 1 << 29)
            q = normal(r)
            overlap = within(divide(4096 * int(q @ t), curvature), 1 << 18)
            d = normal(4096 * q - overlap * d)
        self.fitted[cell] = all_within(u + round_shift(change, 8), 32767)
        self.applied[cell] = (self.fitted[cell] + other) >> 1


class Candidates:
    """The ranks that a sample may take, in the order of their places."""

    def __init__(self, prediction: int, top: int, tolerance: int) -> None:
        self.top, self.tolerance, self.step = top, tolerance, 2 * tolerance + 1
        self.centre = (prediction + 8) >> 4
        self.direction = 1 if prediction >= 16 * self.centre else -1
        up, down = ((far + tolerance) // self.step for far in (top - self.centre, self.centre))
        self.ahead, self.behind = (up, down) if self.direction > 0 else (down, up)
        self.paired = min(up, down)

    def place_of(self, rank: int) -> int:
        distance = (rank - self.centre) * self.direction
        size = (abs(distance) + self.tolerance) // self.step
        return self.paired + size if size > self.paired else 2 * size - (size > 0 and distance > 0)

    def rank_at(self, place: int) -> int:
        place = min(place, self.ahead + self.behind)
        if place <= 2 * self.paired:
            k = (place + 1) // 2 if place % 2 else -(place // 2)
        else:
            k = (place - self.paired) * (1 if self.ahead > self.behind else -1)
        return clamp(self.centre + k * self.direction * self.step, 0, self.top)


class RankCoder:
    def __init__(self, reader: Reader, top: int, tolerance: int) -> None:
        self.reader, self.top, self.tolerance = reader, top, tolerance
        self.models: dict[tuple[object, ...], list[int]] = {}  # logit and experience

    def grade(self, amount: int) -> int:
        g = amount // (2 * self.tolerance + 1) + 1
        octave = g.bit_length() - 1
        return 4 * (octave - 1) + (4 * g >> octave)

    def decide(self, contexts: list[tuple[object, ...]], g: int, n: int) -> int:
        w = g if g < 20 else 16 + g % 4
        first = 0 if n >= 12 else 2 * w - 24 if n == 0 and w < 12 else w - 12 - min(n, 4)
        models = [self.models.setdefault((n, index, context), [0 if index else 4096 * first, 0])
                  for index, context in enumerate(contexts)]
        total = sum(model[0] for model in models)
        size = min(abs(total), 245759)
        odds = (32768 - size % 16384) >> (size >> 14)
        rarer = odds * (32768 - (odds * (24576 - (odds >> 2)) >> 15)) >> 14
        p = 65536 - rarer if total > 0 else rarer
        bit = self.reader.bit_at(p)
        miss = 65536 * bit - p
        for model, rate in zip(models, (5, 7, 7, 7, 7)):
            rate += sum(model[1] >= stage for stage in (64, 192, 448, 960, 1984))
            model[0] = within(model[0] + round_shift(miss, rate), 245759)
            model[1] = min(model[1] + round_shift(abs(miss), 14), 4095)
        return bit

    def read(self, prediction: int, spread: int, activity: int, neighbours: tuple[int, int],
             errors: list[int]) -> int:
        candidates = Candidates(prediction, self.top, self.tolerance)
        full = self.grade(spread)
        shift = max(full - 16, 0) >> 2
        kind = min(shift, 3)
        g = full - 4 * (shift - kind)
        lean = 0 if self.tolerance or shift else abs(prediction - 16 * candidates.centre) >> 1
        signed = [candidates.direction * error for error in errors]
        contexts = [
            (g, lean),
            (kind, 32 * candidates.centre >> max(self.top, 1).bit_length()),
            (g >> 2, *(min(candidates.place_of(rank) >> shift, 4) for rank in neighbours)),
            (kind, *((error > 8) - (error < -8) for error in signed)),
            (g >> 2, clamp(((self.grade(activity) - full) >> 1) + 8, 0, 15)),
        ]
        high = 0
        while high < 12 and self.decide(contexts, g, high):
            high += 1
        low = self.decide(contexts, g, 12 + min(high, 3)) if shift > 0 else 0
        if shift > 1:
            low = (low << (shift - 1)) + self.reader.bits(shift - 1)
        if high == 12:
            ones = 0
            while ones < 16 and self.reader.bits(1):
                ones += 1
            high += (1 << ones) - 1 + self.reader.bits(ones)
        return candidates.rank_at((high << shift) + low)


class StreamDecoder:
    """`p` and `e` have a margin, and are addressed flat, so that an offset is one number."""

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.height, self.width = stream.passed_over.shape
        self.stride = self.width + 2 * MARGIN
        self.planes = np.zeros((2, MARGIN + self.height, self.stride), np.int64)
        self.p, self.e = self.planes.reshape(2, -1)
        self.reader = Reader(stream.code)
        self.ranks = RankCoder(self.reader, stream.top, stream.tolerance)
        self.flags: dict[object, FlagModel] = defaultdict(FlagModel)

        nothing = np.zeros((self.height, self.width), np.int64)
        first, second = (guide or Decoded(nothing, nothing, []) for guide in stream.guides)
        self.first_p, self.first_matched = first.p, gather(first.p, MATCHED)
        self.first_repeats = gradients(first.p, 1)[:, :, 0] == 0
        self.guide_taps = np.dstack([gather(first.e, FIRST_TAPS), gather(second.e, SECOND_TAPS)])
        terms = [np.zeros((self.height, self.width, 0), np.int64)]
        if stream.guides[0]:
            terms += [first.e, second.e, gradients(first.p, 8)]
        if stream.is_chroma:
            terms.append(gradients(second.p, 4))
        if stream.attractor is not None:
            terms.append(gradients(16 * stream.attractor, 4))
        self.guide_terms = np.dstack(terms)

        self.own_taps = self.flatten(OWN_TAPS)
        self.own_terms = self.flatten(NEAR + [(-2, 0), (0, -2)])
        self.n_differences = N_TERMS - len(self.own_terms) - self.guide_terms.shape[2]
        self.minuends, self.subtrahends = (self.flatten(list(side)) for side in zip(*DIFFERENCES))

        weights = np.zeros(N_TERMS, np.int64)
        if stream.is_chroma:
            weights[len(self.own_terms) + 2] = 4096
        else:
            weights[N_TERMS - self.n_differences] = 2048
        self.cells = Cells(self.width, weights)
        self.c = np.zeros(64, np.int64)
        self.v = np.array([1 << 21] * 2 + [1 << 20] * 2 + [3 << 17] * 26 + [0] * 34, np.int64)
        self.kept: list[Array] = []

    def flatten(self, offsets: Offsets) -> Array:
        return np.array([dy * self.stride + dx for dx, dy in offsets])

    def read_repeat(self, x: int, y: int, at: int, activity: int) -> int | None:
        """The rank, where the sample is repeated."""
        left = int(self.p[at - 1])
        same = self.p[at + self.flatten([(2, -1), (3, -1), (-3, 0), (2, -2)])] == left
        if activity == 0 and same[0]:
            context, rank = (*same[1:], self.first_repeats[y, x]), left // 16
        elif (self.p[at + self.flatten(MATCHED)] == self.first_matched[y, x]).all():
            context, rank = ("guide",), min(int(self.first_p[y, x]) // 16, self.stream.top)
        else:
            return None
        return rank if self.reader.flag(self.flags[context]) else None

    def model(self, x: int, y: int, at: int, differences: Array, activity: int,
              guide_weights: Array | None) -> int:
        stream = self.stream
        left, above = int(self.p[at - 1]), int(self.p[at - self.stride])
        taps = np.concatenate([self.e[at + self.own_taps], self.guide_taps[y, x], (activity, 16)])
        terms = np.concatenate([self.e[at + self.own_terms], self.guide_terms[y, x],
                                differences[:self.n_differences], (0,)])
        spread = min(int(self.v @ np.abs(taps)) >> 24, 1 << 20)
        scale = spread + 8 * stream.tolerance + 12
        inverse = (1 << 26) // scale
        s = round_shift(all_within(taps, 4 * scale) * inverse, 20)
        if stream.anchored:
            prediction = 16 * int(stream.attractor[y, x])
        else:
            cell = 1 + x // CELL
            if not self.kept:
                self.cells.fit(cell, guide_weights)
            linear = round_shift(int(self.cells.applied[cell] @ terms[:-1]), 12)
            correction = round_shift(int((self.c >> 10) @ s) * scale, 20)
            prediction = clamp(left + linear + correction, 0, 16 * stream.top)

        rank = self.ranks.read(prediction, spread, activity, (left // 16, above // 16),
                               taps[:4].tolist())
        self.e[at] = error = 16 * rank - prediction
        signed = round_shift(within(error, 2 * scale) * inverse, 20)
        surprise = round_shift(within(abs(error) - spread, 3 * scale) * inverse, 20)
        self.c = all_within(self.c + signed * s, 1 << 24)
        self.v = np.minimum(np.maximum(self.v + surprise * np.abs(s), 0), 1 << 24)
        if not stream.anchored:
            terms[-1] = 16 * rank - left
            excess = max((max(1, int(np.abs(terms).max())) * inverse).bit_length() - 33, 0)
            self.kept.append(round_shift(terms * (inverse >> (3 + excess)), 19))
        return rank

    def read_sample(self, x: int, y: int, at: int, guide_weights: Array | None) -> int:
        stream = self.stream
        if stream.passed_over[y, x]:
            return int(self.p[at - self.stride]) // 16
        differences = self.p[at + self.minuends] - self.p[at + self.subtrahends]
        activity = int(np.abs(differences[:5]).sum()) // 16
        rank = None if stream.anchored else self.read_repeat(x, y, at, activity)
        if rank is None:
            rank = self.model(x, y, at, differences, activity, guide_weights)
        padding = stream.padding_ranks
        if stream.tolerance and rank in padding:
            is_after = self.reader.flag(self.flags["side"])
            rank = clamp(padding.stop if is_after else padding.start - 1, 0, stream.top)
        return rank

    def read_row(self, y: int) -> None:
        history = self.stream.guide_weights
        guide_weights = history[min(y + 3, self.height - 1)] if history else None
        row = self.planes[:, MARGIN + y]
        first_above = self.planes[:, MARGIN + y - 1, MARGIN, None]
        row[:, :MARGIN] = first_above if y else [[self.first_p[0, 0]], [0]]
        for x in range(self.width):
            if y == 0:
                self.planes[:, :MARGIN] = row[:, None, MARGIN + x - 1, None]
            at = (MARGIN + y) * self.stride + MARGIN + x
            self.p[at] = 16 * self.read_sample(x, y, at, guide_weights)
            if self.kept and (x % CELL == CELL - 1 or x == self.width - 1):
                self.cells.learn(1 + x // CELL, self.kept, 3 if history else 2)
                self.kept = []
        row[:, :MARGIN] = row[:, MARGIN, None]
        row[:, -MARGIN:] = row[:, -MARGIN - 1, None]
        if y == 0:
            self.planes[:, :MARGIN] = row[:, None]

    def decode(self) -> Decoded:
        applied = []
        for y in range(self.height):
            self.read_row(y)
            applied.append(self.cells.applied.copy())
        p, e = self.planes[:, MARGIN:, MARGIN:-MARGIN]
        return Decoded(p, e, applied)
