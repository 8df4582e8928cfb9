"""Score methods under a published protocol. The same as `lfnets evaluate`.

    python evaluate.py table1 --data scenes/buddha scenes/mona
    python evaluate.py spatial --scale 4 --data BasicLFSR/datasets
    python evaluate.py angular --data scenes/test
    python evaluate.py depth --data hci/training hci/stratified
    python evaluate.py nyu --data nyu_depth_v2_labeled.mat

table1 is Table I of Yoon et al. 2017: from 5x5 views at half size to 9x9 at full size. spatial
enlarges 5x5 views, and angular takes 2x2 views to 7x7; see lfnets/evaluation/protocols.py. depth
and nyu are Mun and Ho's two tables. Each table is printed beside published figures, and written as
Markdown, CSV, LaTeX and results.json, with its figures.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
