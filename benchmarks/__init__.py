"""Timings, as ratios within one run. From the checkout: `python -m benchmarks`, or one module."""

from lfnets.cli.native import prefer_onednn

prefer_onednn()  # for the yardstick too
