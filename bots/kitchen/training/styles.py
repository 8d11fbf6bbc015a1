"""Learns the mimic: its network, a style for each person in each match, and how far to lean against its own slips."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bots.kitchen.clone import Model
from bots.kitchen.memory import EFFECTS, Memory
from bots.kitchen.mimic import Mimic
from bots.kitchen.network import Array, Weights
from bots.kitchen.training.fitting import Samples, Schedule, descend, first_weights, gradients, samples_of
from bots.kitchen.training.pairs import people
from bots.protocol import BotPlayer
from humanness.arena.contract import Setup
from humanness.arena.kitchen.game import GAME
from humanness.arena.kitchen.kitchen import Kitchen
from humanness.arena.kitchen.rules import clean
from humanness.arena.loop import run_match
from humanness.arena.plays import RecordedPlay

FIRST, SECOND = 96, 48  # hidden units
SCHEDULE = Schedule(epochs=16, rate=0.003, decay=0.4)
TRAITS = 10  # numbers in a style
BLUR = 0.05  # the noise on a style in training, so that a style between two people's plays like a person too
WIDER = 1.4  # than the fitted styles are spread. Fitting draws them together, and strangers differ more
SLIPS = [EFFECTS.index(effect) for effect in ("return", "push", "bump", "put down", "pick up", "waste")]
REHEARSALS = 50  # matches, at most

Report = Callable[[str], None]


def learn_mimic(plays: Sequence[RecordedPlay], maps: list[str], seed: int, report: Report) -> Weights:
    dice, samples, owners = np.random.default_rng(seed), samples_of(plays, maps, Memory), owners_of(plays)
    weights, styles = fit_with_styles(samples, owners, dice, report)
    homes = np.array([maps.index(play.map) for play in plays for _ in people(play)])
    usual = np.array([styles[homes == home].mean(0) for home in range(len(maps))])
    _, sizes, axes = np.linalg.svd(styles - usual[homes], full_matrices=False)
    weights |= {
        "usual": usual,
        "spread": WIDER * sizes[:, None] * axes / max(len(styles) - len(maps), 1) ** 0.5,
        "pace": np.array(
            [min(_pace(play) for play in plays if play.map == name) for name in maps], np.float32
        ),
        "leaning": np.zeros(samples.options.shape[-1], np.float32),
    }
    tallies = np.zeros((len(styles), samples.options.shape[-1]), np.float32)
    np.add.at(tallies, owners, samples.options[np.arange(len(owners)), samples.chosen])
    firsts = np.cumsum([0, *(len(people(play)) for play in plays)])
    rehearsed = dice.permutation(len(plays))[:REHEARSALS]
    report(f"Rehearsing {len(rehearsed)} matches.")
    for count, index in enumerate(rehearsed):
        own = slice(firsts[index], firsts[index + 1])
        made = _rehearse(plays[index], Model({"maps": maps}, weights), styles[own], int(dice.integers(2**31)))
        wanted = tallies[own].mean(0)
        # Steps that shrink, by a gap that is bounded, so that no one match decides.
        weights["leaning"][SLIPS] += (6 / (count + 6) * (wanted - made) / (wanted + made + 5))[SLIPS]
    return weights


def _pace(play: RecordedPlay) -> float:
    """Soups a tick."""
    kitchen = Kitchen(play.map)
    for both in play.actions:
        kitchen.step([clean(action).get("do") for action in both])
    return kitchen.soups / len(play.actions)


def _rehearse(play: RecordedPlay, model: Model, styles: Array, seed: int) -> Array:
    """The mean tally of two mimics with the styles of a match's people, in a match as long on its map."""
    cooks: list[Mimic] = []

    def make(info: dict[str, Any]) -> Mimic:
        cooks.append(Mimic(info, model, styles[info["seat"] % len(styles)]))
        return cooks[-1]

    run_match(GAME, Setup(seed, play.map, len(play.actions)), [BotPlayer(make), BotPlayer(make)])
    return np.array([cooks[seat].tally for seat in people(play)], np.float32).mean(0)


def owners_of(plays: Sequence[RecordedPlay]) -> NDArray[np.intp]:
    """For each sample, a number for its person in its match."""
    owners, count = [], 0
    for play in plays:
        owners.append(np.tile(count + np.arange(len(people(play))), len(play.actions)))
        count += len(people(play))
    return np.concatenate(owners)


def styled(samples: Samples, styles: Array) -> Samples:
    return samples._replace(situations=np.hstack([samples.situations, styles]))


def fit_with_styles(
    samples: Samples, owners: NDArray[np.intp], dice: np.random.Generator, report: Report
) -> tuple[dict[str, Array], Array]:
    """The weights, and each owner's style."""
    styles = np.zeros((owners.max() + 1, TRAITS), np.float32)
    weights = first_weights(styled(samples.at(owners[:1]), styles[:1]), dice, FIRST, SECOND)

    def slopes_at(picked: NDArray[np.intp]) -> Weights:
        blurred = styles[owners[picked]] + BLUR * dice.standard_normal((len(picked), TRAITS), np.float32)
        slopes, by_style = gradients(weights, styled(samples.at(picked), blurred)), np.zeros_like(styles)
        np.add.at(by_style, owners[picked], slopes["shared"] @ weights["situation"][-TRAITS:].T)
        return {**slopes, "styles": by_style}

    descend(weights | {"styles": styles}, slopes_at, len(owners), dice, report, SCHEDULE)
    return weights, styles
