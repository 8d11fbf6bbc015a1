"""A benchmark whose outside program is missing says so in one line."""

import sys

import pytest

from benchmarks import __main__ as command
from benchmarks.harness import needs, services


@pytest.fixture
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(services.Postgres, "_programs", staticmethod(lambda: None))
    monkeypatch.setattr("humanness.arena.duel.game.find_spec", lambda name: None)
    monkeypatch.setattr(needs, "why_unavailable", lambda: "the sandbox\nneeds Linux")
    monkeypatch.setattr(needs, "YARDSTICK_PYTHON", tmp_path / "bin" / "python")
    monkeypatch.setattr(sys, "executable", "/usr/bin/false")  # so no environment can be made


@pytest.mark.parametrize(
    ("name", "program"), [(name, program) for name, programs in command.NEEDS.items() for program in programs]
)
def test_a_missing_program_is_named_before_the_benchmark_loads(
    name, program, bare_machine, monkeypatch, capfd
):
    for other in needs.CHECKS.keys() - {program}:
        monkeypatch.setitem(needs.CHECKS, other, lambda: "")
    monkeypatch.setitem(command.MODULES, name, "must.not.be.imported")
    monkeypatch.setattr(sys, "argv", ["benchmarks", name])
    with pytest.raises(SystemExit) as ended:
        command.main()
    (line,) = ended.value.code.splitlines()
    assert program in line
    assert capfd.readouterr() == ("", "")


def test_every_need_belongs_to_a_benchmark():
    assert command.NEEDS.keys() <= command.MODULES.keys()
    assert set().union(*command.NEEDS.values()) == needs.CHECKS.keys()
