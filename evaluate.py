"""Score methods under a published protocol. The same as `lfnets evaluate`.

    python evaluate.py table1 --data scenes/buddha scenes/mona
    python evaluate.py spatial --scale 4 --data BasicLFSR/datasets
    python evaluate.py angular --data scenes/test

table1 is Table I of Yoon et al. 2017: from 5x5 views at half size to 9x9 at full size. spatial
enlarges 5x5 views, and angular takes 2x2 views to 7x7. Each table is printed beside published
figures, and written as Markdown, CSV, LaTeX and results.json.
The protocols are in lfnets/evaluation/protocols.py.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
