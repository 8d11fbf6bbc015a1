"""Runs the command in this process, and compares what it gives with what a release kept."""

import csv
import json

import pytest
from typer.testing import CliRunner

from humanness_site.cli.main import app

NOTE = "Made up for tests: scripted judges, and no real person."


def command(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def assert_holds(new, old, where=""):
    """A later release may add keys and columns, and may change none."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where}.{key}"
            assert_holds(new[key], value, f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), where
        for n, (each, value) in enumerate(zip(new, old, strict=True)):
            assert_holds(each, value, f"{where}[{n}]")
    else:
        assert new == (pytest.approx(old, abs=1e-6) if isinstance(old, float) else old), where


def content(path):
    if path.suffix == ".csv":
        with path.open(newline="", encoding="utf-8") as file:
            table = csv.DictReader(file)
            return {"rows": list(table), "columns": dict.fromkeys(table.fieldnames)}
    return json.loads(path.read_text()) if path.suffix == ".json" else path.read_bytes()


def assert_same_export(new, old):
    kept = [path for path in old.rglob("*") if path.is_file() and path.name != "codebook.md"]
    assert len(kept) > 5
    for path in kept:
        assert_holds(content(new / path.relative_to(old)), content(path), path.name)
