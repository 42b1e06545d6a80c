"""Trains the magnifier's networks, and writes codec/zoom/weights.inc.

    ninja -C build tests/zoom/libnetwork-input.so
    python3 tests/zoom/training/train.py build/tests/zoom/libnetwork-input.so OUT.inc PHOTOGRAPH...

docs/zoom.md names the photographs. Needs NumPy and Pillow 10.1, and five minutes of one core.
"""

import ctypes
import sys
from pathlib import Path

import numpy as np
from phantoms import make_phantom
from PIL import Image

# As in codec/zoom/network.h.
PATCH, SIGNALS, BANDS, FILTERS, HIDDEN, LANES, STRENGTH_LIMIT = 49, 57, 8, 48, 32, 8, 8
INPUTS = SIGNALS + BANDS + 1

PHANTOMS, SAMPLES_EACH, STEPS, BATCH, RATE = 1100, 1500, 45000, 1024, 4e-3

Network = list[np.ndarray]  # filters, first, second, gains, details

CELL_TO_PARTS = np.array([[1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]], "f4")


def make_interpolation() -> np.ndarray:
    """fsc_detail_interpolate (), as a matrix over the signals."""
    slope, same = np.array([0.011, -0.054, 0.208, 0, -0.208, 0.054, -0.011]), np.eye(7)[3]
    patches = [np.outer(same, slope), np.outer(slope, same), np.outer(slope, slope)]
    return np.pad(np.reshape(patches, (3, PATCH)).T, ((0, SIGNALS - PATCH), (0, 0))).astype("f4")


INTERPOLATION = make_interpolation()


def describe(library: ctypes.CDLL, image: np.ndarray) -> np.ndarray:
    """An FscNetworkInput for each pixel."""
    image = np.ascontiguousarray(image, "f4")
    inputs = np.empty((image.size, INPUTS), "f4")
    library.fsc_describe_pixels(image.ctypes, image.shape[1], image.shape[0], inputs.ctypes)
    return inputs


def to_cells(image: np.ndarray) -> np.ndarray:
    return image.reshape(len(image) // 2, 2, -1, 2).swapaxes(1, 2).reshape(-1, 4)


def halve(image: np.ndarray) -> np.ndarray:
    return to_cells(image).mean(1).reshape(len(image) // 2, -1)


def layer(inputs: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return inputs @ matrix[:-1] + matrix[-1]


def forward(network: Network, signals: np.ndarray, spectrum: np.ndarray) -> list[np.ndarray]:
    """Every layer's values, for signals in units of their contrast."""
    responses = signals @ network[0]
    sizes = abs(responses)
    strengths = np.hstack([sizes / (1 + sizes / STRENGTH_LIMIT), spectrum])
    first = np.maximum(layer(strengths, network[1]), 0)
    second = np.maximum(layer(first, network[2]), 0)
    gains = layer(second, network[3])
    return [responses, strengths, first, second, gains, (gains * responses) @ network[4]]


def backward(
    network: Network, signals: np.ndarray, values: list[np.ndarray], slope: np.ndarray
) -> Network:
    responses, strengths, first, second, gains, _ = values
    of_products = slope @ network[4].T
    of_gains = of_products * responses
    of_second = of_gains @ network[3][:-1].T * (second > 0)
    of_first = of_second @ network[2][:-1].T * (first > 0)
    of_strengths = of_first @ network[1][:FILTERS].T
    of_sizes = of_strengths * (1 - strengths[:, :FILTERS] / STRENGTH_LIMIT) ** 2
    of_responses = of_products * gains + of_sizes * np.copysign(np.float32(1), responses)
    pairs = [(strengths, of_first), (first, of_second), (second, of_gains)]
    hidden = [np.vstack([inputs.T @ outputs, outputs.sum(0)]) for inputs, outputs in pairs]
    return [signals.T @ of_responses, *hidden, (gains * responses).T @ slope]


def double(library: ctypes.CDLL, network: Network, image: np.ndarray) -> np.ndarray:
    inputs = describe(library, image)
    signals, contrast = inputs[:, :SIGNALS], inputs[:, -1:]
    missed = forward(network, signals / contrast, inputs[:, SIGNALS:-1])[-1] * contrast
    cells = (signals @ INTERPOLATION + missed) @ CELL_TO_PARTS + image.reshape(-1, 1)
    return cells.reshape(*image.shape, 2, 2).swapaxes(1, 2).reshape(2 * len(image), -1)


def draw_samples(
    rng: np.random.Generator, library: ctypes.CDLL, source: np.ndarray, truth: np.ndarray
) -> np.ndarray:
    """Rows of signals, spectrum, target and weight. The loss is each image's squared error over
    that of interpolation, so that a smooth image counts as much as a noisy one."""
    inputs = describe(library, source)
    missed = to_cells(truth) @ CELL_TO_PARTS.T / 4 - inputs[:, :SIGNALS] @ INTERPOLATION
    errors = (missed**2).sum(1) + ((halve(truth) - source) ** 2).ravel() + 0.01
    chances = (errors / errors.mean() + 1) / 2
    chosen = rng.choice(len(inputs), SAMPLES_EACH, p=chances / chances.sum())
    inputs, contrast = inputs[chosen], inputs[chosen, -1:]
    inputs[:, :SIGNALS] /= contrast
    weights = contrast**2 / errors.mean() / chances[chosen, None]
    return np.hstack([inputs[:, :-1], missed[chosen] / contrast, weights], dtype="f4")


def train(rng: np.random.Generator, samples: np.ndarray) -> Network:
    """Adam, on signals that are partly whitened: neighbouring pixels are too alike to learn from."""
    rng.shuffle(samples)
    some = samples[:200000, :SIGNALS]
    some = some / np.linalg.norm(some, axis=1, keepdims=True).clip(10) * 20
    variances, axes = np.linalg.eigh(some.T @ some / len(some))
    whitening = (axes / np.sqrt(variances + 0.01)).astype("f4")
    samples[:, :SIGNALS] = samples[:, :SIGNALS] @ whitening

    shapes = [(SIGNALS, FILTERS), (FILTERS + BANDS + 1, HIDDEN), (HIDDEN + 1, HIDDEN)]
    shapes += [(HIDDEN + 1, FILTERS), (FILTERS, 3)]
    network = [rng.standard_normal(shape, "f4") * 0.7 / shape[0] ** 0.5 for shape in shapes]
    network[3][-1], network[4] = 1, network[4] * 0.02
    means, squares = ([np.zeros_like(matrix) for matrix in network] for _ in range(2))
    for step in range(STEPS):
        start = rng.integers(len(samples) - BATCH)
        signals, spectrum, target, weight = np.split(
            samples[start : start + BATCH], [SIGNALS, INPUTS - 1, INPUTS + 2], 1
        )
        values = forward(network, signals, spectrum)
        gradients = backward(network, signals, values, (values[-1] - target) * weight / BATCH)
        size = sum(float((gradient**2).sum()) for gradient in gradients) ** 0.5
        rate = RATE * min(step / 500, 1 - step / STEPS)
        for matrix, gradient, mean, square in zip(network, gradients, means, squares):
            gradient /= size
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            matrix -= rate * (mean / (np.sqrt(square) + 1e-8) + 0.01 * matrix)
    return [whitening @ network[0], *network[1:]]


def format_network(network: Network) -> str:
    def format_matrix(matrix: np.ndarray) -> str:
        vectors = matrix.reshape(-1, min(matrix.shape[1], LANES))
        rows = ("{{" + ",".join(f"{weight:.4e}F" for weight in row) + "}},\n" for row in vectors)
        return "{\n" + "".join(rows) + "},\n"

    return "{\n" + "".join(map(format_matrix, network)) + "},\n"


def main(library_path: str, out: str, *photograph_paths: str) -> None:
    rng, library = np.random.default_rng(1), ctypes.CDLL(library_path)
    photographs = [Image.open(path).convert("F") for path in photograph_paths]
    truths = [make_phantom(rng, photographs) for _ in range(PHANTOMS)]

    def train_on(pairs: list[tuple[np.ndarray, np.ndarray]]) -> Network:
        return train(rng, np.vstack([draw_samples(rng, library, *pair) for pair in pairs]))

    # A third of the first network's images are halved once more: scans are often that sharp.
    sharper = [halve(truth) for truth in truths[: PHANTOMS // 2]]
    first = train_on([(halve(truth).round(), truth) for truth in truths + sharper])
    second = train_on(
        [(double(library, first, halve(halve(truth)).round()), truth) for truth in truths]
    )
    Path(out).write_text(
        "/* Written by tests/zoom/training/train.py. */\n"
        + format_network(first)
        + format_network(second)
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
