"""How a scene is reduced to a method's input, and how the method's output is scored."""

from collections.abc import Iterator

from data_pipeline.errors import InputError
from data_pipeline.light_field import LightField, Position
from data_pipeline.pixels import Image, to_float, to_integers
from data_pipeline.resize import shrink, trim
from data_pipeline.threads import map_ahead
from lfnets.evaluation.metrics import SSIM_WINDOW, Comparison, psnr, ssim


def reduce(truth: LightField, scale: int, view_step: int) -> tuple[LightField, list[Position]]:
    """Every `view_step`th view, shrunk and clipped but not rounded; and the views left out."""
    rows, columns = (range(0, side, view_step) for side in truth.grid)
    given = truth.select(rows, columns).map(lambda view: shrink(view, scale).clip(0, 1))
    left_out = [at for at in truth.positions() if at[0] not in rows or at[1] not in columns]
    return given.stream().collect(), left_out


class TableOne:
    """Yoon et al.'s Table I on one scene, as their scoring script of 2016 has it."""

    SCALE = 2
    GRID = (9, 9)
    DESCRIPTION = (
        "Input: rows and columns 0, 2, 4, 6, 8 of 9x9 views, halved by MATLAB's bicubic. Scored: "
        "the 56 new views, in 8-bit RGB, without 9 px at the top and left and 10 px at the bottom "
        "and right."
    )
    _SMALLEST = 9 + 10 + SSIM_WINDOW

    def __init__(self, scene: LightField) -> None:
        self.check(scene)
        self.truth = scene.map(lambda view: trim(view, self.SCALE))
        self.given, self._new = reduce(self.truth, self.SCALE, view_step=2)

    @classmethod
    def check(cls, scene: LightField) -> None:
        if scene.grid != cls.GRID or min(scene.shape.height, scene.shape.width) < cls._SMALLEST:
            raise InputError(
                f"{scene.source} has {scene.shape}; Table I needs 9x9 views of at least "
                f"{cls._SMALLEST}x{cls._SMALLEST}"
            )
        scene.require_whole()

    def score(self, views: Iterator[tuple[Position, Image]]) -> Comparison:
        def measure(item: tuple[Position, Image]) -> tuple[Position, float, float]:
            position, made = item
            truth, result = (
                to_float(to_integers(view[9:-10, 9:-10], 8), "a view")
                for view in (self.truth.load(position), made)
            )
            return position, psnr(truth, result), ssim(truth, result)

        return Comparison.of(list(map_ahead(measure, (v for v in views if v[0] in self._new))))
