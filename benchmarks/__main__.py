"""`python -m benchmarks NAME` runs `benchmarks/NAME.py` and prints its figures as a last line of JSON."""

import importlib
import json
import sys

NAMES = (
    "bases_pool",
    "coverage",
    "games",
    "kitchen_bots",
    "kitchen_view",
    "live",
    "render",
    "round_robin",
    "sandbox",
    "score",
    "towers_balance",
    "votes",
    "win_rates",
)

if len(sys.argv) < 2 or sys.argv[1] not in NAMES:
    print(f"usage: python -m benchmarks {{{','.join(NAMES)}}}", file=sys.stderr)
    sys.exit(2)
print(json.dumps(importlib.import_module(f"benchmarks.{sys.argv[1]}").run(*sys.argv[2:])))
