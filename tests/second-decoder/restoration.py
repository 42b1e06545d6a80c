"""docs/fractal-code.md, "Restoration"."""

import numpy as np

from arithmetic import Array, all_within, round_shift
from strip import Leaf, Plane

WIDE_TAPS = [(1, 0), (0, 1), (1, 1), (1, -1), (2, 0), (0, 2), (2, 1), (1, 2), (2, -1), (1, -2)]
NARROW_TAPS = WIDE_TAPS[:3]
LARGEST_CLIP = 1 << 18


def shifted(pixels: Array, x: Array, y: Array) -> Array:
    return pixels[y.clip(0, pixels.shape[0] - 1), x.clip(0, pixels.shape[1] - 1)]


def curvature(pixels: Array, dx: int, dy: int) -> Array:
    """For each pixel, that of its cell."""
    y, x = np.mgrid[-1:pixels.shape[0] + 1, -2:pixels.shape[1] + 2]
    each = np.abs(2 * shifted(pixels, x, y) - shifted(pixels, x - dx, y - dy)
                  - shifted(pixels, x + dx, y + dy))
    cells = np.lib.stride_tricks.sliding_window_view(each, (6, 8))[::4, ::4].sum((2, 3))
    return cells.repeat(4, 0).repeat(4, 1)


def deblocking_taps(pixels: Array, leaves: list[Leaf], step: int) -> Array:
    taps = np.zeros((2, *pixels.shape), np.int64)
    for leaf in leaves:
        size, r = 1 << leaf.level, min(leaf.level - 1, 3)
        n = np.arange(size)
        for view, out, x, y in ((pixels, taps, leaf.x, leaf.y),
                                (pixels.T, taps.swapaxes(1, 2), leaf.y, leaf.x)):
            for first, inward in ((x, 1), (x + size - 1, -1)):
                if not 0 <= first - inward < view.shape[1]:
                    continue
                p1, p0, q0, q1 = (view[y:y + size, first + k * inward, None]
                                  for k in (1, 0, -1, -2))
                jump = all_within((3 * (q0 - p0) - (q1 - p1)) >> 1, min(step // 2, LARGEST_CLIP))
                out[0][y:y + size, first + n * inward] += jump * (n == 0)
                out[1][y:y + size, first + n * inward] += jump * np.maximum((1 << r) - n, 0) >> r
    return taps


def restore(pixels: Array, leaves: list[Leaf], plane: Plane) -> Array:
    across, down, falling, rising = (curvature(pixels, *d)
                                     for d in ((1, 0), (0, 1), (1, 1), (-1, 1)))
    straight, slanted = np.sort([across, down], 0), np.sort([falling, rising], 0)
    diagonal = slanted[1] * straight[0] > straight[1] * slanted[0]
    least, most = np.where(diagonal, slanted, straight)
    strength = 1 * (2 * most > 3 * least) + (most > 3 * least)
    activity = sum(limit * plane.step < across + down for limit in (6, 18, 50, 140))
    classes = 5 * activity + np.where(strength, strength + 2 * diagonal, 0)

    y, x = np.indices(pixels.shape)
    taps = []
    for offsets, limit in ((WIDE_TAPS, 5 * plane.step), (NARROW_TAPS, plane.step // 4)):
        for a, b in offsets:
            signed = np.where(falling > rising, -b, b)
            dx, dy = np.where(across > down, signed, a), np.where(across > down, a, signed)
            taps.append(sum(all_within(shifted(pixels, x + way * dx, y + way * dy) - pixels,
                                       min(limit, LARGEST_CLIP)) for way in (1, -1)))
    taps.extend(deblocking_taps(pixels, leaves, plane.step))
    gain = round_shift((plane.weights[classes] * np.dstack(taps)).sum(2), 7)
    return (pixels + gain).clip(plane.low, plane.high)
