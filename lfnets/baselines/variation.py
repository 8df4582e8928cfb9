"""Total variation, by the primal-dual method of Chambolle and Pock (2011)."""

from collections.abc import Callable

import numpy as np

from data_pipeline.pixels import Image


def descend(
    start: Image,
    dual: Image,
    bound: Image | float,
    towards_data: Callable[[Image], Image],
    step: float,
    count: int,
) -> Image:
    """Steps on `bound` * TV + a data term, given as its proximal map for this `step`.

    `dual` is (2, *start.shape), and is updated in place, so that a later call goes on from it.
    """
    image = ahead = start
    for _ in range(count):
        dual[0, :-1] += np.diff(ahead, axis=0) / (8 * step)
        dual[1, :, :-1] += np.diff(ahead, axis=1) / (8 * step)
        dual /= np.maximum(np.sqrt(np.einsum("a...,a...->...", dual, dual)) / bound, 1)
        divergence = dual[0] + dual[1]
        divergence[1:] -= dual[0, :-1]
        divergence[:, 1:] -= dual[1, :, :-1]
        image, before = towards_data(image + step * divergence), image
        ahead = 2 * image - before
    return image
