"""`lfnets demo`."""

from argparse import Namespace
from pathlib import Path

from lfnets.cli.arguments import AddParser

_SEED, _SIZE = 4, (256, 256)


def register(add_parser: AddParser) -> None:
    parser = add_parser("demo", help="render a scene, upscale it, and show the result")
    parser.add_argument("--out", type=Path, default=Path("demo"), metavar="DIR")
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import write
    from data_pipeline.output import claim_folder, write_record, write_text
    from data_pipeline.rendering import render_scene
    from lfnets.evaluation.figures import side_by_side
    from lfnets.evaluation.protocols import TABLE_ONE, Trial
    from lfnets.evaluation.scoring import SHOWN
    from lfnets.inference.upscaling import upscale
    from lfnets.viewing.page import page
    from lfnets.viewing.tone import Tone

    record, picture = options.out / "demo.json", options.out / "comparison.png"
    claim_folder(record, "demo", [picture.name, "view.html", "input", "truth"])
    job = Trial(TABLE_ONE, render_scene(_SEED, (9, 9), _SIZE))
    print(f"Rendered {job.truth.shape}, and reduced them to {job.given.shape}.", flush=True)

    panels, scores, results = {}, {}, {}
    for model in "bicubic", "default":
        result = results[model] = upscale(job.given, TABLE_ONE.scale, job.truth.grid, model)
        scores[model] = job.score(result.views()).psnr.mean
        panels[f"{model}, {scores[model]:.2f} dB"] = result.view(*SHOWN)
        print(f"{model:<8} PSNR {scores[model]:.2f} dB over the new views", flush=True)

    write_record(record, "demo", {"psnr": scores})
    side_by_side(picture, panels | {"truth": job.truth.view(*SHOWN)})
    write(options.out / "input", job.given, overwrite=True)
    write(options.out / "truth", job.truth, overwrite=True)
    write_text(options.out / "view.html", page(list(results.items()), Tone()))
    print(f"Wrote {picture}; and beside it view.html, for a browser, and the input and true views.")
