"""Train a network that enlarges views. The same as `lfnets train spatial`.

    python train_spatial.py --data scenes/train --validate scenes/validation --out runs/spatial

By default this is the spatial net of Yoon et al. 2017, with their settings: 32x32 luma patches,
shrunk and enlarged again by bicubic, in batches of 16; mean squared error; Adam at 1e-4.
The recipes are in lfnets/training/recipes.py, and the loop is in lfnets/training/loop.py.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", "spatial", *sys.argv[1:]]))
