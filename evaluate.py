"""Score methods under a published protocol. The same as `lfnets evaluate`.

    python evaluate.py table1 --data scenes/buddha scenes/mona

table1 is Table I of Yoon et al. 2017: from 5x5 views at half size to 9x9 at full size. It is
printed beside the figures of the paper, and written as Markdown, CSV, LaTeX and results.json.
The protocols are in lfnets/evaluation/protocols.py.
"""

import sys

from lfnets.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
