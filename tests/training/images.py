"""Writes the images that the priors are trained on into a folder.

They come from Debian's python3-skimage, python3-pydicom and mricron-data.
"""

import sys
from pathlib import Path

import nibabel
import numpy
import pydicom
import skimage
from PIL import Image

SIDE = 512
PHOTOGRAPHS = ["camera.png", "cell.png", "moon.png", "ihc.png", "retina.jpg", "coins.png"]
SCANS = ["J2K_pixelrep_mismatch.dcm", "693_J2KI.dcm"]
TEMPLATES = Path("/usr/share/mricron/templates")


def save(pixels: numpy.ndarray, path: Path) -> None:
    """Keeps the middle of a large image."""
    top, left = (max(0, (length - SIDE) // 2) for length in pixels.shape)
    pixels = pixels[top : top + SIDE, left : left + SIDE].astype(numpy.int32)
    pixels -= pixels.min()
    header = f"P5 {pixels.shape[1]} {pixels.shape[0]} {max(256, pixels.max())}\n"
    path.write_bytes(header.encode() + pixels.astype(">u2").tobytes())


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in PHOTOGRAPHS:
        image = Image.open(Path(skimage.__file__).parent / "data" / name).convert("L")
        save(numpy.asarray(image), folder / f"{name}.pgm")
    for name in SCANS:
        path = Path(pydicom.__file__).parent / "data" / "test_files" / name
        save(pydicom.dcmread(path).pixel_array, folder / f"{name}.pgm")
    for name in ["ch2", "ch2better"]:
        volume = numpy.asarray(nibabel.load(TEMPLATES / f"{name}.nii.gz").dataobj)
        for axis in range(3):
            middle = volume.take(volume.shape[axis] * 5 // 9, axis)
            save(middle.T, folder / f"{name}-{axis}.pgm")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
