"""The integer notation and the arithmetic decoder of docs/fractal-code.md and bounded-layer.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.int64]
Number = TypeVar("Number", int, Array)


class Damaged(Exception):
    """The file breaks a rule of the docs."""


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise Damaged(fault)


def divide(a: int, b: int) -> int:
    """Cuts towards zero; `b` is positive."""
    return a // b if a >= 0 else -(-a // b)


def round_shift(value: Number, bits: int) -> Number:
    return (value + (1 << bits >> 1)) >> bits


def clamp(value: int, low: int, high: int) -> int:
    return min(max(value, low), high)


def within(value: int, limit: int) -> int:
    return clamp(value, -limit, limit)


def all_within(values: Array, limit: int) -> Array:
    return np.minimum(np.maximum(values, -limit), limit)


def bucket(value: int) -> int:
    n = max(value.bit_length() - 2, 0)
    return 2 * n + (value >> n)


@dataclass
class BitModel:
    p: int = 32768
    seen: int = 0


def fresh(count: int) -> list[BitModel]:
    return [BitModel() for _ in range(count)]


@dataclass
class MagnitudeModel:
    below: list[int]
    seen: int


def magnitude_goal(symbol: int, i: int) -> int:
    return 4 * i if i <= symbol else 32739 + 4 * i


@dataclass
class FlagModel:
    q: int = 1 << 21
    seen: int = 0


class Reader:
    def __init__(self, code: bytes) -> None:
        self.code = code + bytes(3)
        require(len(code) > 0, "an empty arithmetic code")
        self.value = int.from_bytes(self.code[:4], "big")
        self.range = 0xFFFFFFFF
        self.position = 4

    def refill(self) -> None:
        while self.range < 1 << 24:
            require(self.position < len(self.code), "an arithmetic code is cut short")
            self.value = (self.value << 8 | self.code[self.position]) & 0xFFFFFFFF
            self.range <<= 8
            self.position += 1

    def bit_at(self, p: int) -> int:
        split = (self.range >> 16) * p
        bit = int(self.value < split)
        if bit:
            self.range = split
        else:
            self.value -= split
            self.range -= split
        self.refill()
        return bit

    def uniform(self, count: int) -> int:
        self.range //= count
        result = min(self.value // self.range, count - 1)
        self.value -= result * self.range
        self.refill()
        return result

    def bits(self, count: int) -> int:
        if count > 16:
            return self.bits(count - 16) << 16 | self.bits(16)
        return self.uniform(1 << count)

    def bit(self, model: BitModel) -> int:
        bit = self.bit_at(model.p)
        goal = 65488 if bit else 48
        model.p += divide((goal - model.p) * (65536 // (2 * model.seen + 3)), 32768)
        model.seen = min(model.seen + 1, 255)
        return bit

    def magnitude(self, model: MagnitudeModel) -> tuple[int, bool]:
        """The symbol, and whether it is negative."""
        unit = self.range >> 15
        k = sum(share <= self.value // unit for share in model.below[1:7])
        self.value -= unit * model.below[k]
        self.range = unit * (model.below[k + 1] - model.below[k]) >> (k > 0)
        is_negative = self.value >= self.range
        self.value -= self.range * is_negative
        self.refill()
        rate = 65536 // (2 * model.seen + 3)
        model.below = [share + round_shift((magnitude_goal(k, i) - share) * rate, 15)
                       for i, share in enumerate(model.below)]
        model.seen = min(model.seen + 1, 255)
        return k, is_negative

    def flag(self, model: FlagModel) -> int:
        bit = self.bit_at(max(model.q >> 6, 1))
        goal = (1 << 22) - 1 if bit else 0
        model.q += (goal - model.q) >> (model.seen + 1).bit_length()
        model.seen = min(model.seen + 1, 255)
        return bit

    def even(self) -> int:
        return self.bit_at(32768)

    def count(self) -> int:
        n = self.uniform(32)
        return (1 << n - 1) + self.bits(n - 1) if n else 0

    def evens(self, count: int) -> int:
        value = 0
        for _ in range(count):
            value = 2 * value + self.even()
        return value

    def unary(self, models: Sequence[BitModel], most: int) -> int:
        ones = 0
        while ones < most and self.bit(models[min(ones, len(models) - 1)]):
            ones += 1
        return ones

    def number(self, models: Sequence[BitModel], most: int) -> int:
        return self.in_bucket(self.unary(models, bucket(most)))

    def in_bucket(self, b: int) -> int:
        n = max(b // 2 - 1, 0)
        return ((b - 2 * n) << n) + self.evens(n)

    def sign(self, size: int) -> int:
        return -size if size and self.even() else size

    def symbol(self, models: Sequence[BitModel]) -> int:
        """Five bits down a tree of models."""
        node = 1
        for _ in range(5):
            node = 2 * node + self.bit(models[node])
        return node - 32
