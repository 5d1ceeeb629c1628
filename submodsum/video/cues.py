"""What can be measured on a small picture without a model."""

import numpy as np

from submodsum.metrics.keyframes import hue_histogram


def colour_histogram(picture: np.ndarray) -> np.ndarray:
    """The share of the pixels in each of 4 x 4 x 4 boxes of RGB.

    >>> colour_histogram(np.array([[[0, 0, 0], [255, 0, 64]]], np.uint8)).nonzero()[0].tolist()
    [0, 49]
    """
    red, green, blue = (picture >> 6).reshape(-1, 3).T
    return np.bincount(red * 16 + green * 4 + blue, minlength=64) / len(red)


def measure_cues(pictures: np.ndarray) -> dict[str, np.ndarray]:
    """The cues of a batch of RGB pictures of bytes. All lie between 0 and about 1.

    `colourfulness` is that of Hasler and Suesstrunk. `contrast` is the deviation of brightness, and
    `edges` its mean step between neighbours. `saliency` is how far the middle of the picture is
    from the picture's mean colour.
    """
    planes = np.ascontiguousarray(pictures.transpose(3, 0, 1, 2))
    pictures = planes.transpose(1, 2, 3, 0)  # work across channels is fastest in this layout
    planes = planes / np.float32(255)
    red, green, blue = planes
    area, (height, width) = (-2, -1), red.shape[1:]
    opponents = np.array([red - green, (red + green) / 2 - blue])
    grey = 0.299 * red + 0.587 * green + 0.114 * blue
    middle = planes[..., height // 4 : -height // 4, width // 4 : -width // 4]
    cues = {
        "colour": [colour_histogram(picture) for picture in pictures],
        "hue": [hue_histogram(picture) for picture in pictures],
        "colourfulness": np.hypot(*opponents.std(area)) + 0.3 * np.hypot(*opponents.mean(area)),
        "contrast": grey.std(area),
        "edges": sum(np.abs(np.diff(grey, axis=axis)).mean(area) for axis in area),
        "saliency": np.abs(middle - planes.mean(area, keepdims=True)).mean((0, *area)),
    }
    return {name: np.asarray(values, np.float32) for name, values in cues.items()}
