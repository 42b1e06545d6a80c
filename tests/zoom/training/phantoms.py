"""Random images to train the magnifier on: shapes or a photograph, as some scanner would see them."""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw

SIDE = 256
FINE = 2 * SIDE  # of the scene that the scanner sees

DOWN, ACROSS = np.meshgrid(
    np.fft.fftfreq(FINE, 0.5), np.fft.rfftfreq(FINE, 0.5), indexing="ij"
)  # cycles a pixel
RADIUS = np.hypot(ACROSS, DOWN).astype("f4")


def between(rng: Generator, low: float, high: float) -> float:
    """Uniform in the logarithm."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def noise(rng: Generator, response: np.ndarray) -> np.ndarray:
    phases = rng.standard_normal((*RADIUS.shape, 2), "f4").view("c8")[..., 0]
    field = np.fft.irfft2(phases * response.astype("f4"))
    return field / field.std()


def texture(rng: Generator) -> np.ndarray:
    return noise(rng, (RADIUS + between(rng, 0.004, 0.05)) ** -rng.uniform(1, 2.5))


def draw_shapes(rng: Generator) -> np.ndarray:
    """Overlapping organs of every size, some with walls, and vessels across them."""
    side = 2 * FINE
    canvas = Image.new("F", (side, side))
    pen = ImageDraw.Draw(canvas)
    least, tail = between(rng, 4, 40), rng.uniform(0, 1.2)
    vessels, walls = rng.uniform(0, 0.7) ** 2, rng.uniform(0, 0.5)
    turn = np.linspace(0, 2 * np.pi, 97)
    sizes = least * rng.uniform(0.0005, 1, int(between(rng, 25, 500))) ** -0.75
    for size in np.sort(np.minimum(sizes, side / 2))[::-1]:
        grey = rng.normal() * np.exp(tail * rng.normal())
        orders = np.arange(2, 8)[:, None]
        waves = rng.normal(size=(6, 1)) * np.cos(orders * turn + rng.uniform(0, 7, (6, 1)))
        curve = size * np.exp(1j * turn + rng.uniform(0, 0.5) * (waves / orders**1.3).sum(0))
        if rng.random() < 0.1:
            curve = curve[:: rng.choice([16, 24, 32])]
        curve = (curve.real + 1j * curve.imag * between(rng, 0.25, 1)) * np.exp(7j * rng.random())
        is_vessel = rng.random() < vessels
        curve = (curve[:40] * 4 if is_vessel else curve) + complex(*rng.uniform(0, side, 2))
        points = curve.view("f8").tolist()
        if not is_vessel:
            pen.polygon(points, grey)
        if is_vessel or rng.random() < walls:
            pen.line(points, grey + rng.normal(), int(between(rng, 2, 20)))
    return np.asarray(canvas.reduce(2))


def draw_level_sets(rng: Generator) -> np.ndarray:
    """Folds and trabeculae: a smooth field, cut into a few tissues."""
    field = noise(rng, (1 + (RADIUS / between(rng, 0.008, 0.06)) ** 2) ** -rng.uniform(1.2, 2.5))
    slope = np.hypot(*np.gradient(field)).mean() * between(rng, 0.7, 4)
    return sum(rng.normal() * np.tanh((field - rng.normal()) / slope) for _ in range(3))


def crop_photograph(rng: Generator, photograph: Image.Image) -> np.ndarray:
    side = rng.uniform(0.4, 1) * min(photograph.size)
    left, top = (rng.uniform(0, length - side) for length in photograph.size)
    box = (left, top, left + side, top + side)
    return np.asarray(photograph.resize((FINE, FINE), Image.LANCZOS, box))


def choose_response(rng: Generator) -> np.ndarray:
    """A camera's blur, a CT's reconstruction kernel, or an MR's truncated k-space."""
    stretch = between(rng, 0.7, 1.4) if rng.random() < 0.3 else 1
    radius = np.hypot(ACROSS * stretch, DOWN / stretch)
    kind = rng.random()
    if kind < 0.3:
        return np.exp(-((radius / between(rng, 0.12, 0.9)) ** rng.uniform(1.3, 2)))
    if kind < 0.7:
        relative = radius / between(rng, 0.12, 0.6)
        boost = 1 + max(rng.uniform(-2, 2), 0) * relative**2
        return boost * np.exp(-(relative ** rng.uniform(2, 4)))
    if rng.random() < 0.6:
        radius = np.maximum(ACROSS * stretch, abs(DOWN) / stretch)
    relative = radius / between(rng, 0.16, 0.6)
    return np.exp(-rng.uniform(0, 1.5) * relative**2) / (1 + relative ** between(rng, 12, 50))


def draw_graphics(rng: Generator, image: np.ndarray) -> np.ndarray:
    """Boxes, gratings and text on whole pixels, as in test patterns and burnt-in annotation."""
    canvas = Image.fromarray(image.astype("f4"))
    pen, letters = ImageDraw.Draw(canvas), np.array(list("0123456789%ABCDEHKLMPRS/.:cmsx  "))
    pen.fontmode = "1"
    for _ in range(int(between(rng, 5, 60))):
        x, y = (int(place) for place in rng.integers(-20, SIDE, 2))
        width, height = (int(between(rng, 1, 120)) for _ in range(2))
        grey, kind = rng.uniform(-3, 3), rng.random()
        if kind < 0.65:
            pen.rectangle((x, y, x + width - 1, y + height - 1), grey)
        elif kind < 0.75:
            bar = int(between(rng, 1, 10))
            for left in range(x, x + 50, 2 * bar):
                pen.rectangle((left, y, left + bar - 1, y + 40), grey)
        else:
            pen.text((x, y), "".join(rng.choice(letters, 8)), grey, font_size=rng.integers(9, 24))
    return np.asarray(canvas).T if rng.random() < 0.5 else np.asarray(canvas)


def make_phantom(rng: Generator, photographs: list[Image.Image]) -> np.ndarray:
    kind = rng.random()
    if kind < 0.25:
        scene = crop_photograph(rng, photographs[rng.integers(len(photographs))])
    else:
        scene = draw_shapes(rng) if kind < 0.85 else draw_level_sets(rng)
        scene = scene / scene.std() + between(rng, 0.02, 1) * texture(rng)
    scene = scene / scene.std()
    response = choose_response(rng).astype("f4")
    image = np.fft.irfft2(np.fft.rfft2(scene) * response)

    # Filtered back-projection gives noise a ramp.
    grain = noise(rng, response * (RADIUS + 0.02) ** rng.choice([0, 0.5]) * (RADIUS < 0.7))
    if rng.random() < 0.3:
        grain *= np.exp(0.4 * np.clip(image - image.mean(), -3, 3))
    image = (image + between(rng, 0.003, 0.5) * grain)[::2, ::2]
    if rng.random() < 0.4:
        image = image + between(rng, 0.003, 0.7) * rng.standard_normal(image.shape)

    # Air, a saturated detector, or padding: a flat region, with a soft or a sharp border.
    kind = rng.random()
    if kind < 0.12:
        image = np.maximum(image, np.quantile(image, rng.uniform(0.05, 0.6)))
    elif kind < 0.17:
        outside = np.hypot(*(np.indices(image.shape) - rng.uniform(0, SIDE, (2, 1, 1))))
        image[outside > rng.uniform(0.4, 0.8) * SIDE] = image.min()
    elif kind < 0.24:
        image = draw_graphics(rng, image * (rng.random() < 0.4))
    return np.round(image * between(rng, 20, 1000)).astype("f4")
