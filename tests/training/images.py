"""Writes the images and volumes that the priors are trained on into a folder.

They come from Debian's python3-skimage, python3-pydicom, mricron-data and invesalius-examples.
"""

import sys
import tarfile
from pathlib import Path

import nibabel
import numpy
import pydicom
import skimage
import tifffile
from PIL import Image
from skimage import filters, transform

SIDE = 384
SLICES = 8
PHOTOGRAPHS = ["camera.png", "cell.png", "moon.png", "ihc.png", "retina.jpg", "text.png"]
SCANS = ["J2K_pixelrep_mismatch.dcm", "693_J2KI.dcm"]
TEMPLATES = Path("/usr/share/mricron/templates")
CRANIUM = Path("/usr/share/doc/invesalius-examples/examples/Cranium.inv3")


def save(pixels: numpy.ndarray, path: Path) -> None:
    """Keeps the middle of large frames."""
    top, left = (max(0, (length - SIDE) // 2) for length in pixels.shape[-2:])
    pixels = pixels[..., top : top + SIDE, left : left + SIDE].astype(float)
    whole = (pixels - pixels.min()).round().astype(numpy.uint16)
    tifffile.imwrite(path.with_suffix(".tif"), whole, photometric="minisblack")


def rescan(volume: numpy.ndarray, deviation: float, blur: float) -> numpy.ndarray:
    """As a scanner with finer pixels would show it: enlarged, with noise that its kernel has blurred."""
    large = transform.rescale(volume.astype(float), (1, 1.5, 1.5), order=3)
    noise = numpy.random.default_rng(1).normal(size=large.shape)
    noise = filters.gaussian(noise, (0.4, blur, blur)) - 0.7 * filters.gaussian(noise, (0.4, 2, 2))
    return large + deviation * noise / noise.std()


def read_cranium() -> numpy.ndarray:
    with tarfile.open(CRANIUM) as archive:
        member = next(name for name in archive.getnames() if name.endswith("matrix.dat"))
        return numpy.frombuffer(archive.extractfile(member).read(), "<i2").reshape(-1, 256, 256)


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in PHOTOGRAPHS:
        image = Image.open(Path(skimage.__file__).parent / "data" / name).convert("L")
        save(numpy.asarray(image), folder / name)
    for name in SCANS:
        path = Path(pydicom.__file__).parent / "data" / "test_files" / name
        save(pydicom.dcmread(path).pixel_array, folder / name)
    cranium = read_cranium()
    brain = numpy.asarray(nibabel.load(TEMPLATES / "ch2.nii.gz").dataobj).T.astype(float) * 8
    save(cranium[20 : 20 + SLICES], folder / "ct")
    save(cranium[10 : 10 + 3 * SLICES : 3], folder / "ct-thick")
    save(rescan(cranium[30 : 30 + SLICES], 20, 0.8), folder / "ct-noisy")
    save(rescan(cranium[16:17], 10, 1.0), folder / "ct-slice")
    save(brain[70 : 70 + SLICES], folder / "mr")
    save(rescan(brain[90 : 90 + SLICES], 15, 0.6), folder / "mr-noisy")
    save(rescan(brain[60:61], 10, 1.0), folder / "mr-slice")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
