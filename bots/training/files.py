"""What a trainer writes: builds that carry their own code, and files that are never seen half written."""

import json
from pathlib import Path

import bots.duel
from bots.builds.contents import Files
from bots.builds.manifest import fitted_name, write_manifest
from bots.duel.genes import Genes
from humanness.arena.duel import rules

_BOT = '''"""{about}"""

import json
from pathlib import Path

from duel.{module} import {maker}

LEARNT = json.loads(Path(__file__).with_name("{data}").read_text())


class Bot:
    def __init__(self, info):
        self._bot = {maker}(info, LEARNT)

    def act(self, observation):
        return self._bot.act(observation)
'''


def _build(name: str, learnt: object, **source: str) -> Files:
    name = fitted_name(name, source["maker"])
    return {
        "bot.toml": write_manifest(name, rules.ID),
        "bot.py": _BOT.format(**source).encode(),
        source["data"]: f"{json.dumps(learnt, indent=1)}\n".encode(),
        **{f"duel/{path.name}": path.read_bytes() for path in Path(bots.duel.__file__).parent.glob("*.py")},
    }


def genetic_build(name: str, design: str, genes: Genes) -> Files:
    about = f"The design `{design}`, with the genes in genes.json."
    return _build(name, genes, about=about, module="designs", maker=design, data="genes.json")


def network_build(name: str, network: dict[str, object]) -> Files:
    about = "The states of `scripted`, chosen by the network in network.json."
    return _build(name, network, about=about, module="imitator", maker="imitator", data="network.json")


def write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.write_bytes(content)
    draft.replace(path)


def write_build(folder: Path, files: Files) -> None:
    for name, content in files.items():
        write_file(folder / name, content)
