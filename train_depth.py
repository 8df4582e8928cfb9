"""Train a network that estimates disparity. The same as `lfnets train depth`.

    python train_depth.py --data hci/additional --neighbours 3 --shift 0.5
    python train_depth.py --model resnet50 --nyu nyu_depth_v2_labeled.mat
    python train_depth.py --init default --data my_scenes --minutes 30

Without --model this is Mun and Ho's resnet34, with their settings: SGD at a fixed 0.05, rotation,
flips and scaling, and a loss of the error in disparity, the photometric term and the phase-shift
term. Scenes need true disparity. `--model star` trains the default model from nothing.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", "depth", *sys.argv[1:]]))
