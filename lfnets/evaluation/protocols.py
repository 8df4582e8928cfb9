"""How a scene is reduced to a method's input, and how the method's output is scored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256

import numpy as np

from data_pipeline.colour import luma
from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image, to_float, to_integers
from data_pipeline.resize import shrink, trim
from data_pipeline.threads import map_ahead
from lfnets.evaluation.metrics import SSIM_WINDOW, Comparison, psnr, ssim


@dataclass(frozen=True)
class Protocol:
    description: str
    side: int  # of the central grid of views that is the truth
    view_step: int  # between the views given. If above 1, only the others are scored
    scale: int
    multiple: int  # views are first trimmed to multiples of this
    border: tuple[int, int]  # pixels not scored: at the top and left, at the bottom and right
    measured: Callable[[Image], Image]  # what is compared of a view

    def truth_of(self, scene: LightField) -> LightField:
        """Raises if the scene does not suit. Loads next to nothing."""
        smallest = sum(self.border) + SSIM_WINDOW + self.multiple
        if min(scene.grid) < self.side or min(scene.shape.height, scene.shape.width) < smallest:
            raise InputError(
                f"{scene.source} has {scene.shape}; this protocol needs {self.side}x{self.side} "
                f"views of at least {smallest}x{smallest}"
            )
        truth = scene.central(self.side, self.side)
        truth.require_whole()
        return truth.map(lambda view: trim(view, self.multiple))


def _in_8_bits(view: Image) -> Image:
    return to_float(to_integers(view, 8), "a view")


# As the authors' scoring script of 2016 has it; the paper does not say.
TABLE_ONE = Protocol(
    "Input: rows and columns 0, 2, 4, 6, 8 of 9x9 views, halved by MATLAB's bicubic. Scored: the "
    "56 new views, in 8-bit RGB, without 9 px at the top and left and 10 at the bottom and right.",
    side=9,
    view_step=2,
    scale=2,
    multiple=2,
    border=(9, 10),
    measured=_in_8_bits,
)
ANGULAR = Protocol(
    "Input: the 4 corners of the central 7x7 views. Scored: the 45 new views, in studio-range Y, "
    "without a border of 22 px.",
    side=7,
    view_step=6,
    scale=1,
    multiple=1,
    border=(22, 22),
    measured=luma,
)


def spatial(scale: int) -> Protocol:
    """BasicLFSR's."""
    return Protocol(
        f"Input: the central 5x5 views, trimmed to multiples of 4 and made {scale} times smaller "
        "by MATLAB's bicubic. Scored: all 25 views, in studio-range Y, over the whole frame.",
        side=5,
        view_step=1,
        scale=scale,
        multiple=4,
        border=(0, 0),
        measured=luma,
    )


def reduce(truth: LightField, scale: int, view_step: int) -> tuple[LightField, list[Position]]:
    """Every `view_step`th view, shrunk and clipped but not rounded; and the views to score."""
    rows, columns = (range(0, side, view_step) for side in truth.grid)
    given = truth.select(rows, columns).map(lambda view: shrink(view, scale).clip(0, 1))
    left_out = [at for at in truth.positions() if at[0] not in rows or at[1] not in columns]
    return replace(given.stream().collect(), keep_dark=True), left_out or truth.positions()


class Trial:
    """One protocol on one scene."""

    def __init__(self, protocol: Protocol, scene: LightField) -> None:
        self.protocol, self.truth = protocol, protocol.truth_of(scene).stream().collect()
        self.given, self._scored = reduce(self.truth, protocol.scale, protocol.view_step)

    @cached_property
    def digest(self) -> str:
        return sha256(np.asarray(self.truth).data).hexdigest()

    def scored_part(self, view: Image) -> Image:
        before, after = self.protocol.border
        return self.protocol.measured(view[before : -after or None, before : -after or None])

    def score(self, views: Iterator[tuple[Position, Image]]) -> Comparison:
        def measure(item: tuple[Position, Image]) -> tuple[Position, float, float]:
            position, made = item
            pair = self.scored_part(self.truth.load(position)), self.scored_part(made)
            return position, psnr(*pair), ssim(*pair)

        scored = (item for item in views if item[0] in self._scored)
        return Comparison.of(sorted(map_ahead(measure, scored)))
