"""How like its original frames a clip is."""

from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import Any

import av
import cv2
import numpy as np

EVERY = 9  # frames. It shares no factor with the distance between key frames


def ssim(first: Any, second: Any) -> float:
    """The mean structural similarity of two 8-bit planes, in a Gaussian window of σ = 1.5."""

    def local(plane: Any) -> Any:
        return cv2.GaussianBlur(plane, (11, 11), 1.5)

    a, b = first.astype(np.float64), second.astype(np.float64)
    c1, c2 = (0.01 * 255) ** 2, (0.03 * 255) ** 2
    mean_a, mean_b = local(a), local(b)
    product, squares = mean_a * mean_b, mean_a**2 + mean_b**2
    covariance, variances = local(a * b) - product, local(a * a + b * b) - squares
    return float(np.mean((2 * product + c1) * (2 * covariance + c2) / ((squares + c1) * (variances + c2))))


def likeness(clip: Path, original: Callable[[int], Any], top: int) -> float:
    """The SSIM of the luma below the first `top` rows. `original` gives a planar frame by its number."""
    with av.open(str(clip)) as container:
        return mean(
            ssim(frame.to_ndarray()[top : frame.height], original(number)[top : frame.height])
            for number, frame in enumerate(container.decode(video=0))
            if number % EVERY == 0
        )
