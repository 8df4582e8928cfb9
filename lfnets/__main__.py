"""`python -m lfnets`."""

from lfnets.cli import main

raise SystemExit(main())
