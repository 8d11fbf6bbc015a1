"""What a run leaves: a build that carries its own code, and a plot of the win rate."""

import io
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import bots.towers
from bots.builds.contents import Files
from bots.builds.manifest import fitted_name, write_manifest
from bots.towers.network import Weights
from bots.towers.training.run import Run
from bots.training.plot import as_svg
from humanness.arena.towers import rules

_MODULES = ("__init__", "commander", "features", "layered", "network", "terrain")
_BOT = b'''"""A hierarchical learner after van Ham, with the layers in weights.npz."""

from pathlib import Path

from towers.network import hrl, load


class Bot:
    def __init__(self, info):
        self._bot = hrl(info, load(Path(__file__).with_name("weights.npz")))

    def act(self, observation):
        return self._bot.act(observation)
'''
_COLOURS = {"target": "#0072b2", "recruit": "#e69f00", "strategy": "#009e73"}


def build(name: str, weights: Weights) -> Files:
    name = fitted_name(name, "hrl")
    packed, code = io.BytesIO(), Path(bots.towers.__file__).parent
    np.savez(packed, allow_pickle=False, **weights)
    return {
        "bot.toml": write_manifest(name, rules.ID),
        "bot.py": _BOT,
        "weights.npz": packed.getvalue(),
        **{f"towers/{module}.py": (code / f"{module}.py").read_bytes() for module in _MODULES},
    }


def win_rate_plot(run: Run) -> bytes:
    """As SVG."""
    figure = Figure(figsize=(6.5, 3.6), layout="constrained")
    axes, updates = figure.add_subplot(), run.settings.updates
    shares = np.array(run.history, float)
    layers = np.array([run.stage(update).layer for update in range(len(shares))])
    for layer in dict.fromkeys(layers):
        own = np.where(layers == layer, shares, np.nan)
        axes.plot(
            np.arange(len(own)) + 1, own, ".-", color=_COLOURS[layer], lw=1, ms=3, label=f"Training {layer}"
        )
    ends = updates * np.arange(1, len(run.checks) + 1)
    axes.plot(ends, run.checks, "D", color="#222222", clip_on=False, label="Check")
    axes.axvspan(0, min(len(shares), run.length(0)), color="#eeeeee", zorder=0, label="Scenarios")
    axes.set(xlabel=f"Updates of {run.settings.games} games", ylabel="Won against baseline", ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(frameon=False, loc="outside upper center", ncols=5, fontsize="small")
    return as_svg(figure)
