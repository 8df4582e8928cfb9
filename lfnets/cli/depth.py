"""`lfnets depth`."""

from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from data_pipeline.errors import InputError
from lfnets.cli.arguments import AddParser, finite, numbers, positive, reading_options
from lfnets.cli.jobs import add_paths, run_jobs
from lfnets.cli.native import keep_freed_memory

if TYPE_CHECKING:
    from data_pipeline.camera import Camera
    from data_pipeline.light_field import LightField

_CAMERA = "focal_mm", "sensor_mm", "baseline_mm", "focus_m"


def register(add_parser: AddParser) -> None:
    parser = add_parser("depth", help="the centre view's disparity, with a picture of it")
    add = parser.add_argument
    models = "default, jeon, resnet34, a training run's folder or a .keras file"
    add("--model", metavar="NAME|PATH", help=models)
    add("--range", type=numbers(finite, 2), metavar="LOW,HIGH", help="default: measured")
    add("--confidence", action="store_true", help="also write OUT_confidence, from 0 to 1")
    text = "With all four, or with HCI's parameters.cfg, OUT_metres and OUT.ply are written too."
    add = parser.add_argument_group("camera", text).add_argument
    add("--focal-mm", type=positive, help="focal length")
    add("--sensor-mm", type=positive, help="the sensor's longer side")
    add("--baseline-mm", type=positive, help="between adjacent views")
    add("--focus-m", type=_distance, help="the distance of zero disparity; inf for parallel axes")
    add_paths(parser, "a .pfm or .npy file; the picture is OUT.png", ".pfm")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    import numpy as np

    from data_pipeline import maps
    from data_pipeline.formats import read
    from data_pipeline.output import check_free, staged
    from lfnets.inference.disparity import estimate_disparity
    from lfnets.viewing.depth_picture import write_depth_picture

    def job(source: Path, output: Path) -> None:
        if output.suffix.lower() not in maps.SUFFIXES:
            raise InputError(f"cannot write {output}: name it as .pfm or .npy")
        check_free(output, options.overwrite, [source])
        field = read(source, **reading_options(options))
        camera = _camera(options, source, field)
        paths = {"disparity": output, "picture": output.with_suffix(".png")}
        if options.confidence:
            paths["confidence"] = output.with_stem(f"{output.stem}_confidence")
        if camera:
            paths["metres"] = output.with_stem(f"{output.stem}_metres")
            paths["points"] = output.with_suffix(".ply")
        for path in paths.values():
            # Beside no earlier OUT, a file of that name is not ours to replace.
            if path.exists() and not output.exists():
                raise InputError(f"{path} exists, and would be replaced; choose another OUT")
            check_free(path, options.overwrite, [source])

        disparity, sure = estimate_disparity(field, options.model, options.range, confidence=True)
        with ExitStack() as stack:  # OUT appears last
            new = {part: stack.enter_context(staged(path)) for part, path in paths.items()}
            maps.write_map(new["disparity"], disparity)
            write_depth_picture(new["picture"], disparity)
            if options.confidence:
                maps.write_map(new["confidence"], sure)
            if camera:
                metres = camera.depth(disparity)
                seen, colours = np.isfinite(metres), field.view(*field.centre)
                maps.write_map(new["metres"], metres)
                maps.write_ply(new["points"], camera.points(metres)[seen], colours[seen])
        print(f"Wrote {', '.join(map(str, paths.values()))}")

    keep_freed_memory()
    run_jobs(options, job)


def _distance(text: str) -> float:
    return float(text) if text == "inf" else positive(text)


def _camera(options: Namespace, source: Path, field: LightField) -> Camera | None:
    from dataclasses import replace

    from data_pipeline.camera import Camera
    from data_pipeline.formats import read

    absent = [f"--{name.replace('_', '-')}" for name in _CAMERA if not getattr(options, name)]
    if len(absent) == len(_CAMERA):
        return field.camera
    if absent:
        raise InputError(f"metric depth also needs {' and '.join(absent)}")
    # The sensor spans the whole view, not a crop of it.
    whole = read(source, **reading_options(options) | {"crop": None}) if options.crop else field
    camera = Camera.of(whole.shape[2:4], *(getattr(options, name) for name in _CAMERA))
    return replace(whole, camera=camera).crop(*options.crop).camera if options.crop else camera
