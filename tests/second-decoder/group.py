"""A group of slices: docs/fractal-code.md, "The hierarchy" and "The header"."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

import bounded
import classic
import padding
import tables
from arithmetic import Array, BitModel, all_within, fresh, require
from header import CANVAS_BITS, HeaderReader, to_samples
from leaf import Canvas
from restoration import restore
from shape import Shape
from strip import ROOT, Leaf, Plane, read_leaves

FRACTAL, DETAIL, CLASSIC, BOUNDED_ALONE = range(4)


@dataclass
class Slice:
    index: int
    parent: Slice | None
    references: list[Slice | None]
    planes: list[Plane] = field(default_factory=list)
    restored: list[Array] = field(default_factory=list)


def order_slices(count: int) -> list[Slice]:
    """By depth, and within a depth by index."""
    slices: dict[int, Slice] = {}
    runs: list[tuple[int, int, Slice | None]] = [(0, count, None)]
    for first, end, parent in runs:
        if first < end:
            index = (first + end) // 2
            slices[index] = middle = Slice(index, parent, [slices.get(first - 1), slices.get(end)])
            runs += [(first, index, middle), (index + 1, end, middle)]
    return list(slices.values())


class GroupDecoder:
    def __init__(self, code: bytes, shape: Shape, count: int) -> None:
        self.header, self.shape, self.count = HeaderReader(code), shape, count
        self.same_step, self.changed, self.change = BitModel(), fresh(2), [fresh(12), fresh(12)]
        self.form = self.header.uniform(4)
        self.leaves: list[Leaf] = []

    def read_filter(self, parent: Plane | None) -> Array:
        header = self.header
        weights = np.array(parent.weights if parent else tables.read("default-filter.inc"))
        for row in weights.reshape(25, 15):
            if header.bit(self.changed[parent is not None]):
                changes = [header.sign(header.number(self.change[t >= 2], 255)) for t in range(15)]
                row[:] = all_within(row + changes, 127)
        return weights.reshape(25, 15)

    def read_plane(self, parent: Plane | None, refs: int, limits: list[int], tile: int) -> Plane:
        header = self.header
        width, height = (-(-extent // 8) * 8 for extent in (self.shape.width, self.shape.height))
        step = parent.step if parent and header.bit(self.same_step) else header.count()
        return Plane(width, height, *limits, int(self.form == DETAIL), tile, refs, step,
                     has_maps=bool(header.uniform(2)), weights=self.read_filter(parent),
                     strips=header.strips(-(-height // ROOT)))

    def decode_slices(self) -> Array:
        header, bits = self.header, self.shape.depth_bits
        across = self.count > 1 and header.uniform(2)
        tile = 128 << header.uniform(4)
        first_limits = [header.bits(bits) << CANVAS_BITS - bits for _ in range(2)]
        slices = order_slices(self.count)
        for each in slices:
            refs = sum(1 << i for i, other in enumerate(each.references) if other and across)
            for i in range(self.shape.channels):
                plane = self.read_plane(each.parent.planes[i] if each.parent else None, refs,
                                        [0, (1 << CANVAS_BITS) - 1] if i else first_limits, tile)
                canvas = Canvas(plane, [other and other.restored[i] for other in each.references])
                leaves = read_leaves(plane)
                for leaf in leaves:
                    canvas.draw(leaf)
                each.planes.append(plane)
                each.restored.append(restore(canvas.pixels, leaves, plane))
                self.leaves += leaves
        slices.sort(key=lambda each: each.index)
        return np.array([to_samples(each.restored, self.shape) for each in slices])

    def read_masks(self) -> list[padding.Padding | None]:
        masks, mask = [], None
        for _ in range(self.count):
            if not self.header.uniform(2):
                is_new = mask is None or self.header.uniform(2)
                mask = padding.read(self.header.part(), self.shape) if is_new else None
            masks.append(mask)
        return masks

    def apply_masks(self, frames: Array, masks: list[padding.Padding | None]) -> Array:
        return np.array([mask.apply(frame, self.shape) if mask else frame
                         for frame, mask in zip(frames, masks)])

    def decode(self) -> Array:
        """Frames by channels by rows by columns."""
        header, shape, frames = self.header, self.shape, None
        if self.form in (FRACTAL, DETAIL):
            frames = self.decode_slices()
        elif self.form == CLASSIC:
            frames = classic.decode(header.part(), shape)[None]
        masks = self.read_masks()
        if frames is not None:
            frames = self.apply_masks(frames, masks)
        if frames is None or header.uniform(2):
            header.count()  # the bound and the protected region, which the layer has too
            if header.uniform(2):
                x, y = header.uniform(shape.width), header.uniform(shape.height)
                header.uniform(shape.width - x)
                header.uniform(shape.height - y)
            frames = self.apply_masks(bounded.decode(header.part(), shape, frames, masks), masks)
        require(not header.parts.rest(), "the parts do not fill the group")
        return frames
