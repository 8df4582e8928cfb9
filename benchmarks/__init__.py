"""Timings, as ratios within one run. Run each from the checkout: `python -m benchmarks.lfcnn`."""
