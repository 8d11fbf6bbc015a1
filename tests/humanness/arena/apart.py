"""Runs a function that loads an engine in a process group of its own, which is killed afterwards."""

import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from humanness.process.group import kill_group

ROOT = Path(__file__).parents[3]
_CHILD = """
import importlib, pathlib, pickle, sys
from humanness.process.isolation import isolate
isolate()
module, name, arguments = pickle.loads(pathlib.Path("call").read_bytes())
pathlib.Path("result").write_bytes(pickle.dumps(getattr(importlib.import_module(module), name)(*arguments)))
"""


def apart(function, *arguments, timeout=240):
    with tempfile.TemporaryDirectory(prefix="apart-") as name:
        folder = Path(name)
        (folder / "call").write_bytes(pickle.dumps((function.__module__, function.__name__, arguments)))
        with (folder / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-c", _CHILD],
                stdout=log,
                stderr=log,
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": name, "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,
            )
        try:
            process.wait(timeout)
        finally:
            kill_group(process.pid)
            process.wait()
        assert process.returncode == 0, (folder / "log").read_text(errors="replace")[-3000:]
        return pickle.loads((folder / "result").read_bytes())
