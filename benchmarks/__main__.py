"""`python -m benchmarks NAME` runs one benchmark, and prints its figures as a last line of JSON."""

import importlib
import json
import sys

FOLDERS = {
    "bots": ("bases_pool", "kitchen_bots", "round_robin", "towers_balance", "win_rates"),
    "growth": ("file_queue", "small_files"),
    "play": ("games", "live", "sandbox"),
    "recording": ("kitchen_view", "render"),
    "scoring": ("analyse", "coverage", "passing", "ratings", "score"),
    "voting": ("ballot_sql", "votes"),
}
MODULES = {name: f"benchmarks.{folder}.{name}" for folder, names in FOLDERS.items() for name in names}

if len(sys.argv) < 2 or sys.argv[1] not in MODULES:
    print(f"usage: python -m benchmarks {{{','.join(sorted(MODULES))}}}", file=sys.stderr)
    sys.exit(2)
print(json.dumps(importlib.import_module(MODULES[sys.argv[1]]).run(*sys.argv[2:])))
