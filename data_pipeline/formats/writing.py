"""The table of formats that are written, and the rules that keep earlier files safe."""

from collections.abc import Callable
from functools import partial
from os import PathLike
from pathlib import Path

from numpy.typing import ArrayLike

from data_pipeline.errors import InputError
from data_pipeline.formats import matlab, numpy_file, quilt, tiled_image, view_folder
from data_pipeline.images import LOSSLESS
from data_pipeline.light_field import LightField, Shape, ViewStream, as_light_field
from data_pipeline.output import check_free, staged

_Writer = Callable[[Path, ViewStream], None]

_BY_SUFFIX: dict[str, _Writer] = {".mat": matlab.write, ".npy": numpy_file.write}
LAYOUTS = "mosaic", "lenslet", "quilt"


def write(
    path: str | PathLike[str],
    field: LightField | ArrayLike,
    overwrite: bool = False,
    layout: str | None = None,
) -> Path:
    """Write a folder of `RR_CC.png` (no suffix), a `.mat` or `.npy` file, or one image.

    An image's `layout` is "mosaic", "lenslet" or "quilt". Returns the path, which for a quilt gains
    the ending that displays need. The output appears whole or not at all.
    """
    field = as_light_field(field)
    destination = Destination(Path(path), field.shape, layout, overwrite, Path(field.source))
    destination.check_views(field)
    destination.write(field.stream())
    return destination.path


class Destination:
    """Making one checks that views of this shape may be written there, and writes nothing."""

    def __init__(
        self, path: Path, shape: Shape, layout: str | None, overwrite: bool, source: Path
    ) -> None:
        self.layout: str | None = None  # of an image
        self.path, self._overwrite, self._source = path, overwrite, source
        suffix = "" if path.is_dir() else path.suffix.lower()
        self._writer = _BY_SUFFIX.get(suffix, view_folder.write)
        if suffix in LOSSLESS or (suffix in (".jpg", ".jpeg") and layout == "quilt"):
            self._choose_image(layout, shape)
        elif suffix[1:2].isalpha() and suffix not in _BY_SUFFIX:  # "gain_0.5" is only a name
            raise InputError(
                f"cannot write {path}: give no suffix for a folder of views, or one of "
                f"{', '.join([*LOSSLESS, *_BY_SUFFIX])}"
            )
        elif layout:
            raise InputError(f"a {layout} is one image: name the output as in {path.stem}.png")
        self._check()

    def check_views(self, field: LightField) -> None:
        """Only a folder can have gaps. A quilt needs only the centre row."""
        if self.layout == "quilt":
            field.require((field.centre[0], column) for column in range(field.shape.columns))
        elif self._writer is not view_folder.write:
            field.require_whole()

    def write(self, stream: ViewStream) -> None:
        if self.path.suffix.lower() in (".jpg", ".jpeg"):
            stream = ViewStream(stream.shape, 8, stream.views)
        with staged(self.path) as partial_path:
            self._writer(partial_path, stream)
            self._check()  # it may have changed while the views were being made

    def _choose_image(self, layout: str | None, shape: Shape) -> None:
        named = "quilt" if quilt.named_tiles(self.path) else tiled_image.named_layout(self.path)
        self.layout = layout or named or "mosaic"
        if self.layout not in LAYOUTS:
            raise InputError(f"the layout is one of {', '.join(LAYOUTS)}, not {layout!r}")
        if named not in (None, self.layout):
            raise InputError(f"{self.path} is named as a {named}, and would not read as a {layout}")
        if self.layout == "quilt":
            self.path = quilt.full_name(self.path, shape)
            self._writer = partial(quilt.write, quilt.named_tiles(self.path) or shape.grid)
        elif self.layout == "lenslet":
            self._writer = partial(tiled_image.write, "lenslet")
        else:
            self._writer = partial(tiled_image.write, "mosaic")

    def _check(self) -> None:
        folder = self._writer is view_folder.write
        check_free(self.path, self._overwrite, [self._source], folder)
        if folder and self.path.exists():
            view_folder.check_ours(self.path)
