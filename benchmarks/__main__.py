"""`python -m benchmarks NAME` runs one benchmark, and prints its figures as a last line of JSON."""

import importlib
import json
import runpy
import sys

FOLDERS = {
    "bots": ("bases_pool", "kitchen_bots", "kitchen_likeness", "round_robin", "towers_balance", "win_rates"),
    "growth": ("busy_site", "file_queue", "overview", "schedule", "small_files"),
    "play": ("games", "live", "sandbox"),
    "recording": ("clip_bytes", "hosted", "kitchen_view", "memory", "quality", "render", "soak", "workers"),
    "scoring": (
        "analyse",
        "by_group",
        "choices",
        "coverage",
        "detect",
        "distance",
        "passing",
        "rank",
        "ratings",
        "score",
    ),
    "voting": ("ballot_sql", "votes"),
}
MODULES = {name: f"benchmarks.{folder}.{name}" for folder, names in FOLDERS.items() for name in names}

# These have a command line of their own, and print for themselves.
PROGRAMS = ("memory", "quality", "soak", "workers")
NEEDS = {
    "ballot_sql": ("ViZDoom", "PostgreSQL"),
    "clip_bytes": ("ViZDoom",),
    "kitchen_view": ("ViZDoom",),
    "live": ("ViZDoom", "Chromium"),
    "memory": ("ViZDoom",),
    "overview": ("ViZDoom", "PostgreSQL"),
    "quality": ("ViZDoom",),
    "rank": ("evalica",),
    "render": ("ViZDoom", "taskset", "MoviePy"),
    "round_robin": ("ViZDoom",),
    "sandbox": ("ViZDoom", "sandbox"),
    "score": ("crowd-kit",),
    "soak": ("ViZDoom", "PostgreSQL", "Redis", "MinIO"),
    "votes": ("ViZDoom", "PostgreSQL"),
    "workers": ("ViZDoom", "taskset"),
}


def main() -> None:
    if len(sys.argv) < 2 or (name := sys.argv.pop(1)) not in MODULES:
        print(f"usage: python -m benchmarks {{{','.join(sorted(MODULES))}}}", file=sys.stderr)
        sys.exit(2)
    if name in NEEDS:
        from benchmarks.harness.needs import require  # slow, and the rest have no use for it

        require(*NEEDS[name])  # before the benchmark is imported, which may itself need one
    if name in PROGRAMS:
        runpy.run_module(MODULES[name], run_name="__main__", alter_sys=True)
    else:
        print(json.dumps(importlib.import_module(MODULES[name]).run(*sys.argv[1:])))


if __name__ == "__main__":
    main()
