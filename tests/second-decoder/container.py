"""The container of one series: docs/file-format.md."""

import zlib
from dataclasses import dataclass

from arithmetic import Array, require
from shape import Shape

OPENING = b"\x89FSC\x02"
FRACTAL_VERSION_2 = 32
FLAG_SETTINGS = {1, 2, 4, 6, 15}
TARGET_SETTING, WINDOWS_SETTING, N_SETTINGS = 0, 17, 19


class Bytes:
    def __init__(self, data: bytes) -> None:
        self.data, self.position = data, 0

    def take(self, count: int) -> bytes:
        self.position += count
        require(self.position <= len(self.data), "the data is cut short")
        return self.data[self.position - count:self.position]

    def rest(self) -> bytes:
        return self.take(len(self.data) - self.position)

    def number(self) -> int:
        value, shift = 0, 0
        while (byte := self.take(1)[0]) >= 128:
            value, shift = value | (byte - 128) << shift, shift + 7
        return value | byte << shift

    def signed(self) -> int:
        number = self.number()
        return -(number + 1) // 2 if number % 2 else number // 2

    def checksum(self) -> int:
        return int.from_bytes(self.take(4), "little")


@dataclass
class Group:
    checksums: list[int]  # of its frames
    code: bytes


def skip_settings(directory: Bytes) -> None:
    present = directory.number()
    require(present >> N_SETTINGS == 0, "an unknown setting")
    fields = {bit: directory.number() for bit in range(N_SETTINGS)
              if present >> bit & 1 and bit not in FLAG_SETTINGS}
    for _ in range((TARGET_SETTING in fields) + 2 * fields.get(WINDOWS_SETTING, 0)):
        directory.number()


def read(file: bytes) -> tuple[Shape, list[Group]]:
    require(file.startswith(OPENING), "no .fsc file of version 2")
    backwards = Bytes(file[-5::-1])
    directory = Bytes(backwards.take(backwards.number())[::-1])
    require(zlib.crc32(OPENING + directory.data) == Bytes(file[-4:]).checksum(),
            "the directory fails its checksum")
    require(directory.number() == FRACTAL_VERSION_2, "another codec")
    width, height, channels = (directory.number() for _ in range(3))
    lowest = directory.signed()
    shape = Shape(width, height, channels, lowest, lowest + directory.number())
    directory.number()  # the largest error
    skip_settings(directory)

    chunks, groups = Bytes(file[len(OPENING):]), []
    while directory.position < len(directory.data):
        kind = directory.take(1)
        chunk = Bytes(chunks.take(directory.number()))
        require(zlib.crc32(chunk.data) == directory.checksum(), "a chunk fails its checksum")
        if 1 <= kind[0] <= 16:
            groups.append(Group([chunk.checksum() for _ in range(kind[0])], chunk.rest()))
        else:
            require(kind == b"M" or kind.islower(), "an unknown chunk")
    ending = file[-4 - backwards.position:]
    require(chunks.rest() == ending * min(len(groups), 2), "the chunks do not fill the file")
    return shape, groups


def checksum_frame(frame: Array, shape: Shape) -> int:
    return zlib.crc32((frame - shape.lowest).astype("<u2").tobytes())
