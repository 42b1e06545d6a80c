"""Decodes the program's files with a decoder that was written from the docs alone, and compares the
pixels with the program's. A failure means that the format and its docs have parted. Prints TAP."""

import os
import struct
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

try:
    import numpy as np
except ImportError:
    print("1..0 # SKIP NumPy is not installed")
    sys.exit()

import container
from group import GroupDecoder

PADDING = -2000


def scan(count, height, width, seed=1):
    """A drifting disc with stripes, a repeated pattern and noise, in 12 bits."""
    random = np.random.default_rng(seed)
    z, y, x = np.indices((count, height, width))
    u, v = x - width / 2 + 1.5 * z, y - height / 2 - 0.5 * z
    disc = u * u + v * v < (min(width, height) / 2.5 + z) ** 2
    pattern = np.kron(random.integers(0, 2, (4, 4)), np.ones((3, 3)))[y % 12, x % 12]
    stripes = 300 * np.sin(u * v / 90 + u / 3)
    inside = 1800 + stripes + 500 * (np.sin(3 * np.arctan2(v, u)) > 0)
    return (np.where(disc, inside, 300 + 4 * x + 700 * pattern)
            + random.normal(0, 25, x.shape) * (x > 7)).astype(np.int64)[:, None]


def colour(count, height, width):
    grey = scan(count, height, width)
    other = scan(count, height, width, 2)
    return np.concatenate([grey // 16, (grey + other) // 40, 250 - grey // 12], 1)


def padded(count, height, width, span):
    """Signed, with corners of `span` padding values that change from the third slice on. The other
    values lie close on both sides of those."""
    frames = scan(count, height, width) // 40 + PADDING - 25
    z, _, y, x = np.indices(frames.shape)
    outside = (x - width / 2) ** 2 + (y - height / 2) ** 2 > (width / 2 - z // 2) ** 2
    frames = np.where(frames >= PADDING, frames + span, frames)
    return np.where(outside, PADDING + (x // 3 + y // 2) % span, frames)


def element(tag, vr, value):
    value += bytes(len(value) % 2)
    length = struct.pack("<xxI" if vr in (b"OB", b"OW") else "<H", len(value))
    return struct.pack("<HH", tag >> 16, tag & 0xFFFF) + vr + length + value


def write_dicom(path, frames, padding_span):
    count, channels, height, width = frames.shape
    bits, signed = 8 if channels == 3 else 16, int(frames.min() < 0)
    words = {0x00280002: channels, 0x00280006: 0, 0x00280010: height, 0x00280011: width,
             0x00280100: bits, 0x00280101: min(bits, 12), 0x00280102: min(bits, 12) - 1,
             0x00280103: signed}
    elements = {tag: (b"US", struct.pack("<H", value)) for tag, value in words.items()}
    elements[0x00080016] = (b"UI", b"1.2.840.10008.5.1.4.1.1.7")
    elements[0x00080018] = (b"UI", b"2.25.1")
    elements[0x00280004] = (b"CS", b"RGB " if channels == 3 else b"MONOCHROME2 ")
    elements[0x00280008] = (b"IS", b"%2d" % count)
    if padding_span:
        elements[0x00280120] = (b"SS", struct.pack("<h", PADDING))
        elements[0x00280121] = (b"SS", struct.pack("<h", PADDING + padding_span - 1))
    pixels = frames.transpose(0, 2, 3, 1).astype("u1" if bits == 8 else "<i2")
    elements[0x7FE00010] = (b"OB" if bits == 8 else b"OW", pixels.tobytes())
    meta = element(0x00020010, b"UI", b"1.2.840.10008.1.2.1")
    path.write_bytes(bytes(128) + b"DICM" + element(0x00020000, b"UL", struct.pack("<I", len(meta)))
                     + meta + b"".join(element(tag, *elements[tag]) for tag in sorted(elements)))


def read_dicom(path, like):
    """The pixels that end a file of the program's."""
    count, channels, height, width = like.shape
    dtype = np.dtype("u1" if channels == 3 else "<i2")
    pixels = np.frombuffer(path.read_bytes()[-like.size * dtype.itemsize:], dtype)
    return pixels.reshape(count, height, width, channels).transpose(0, 3, 1, 2)


def run(folder, words):
    subprocess.run([os.environ["FSC_TEST_CLI"], *words.split(), "--backend", "cpu"], cwd=folder,
                   check=True, stdout=subprocess.DEVNULL)


def name_tools(decoder):
    """What the encoder has used, so that the cases can be seen to cover the format."""
    tools = {f"form {decoder.form}"}
    for leaf in decoder.leaves:
        tools |= {f"level {leaf.level}", f"refs {leaf.motion.refs}", f"blur {leaf.motion.blur}",
                  f"blend {leaf.motion.blend}", f"edge {leaf.edge}", f"transform {leaf.transform}"}
        tools |= {f"map in patch {mapping.domain >> 11}" for mapping in leaf.maps}
        tools |= {f"map blur {mapping.blur}" for mapping in leaf.maps}
    return tools


def check(frames, options, padding_span=0):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_dicom(folder / "in.dcm", frames, padding_span)
        run(folder, f"encode in.dcm -o coded.fsc {options}")
        run(folder, "decode coded.fsc -o out.dcm")
        expected = read_dicom(folder / "out.dcm", frames)
        shape, groups = container.read((folder / "coded.fsc").read_bytes())
    decoders = [GroupDecoder(group.code, shape, len(group.checksums)) for group in groups]
    actual = np.concatenate([decoder.decode() for decoder in decoders])
    np.testing.assert_array_equal(actual, expected)
    assert [container.checksum_frame(frame, shape) for frame in actual] == [
        checksum for group in groups for checksum in group.checksums]
    return set().union(*map(name_tools, decoders))


CASES = {
    "fractal": (scan(1, 90, 100), "--bpp 2"),
    "fractal-series": (scan(5, 48, 60), "--bpp 1.5"),
    "fractal-colour": (colour(2, 40, 50), "--bpp 2"),
    "fractal-without-maps": (scan(3, 40, 44), "--bpp 1.5 --no-maps"),
    "detail": (scan(1, 100, 90), "--detail --psnr 44"),
    "detail-series": (scan(7, 48, 60), "--detail --psnr 40"),
    "detail-coarse": (scan(4, 96, 96), "--detail --psnr 27"),
    "detail-tiles": (scan(2, 140, 170), "--detail --psnr 32 --effort fast"),
    "fractal-tiles": (scan(2, 164, 170), "--bpp 0.6 --effort fast"),
    "detail-two-groups": (scan(18, 20, 26), "--detail --psnr 38 --effort fast"),
    "detail-colour": (colour(3, 40, 50), "--detail --psnr 36 --effort exhaustive"),
    "detail-padded": (padded(4, 40, 40, 1), "--detail --bpp 1.5", 1),
    "detail-protected": (scan(3, 40, 40), "--detail --psnr 34 --protect 9,7,14,12"),
    "paper": (scan(1, 48, 48), "--preset paper"),
    "cmu": (scan(1, 30, 42), "--preset cmu"),
    "lossless": (scan(4, 12, 20), "--max-error 0"),
    "lossless-colour": (colour(3, 10, 12), "--max-error 0"),
    "lossless-sparse": (scan(2, 16, 20) // 37 * 37, "--max-error 0"),
    "lossless-still": (scan(1, 12, 16).repeat(2, 0) + 9 * np.eye(12, 16, 3, int) * [[[[0]]], [[[1]]]],
                       "--max-error 0"),
    "lossless-sections": (scan(1, 3, 262), "--max-error 0"),
    "bounded": (scan(3, 12, 20), "--max-error 6"),
    "bounded-padded": (padded(4, 20, 20, 5), "--max-error 4", 5),
    "bounded-protected": (scan(2, 20, 20), "--max-error 9 --protect 3,4,10,8"),
    "bounded-over-maps": (scan(3, 16, 16), "--detail --bpp 6 --max-error 20"),
    "bounded-anchored": (scan(2, 20, 24), "--detail --psnr 42 --max-error 70"),
    "grey-bound": (scan(2, 12, 16), "--max-grey-error 2 --window 1800,1200"),
}

TOOLS = {f"{tool} {value}" for tool, values in {
    "form": range(4), "level": range(2, 6), "refs": range(4), "blur": range(3), "blend": range(4),
    "edge": (0, 1, 2, 10, 18, 26), "transform": range(4),
    "map in patch": range(2), "map blur": range(2),
}.items() for value in values}


def main():
    failures, tools = 0, set()
    print(f"1..{len(CASES) + 1}")
    for number, (name, case) in enumerate(CASES.items(), 1):
        try:
            tools |= check(*case)
            print(f"ok {number} /second-decoder/{name}")
        except Exception:
            traceback.print_exc(-1)
            print(f"not ok {number} /second-decoder/{name}")
            failures += 1
    unused = sorted(TOOLS - tools)
    print("not ok" if unused else "ok", len(CASES) + 1, "/second-decoder/every-tool-is-used", *unused)
    return int(bool(failures or unused))


if __name__ == "__main__":
    sys.exit(main())
