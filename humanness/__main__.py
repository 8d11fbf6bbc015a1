"""`python -m humanness`, which is the same as the `humanness` command."""

import sys

if not sys.flags.safe_path:
    # Python put the working folder first, where a user's own `bots.py` or `renderer.py` would hide ours.
    sys.path.append(sys.path.pop(0))

from humanness_site.cli.main import main

main()
