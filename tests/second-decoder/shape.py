"""What all parts of a file are told of its frames."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Shape:
    width: int
    height: int
    channels: int
    lowest: int
    highest: int

    @property
    def depth_bits(self) -> int:
        return max((self.highest - self.lowest).bit_length(), 1)
