"""Humanness: does this game bot pass for a person?

`score`, `rank` and `analyse` are the statistics, `detect` is the machine judge, and `parallel_env` gives the games to
train in. They are loaded when first used, so importing this package takes no time.
docs/researchers/python.md shows them in a notebook.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from humanness.scoring.errors import InputError

__all__ = ["InputError", "analyse", "detect", "parallel_env", "rank", "score"]

if TYPE_CHECKING:
    from humanness.facade.analysis import analyse
    from humanness.facade.detection import detect
    from humanness.facade.ranking import rank
    from humanness.facade.scores import score
    from humanness.facade.training import parallel_env
else:
    _HOMES = {
        "analyse": "analysis",
        "detect": "detection",
        "parallel_env": "training",
        "rank": "ranking",
        "score": "scores",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'humanness' has no attribute {name!r}")
        return getattr(import_module(f"humanness.facade.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
