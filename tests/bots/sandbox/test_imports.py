"""The ways in which authors lay out a bot's files."""

import re
from contextlib import closing

import pytest

from bots.sandbox.faults import BotFault
from bots.sandbox.process import BotProcess
from tests.bots.sandbox.building import need_sandbox, write_bot

TURN = "TURN = 2"
LAYOUTS = {
    "plain": ("from steering import TURN", {"steering.py": TURN}),
    "relative": ("from .steering import TURN", {"steering.py": TURN}),
    "the module itself": ("from . import steering\nTURN = steering.TURN", {"steering.py": TURN}),
    "up from a folder": ("from .a.b import TURN", {"a/b.py": "from ..c import TURN", "c.py": TURN}),
    "named as in the standard library": ("from .json import TURN", {"json.py": TURN}),
    "back to bot.py": ("ONE = 1\nfrom .a import TURN", {"a.py": "from .bot import ONE\nTURN = 2 * ONE"}),
    "plainly back to bot.py": (
        "ONE = 1\nfrom a import TURN",
        {"a.py": "from bot import ONE\nTURN = 2 * ONE"},
    ),
    "from __init__": ("from . import TURN", {"__init__.py": "from .a import TURN", "a.py": TURN}),
    "an __init__ for training": (
        "from . import a\nTURN = a.TURN",
        {"__init__.py": "import torch\nfrom .bot import Bot", "a.py": TURN},
    ),
    "a package named bot": ("from bot.a import TURN", {"bot/__init__.py": "", "bot/a.py": TURN}),
    "the same, relative": ("from .bot.a import TURN", {"bot/__init__.py": "", "bot/a.py": TURN}),
    "the same, with a Bot of its own": ("from bot import TURN", {"bot/__init__.py": f"{TURN}\nBot = dict"}),
    "a plain folder named bot": ("from bot.a import TURN", {"bot/a.py": TURN}),
    "Bot in the package alone": (
        "",
        {
            "bot.py": "import torch",
            "bot/__init__.py": "class Bot:\n def __init__(self, info): pass\n def act(self, seen): return 2",
        },
    ),
    "pickled under its name": (
        "import pickle\nclass W: turn = 2\nTURN = pickle.loads(b'cbot\\nW\\n.').turn\nassert __name__ == 'bot'",
        {},
    ),
}


@pytest.fixture(params=["sandboxed", "unconfined"])
def action(request, tmp_path):
    if request.param == "sandboxed":
        need_sandbox()

    def action(top, files, act="return TURN"):
        folder = write_bot(tmp_path / "walker", act, top, files)
        with closing(BotProcess(folder, unconfined=request.param == "unconfined")) as process:
            process.start({})
            process.ask({})
            return process.answer()

    return action


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_bot_finds_its_own_files(action, layout):
    assert action(*LAYOUTS[layout]) == 2


def test_an_import_may_wait_until_the_first_action(action):
    assert action("", {"a.py": TURN}, "from .a import TURN\nreturn TURN") == 2


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("from walker.steering import TURN", "If walker is the build's own folder.*`import steering`"),
        ("from walker import steering", "If walker is the build's own folder.*`import steering`"),
        ("import importlib; importlib.import_module('walker.steering')", "If walker is the build's own"),
        ("from ..shared import TURN", "reaches only the build's own files"),
        ("from .steerin import TURN", r"No module named '\.steerin'"),
        ("import torch", r"the standard library and numpy[\w ]*\.\n"),
    ],
)
def test_an_import_that_cannot_work_gets_advice(action, top, words):
    with pytest.raises(BotFault) as caught:
        action(top, {"steering.py": TURN})
    assert re.search(words, caught.value.detail)
