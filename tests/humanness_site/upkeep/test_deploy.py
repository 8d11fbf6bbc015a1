"""No test runs Docker. These keep `deploy/` from drifting away from the product."""

import re
import tomllib
from pathlib import Path

import typer

from humanness_site.cli.main import app

ROOT = Path(__file__).parents[3]
COMPOSE = (ROOT / "deploy/compose.yaml").read_text()


def test_the_image_gets_every_package():
    packages = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"][
        "wheel"
    ]
    assert {f"!{name}" for name in packages["packages"]} <= set((ROOT / ".dockerignore").read_text().split())


def test_its_commands_exist():
    commands, verbs = (
        re.findall(r"command: (serve|worker) (.*)", COMPOSE),
        typer.main.get_command(app).commands,
    )
    assert len(commands) == 3
    for verb, options in commands:
        verbs[verb].make_context(verb, options.split())


def test_its_settings_are_documented():
    manual = (ROOT / "docs/operators/running.md").read_text()
    assert [name for name in re.findall(r"HUMANNESS_\w+", COMPOSE) if f"`{name}`" not in manual] == []


def test_the_data_folder_outlives_a_container():
    folder = re.search(r"HUMANNESS_DATA=(\S+)", (ROOT / "deploy/Dockerfile").read_text())[1]
    volume = re.search(rf'"(\w+):{folder}"', COMPOSE.partition("x-site:")[2].partition("services:")[0])[1]
    assert f"  {volume}:" in COMPOSE.rpartition("\nvolumes:")[2].splitlines()


def test_visitors_by_ipv6_keep_their_address_and_reach_the_site():
    (network,) = re.findall(r"ports: .*\n +networks: \[(\w+)\]", COMPOSE)
    settings = re.search(
        rf"^  {network}:\n((?:    .*\n)*)", COMPOSE.rpartition("\nnetworks:")[2], re.MULTILINE
    )[1]
    assert "enable_ipv6: ${IPV6:-true}" in settings
    assert ("--host 0.0.0.0" in COMPOSE) == ("versions ipv4" in (ROOT / "deploy/Caddyfile").read_text())
