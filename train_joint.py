"""Fine-tune a spatial and an angular network end to end. The same as `lfnets train joint`.

    python train_joint.py --init runs/spatial runs/angular --data scenes/train --out runs/joint

Degraded views pass through the spatial net and then the angular net. The loss is the sum of the
mean squared errors of all the views made; Adam runs at 1e-5. Without --init, this fine-tunes the
shipped lfcnn.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", "joint", *sys.argv[1:]]))
