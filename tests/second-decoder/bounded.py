"""The bounded layer of a group: docs/bounded-layer.md, "The layer"."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from arithmetic import Array, BitModel, Reader, clamp, require
from bounded_stream import Decoded, Stream, StreamDecoder
from padding import Padding
from shape import Shape

SECTION_SIDE = 256
Area = tuple[slice, slice]  # rows and columns


@dataclass
class FrameCode:
    levels: Array
    tolerance: int
    anchored: bool


@dataclass
class Region:
    sections: list[Area]
    frames: list[FrameCode]
    lengths: list[int]
    passed_over: Area | None


def read_levels(reader: Reader, shape: Shape) -> Array:
    least = shape.lowest + reader.uniform(shape.highest - shape.lowest + 1)
    most = least + reader.uniform(shape.highest - least + 1)
    if not reader.bits(1):
        return np.arange(least, most + 1)
    models: dict[tuple[int, int], BitModel] = defaultdict(BitModel)
    levels, gap, before = {least, most}, 1, 1
    for value in range(least + 1, most):
        if reader.bit(models[min(before, 8), clamp(gap - before + 4, 0, 7)]):
            levels.add(value)
            before, gap = gap, 0
        gap += 1
    return np.array(sorted(levels))


def cut(span: slice) -> list[slice]:
    length = span.stop - span.start
    count = -(-length // SECTION_SIDE)
    edges = [span.start + length * i // count for i in range(count + 1)]
    return [slice(start, stop) for start, stop in zip(edges, edges[1:])]


def read_region(reader: Reader, shape: Shape, count: int, area: Area, protected: Area | None,
                has_attractors: bool) -> Region:
    frames = []
    for index in range(count):
        if index == 0 or not reader.bits(1):
            levels = read_levels(reader, shape)
            tolerance = 0 if area is protected else reader.uniform(len(levels))
        frames.append(FrameCode(levels, tolerance, has_attractors and bool(reader.bits(1))))
    sections = [(rows, columns) for rows in cut(area[0]) for columns in cut(area[1])]
    bits = reader.uniform(24)
    lengths = [reader.bits(bits) for _ in range(count * shape.channels * len(sections))]
    return Region(sections, frames, lengths, None if area is protected else protected)


def read_header(code: bytes, shape: Shape, count: int, has_attractors: bool) -> list[Region]:
    reader = Reader(code)
    areas = [(slice(0, shape.height), slice(0, shape.width))] if reader.bits(1) else []
    require(bool(areas) or has_attractors, "a layer without attractors is not bounded")
    protected = None
    if reader.bits(1):
        x, y = reader.uniform(shape.width), reader.uniform(shape.height)
        width, height = 1 + reader.uniform(shape.width - x), 1 + reader.uniform(shape.height - y)
        protected = (slice(y, y + height), slice(x, x + width))
        areas.append(protected)
    return [read_region(reader, shape, count, area, protected, has_attractors) for area in areas]


def nearest_ranks(levels: Array, values: Array) -> Array:
    return np.searchsorted(levels[:-1] + levels[1:], 2 * values)


def decode_region(region: Region, codes: list[bytes], attractors: Array | None,
                  paddings: list[Padding | None], frames: Array) -> None:
    channels = [0] if frames.shape[1] == 1 else [1, 0, 2]
    done: dict[tuple[int, int, int], Decoded] = {}
    for index, (frame, padding) in enumerate(zip(region.frames, paddings)):
        passed_over = padding.mask.copy() if padding else np.zeros(frames.shape[2:], bool)
        if region.passed_over:
            passed_over[region.passed_over] = True
        padding_ranks = range(*np.searchsorted(frame.levels, (padding.lowest, padding.highest + 1))
                              ) if padding else range(0)
        for order, channel in enumerate(channels):
            guides = ([(index - 1, 0), (index - 2, 0)], [(index, 0), (index - 1, 1)],
                      [(index, 1), (index, 0)])[order]
            for section, area in enumerate(region.sections):
                done[index, order, section] = decoded = StreamDecoder(Stream(
                    code=codes.pop(0),
                    passed_over=passed_over[area],
                    top=len(frame.levels) - 1,
                    tolerance=frame.tolerance,
                    anchored=frame.anchored,
                    is_chroma=order > 0,
                    attractor=None if attractors is None
                    else nearest_ranks(frame.levels, attractors[index, channel][area]),
                    guides=(done.get((*guides[0], section)), done.get((*guides[1], section))),
                    guide_weights=done[index - 1, order, section].applied if index > 1 else None,
                    padding_ranks=padding_ranks,
                )).decode()
                frames[index, channel][area] = frame.levels.take(decoded.p // 16, mode="clip")


def decode(layer: bytes, shape: Shape, attractors: Array | None,
           paddings: list[Padding | None]) -> Array:
    """Frames by channels by rows by columns, before the padding masks are applied."""
    position = 4 + int.from_bytes(layer[:4], "little")
    regions = read_header(layer[4:position], shape, len(paddings), attractors is not None)
    size = (len(paddings), shape.channels, shape.height, shape.width)
    frames = np.zeros(size, np.int64) if attractors is None else attractors.copy()
    for region in regions:
        codes = []
        for length in region.lengths:
            codes.append(layer[position:position + length])
            position += length
        decode_region(region, codes, attractors, paddings, frames)
    require(position == len(layer), "the streams do not fill the layer")
    return frames
