"""Train a network that makes new views. The same as `lfnets train angular`.

    python train_angular.py --data scenes/train --validate scenes/validation --out runs/angular

By default this is the angular net of Yoon et al. 2017, with their settings: 32x32 luma patches in
batches of 16, which take vertical pairs, horizontal pairs and four corner views in turn, with the
view between them as the truth; mean squared error; Adam at 1e-4.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", "angular", *sys.argv[1:]]))
