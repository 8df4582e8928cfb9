"""`lfnets compare`."""

import json
from argparse import Namespace

from lfnets.cli.arguments import AddParser, add_reading, reading_options


def register(add_parser: AddParser) -> None:
    parser = add_parser("compare", help="PSNR and SSIM of a result against the truth")
    parser.add_argument("truth", metavar="TRUTH")
    parser.add_argument("result", metavar="RESULT")
    parser.add_argument("--json", action="store_true", help="also gives each view's scores")
    add_reading(parser)
    parser.set_defaults(run=run)


def run(options: Namespace) -> None:
    from data_pipeline.formats import read
    from lfnets.evaluation.metrics import MAX_PSNR, compare

    scores = compare(
        *(read(p, **reading_options(options)) for p in (options.truth, options.result))
    )
    if options.json:
        print(json.dumps(scores.as_dict()))
        return
    psnr, ssim = scores.psnr, scores.ssim
    print(f"{len(psnr.views)} views, whole frame, all channels (min / mean / max)")
    print(f"PSNR  {psnr.min:.2f} / {psnr.mean:.2f} / {psnr.max:.2f} dB")
    print(f"SSIM  {ssim.min:.4f} / {ssim.mean:.4f} / {ssim.max:.4f}")
    others = [value for value in psnr.views.values() if value < MAX_PSNR]
    if equal := len(psnr.views) - len(others):
        rest = f"; the mean of the others is {sum(others) / len(others):.2f} dB" if others else ""
        print(f"{equal} views equal the truth and count as {MAX_PSNR:.0f} dB{rest}")
