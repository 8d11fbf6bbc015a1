"""What the machine judge may and may not go by. The "people" here are dice."""

import random
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from humanness.facade.watching import moments_in
from humanness.scoring.detection.classifier import auc_of
from humanness.scoring.detection.features import Feature, features_of
from humanness.scoring.detection.play import Player, Watched, Window
from humanness.scoring.detection.sample import sample_of
from humanness.scoring.detection.verdicts import verdict_on
from tests.humanness.scoring.detection.made_up import BOT, CLIP, bots, pairs, play, replay_of, seen

FEATURES = [Feature(f"Measure {n}") for n in range(12)]


def numbers(seed, players, map_name="one", style=0.0, windows=4, seats=(0, 1)):
    """A match whose features are noise around `style`."""
    dice = np.random.default_rng(seed)
    drawn = [
        Window(seat, 10 * n, 10 * n + 9, dict(zip(FEATURES, style + dice.normal(size=12), strict=True)))
        for n in range(windows)
        for seat in seats
    ]
    return Watched(str(dice.random()), map_name, players, drawn)


def pair(n):
    return [Player(f"{n}-a", "human"), Player(f"{n}-b", "human")]


def cannot_tell(matches):
    auc = verdict_on(matches, BOT)["auc"]
    return auc["low"] < 0.5 < auc["high"] and abs(auc["value"] - 0.5) < 0.15


def test_features_of_a_known_stretch():
    step, use = {"steps": 1}, {"uses": 1}
    deeds = [step, step, {}, {}, {}, use, {}, step, {}, {}]
    found = {feature.title: value for feature, value in features_of(deeds, 2).items()}
    assert found["How often it pauses"] == pytest.approx(3 * 12)  # in five seconds
    assert found["How often it pauses for over a second"] == pytest.approx(12)
    assert found["How often it steps"] == pytest.approx(2 * 12)  # a held key counts once
    assert found["How often it steps and then uses"] == pytest.approx(12)
    assert (found["Longest pause"], found["Time spent doing nothing"]) == (1.5, 0.6)
    assert found["Typical pause before it uses"] == pytest.approx(1.5)
    assert not any("pause" in feature.words for feature in features_of(deeds, None))  # a game of turns


def test_a_restless_bot_is_told_and_its_tells_say_why():
    verdict = verdict_on(seen(pairs() + bots(busy=0.85)), BOT)
    assert 0.7 < verdict["auc"]["low"] < 0.95 < verdict["auc"]["value"]  # six matches leave some doubt
    assert (verdict["people"], verdict["matches"]) == (16, 6)
    tell = verdict["tells"][0]
    assert tell["auc"] > 0.95 and (tell["bot"] > tell["people"]) == (tell["way"] == "more")
    assert sum(tell["histogram"]["bot"]) == pytest.approx(1, abs=0.01)
    # In another match, it plays like that in one stretch alone.
    other = replay_of(play(9, "ab", busy=lambda tick, seat: 0.95 if 99 <= tick < 132 and seat else 0.4))
    assert (1, 99, 131, tell["text"]) in moments_in(other, 1, [tell])


def test_neither_names_nor_the_order_of_matches_change_a_verdict():
    matches = [numbers(n, pair(n)) for n in range(8)] + [
        numbers(n, [BOT] * 2, style=0.3) for n in range(9, 15)
    ]
    renamed = [replace(m, players=pair(f"x{-n}")) if n < 8 else m for n, m in enumerate(matches)]
    random.Random(0).shuffle(renamed)
    assert verdict_on(renamed, BOT) == verdict_on(matches, BOT)


def test_the_map_does_not_help():
    """People mostly play one map and the bot another, and each side has one to itself."""
    styles = {"one": 0, "two": 3, "people's": -3, "bot's": 6}
    theirs, its = ["one"] * 12 + ["two"] * 3 + ["people's"] * 5, ["one"] * 3 + ["two"] * 12 + ["bot's"] * 5
    matches = [numbers(n, pair(n), name, styles[name]) for n, name in enumerate(theirs)]
    matches += [numbers(50 + n, [BOT] * 2, name, styles[name]) for n, name in enumerate(its)]
    assert cannot_tell(matches)
    assert verdict_on(matches, BOT)["tells"] == []


def test_neither_the_seat_nor_the_time_helps():
    """Everyone is busier in seat 1, and later on. The bot counts in seat 1 alone, and its matches are longer."""

    def busy(tick, seat):
        return 0.2 + 0.3 * seat + 0.2 * (tick // CLIP)

    own = seen(bots(10, busy=busy, clips=3))
    own = [replace(match, players=[Player("another", "bot"), BOT]) for match in own]
    assert cannot_tell(seen(pairs(12, busy=busy)) + own)


def test_people_who_played_together_are_held_out_together():
    """Each pair, and each of the bot's matches, has a style that would be easy to learn by heart."""
    aucs = []
    for seed in range(5):
        styles = np.random.default_rng(seed).normal(0, 3, (40, 12))
        matches = [numbers(3 * n + k, pair(n), style=styles[n]) for n in range(20) for k in range(3)]
        matches += [numbers(100 + n, [BOT] * 2, style=styles[n]) for n in range(20, 40)]
        aucs.append(verdict_on(matches, BOT)["auc"])
    assert np.mean([auc["value"] for auc in aucs]) == pytest.approx(0.5, abs=0.12)
    assert all(auc["high"] - auc["low"] > 0.3 for auc in aucs)  # as for 40 draws, and not for 640


def test_play_that_is_too_even_is_a_tell():
    people = [numbers(n, pair(n), style=np.random.default_rng(n).normal(0, 4, 12)) for n in range(16)]
    verdict = verdict_on(people + [numbers(50 + n, [BOT] * 2) for n in range(8)], BOT)
    assert verdict["auc"]["value"] > 0.9
    assert "more alike from clip to clip" in verdict["tells"][0]["text"]


def test_within_one_stratum_the_auc_is_the_usual_one():
    matches = [numbers(n, pair(n) if n < 7 else [BOT] * 2, windows=1, seats=[0]) for n in range(12)]
    sample = sample_of(matches, BOT.name)
    compared, scores = sample.pairs(), sample.values[:, 0]
    auc = auc_of(sample, compared, 1.0 * (scores[compared.bot] > scores[compared.person]))
    assert auc["value"] == pytest.approx(roc_auc_score(sample.is_bot, scores))


@pytest.mark.parametrize(
    ("people", "own", "map_name", "words"),
    [
        (
            [pair(0), pair(1)],
            6,
            "one",
            "Too few people for a figure: it takes the play of 5, and has that of 4",
        ),
        ([pair(n) for n in range(4)], 6, "one", "has 4, since those who played together count as one"),
        (
            [[pair(n)[0], pair(n + 1)[0]] for n in range(9)],
            6,
            "one",
            "has 1, since those who played together",
        ),
        (
            [pair(n) for n in range(6)],
            4,
            "one",
            "Too few matches for a figure: it takes 5 of this bot's, and has 4",
        ),
        ([pair(n) for n in range(6)], 6, "two", "Let the bot play on people's maps"),
    ],
)
def test_too_little_play_gives_no_figure(people, own, map_name, words):
    matches = [numbers(n, players) for n, players in enumerate(people)]
    verdict = verdict_on(matches + [numbers(50 + n, [BOT] * 2, map_name, 5) for n in range(own)], BOT)
    assert (verdict["auc"], verdict["tells"]) == (None, []) and words in verdict["summary"]


def test_a_bot_that_only_ever_met_people_is_judged():
    seats = [[pair(n)[0], BOT][:: 1 if n % 2 else -1] for n in range(12)]
    matches = [numbers(n, players, seats=[players.index(BOT)], style=2) for n, players in enumerate(seats)]
    for n, match in enumerate(matches):
        match.windows.extend(numbers(50 + n, [], seats=[1 - match.players.index(BOT)]).windows)
    assert verdict_on(matches, BOT)["auc"]["value"] > 0.95


def test_a_copy_of_peoples_play_is_held_out_with_its_original():
    people = [numbers(n, pair(n)) for n in range(8)]
    assert (
        verdict_on(people + [replace(each, players=[BOT] * 2) for each in people], BOT)["auc"]["value"] == 0.5
    )


def test_so_is_a_copy_under_another_seed():
    """The kitchen has no chance in it, so any seed gives the same play."""
    people = pairs(6, clips=1)
    copies = [each | {"seed": 99, "players": [BOT._asdict()] * 2} for each in people]
    assert verdict_on(seen(people + copies), BOT)["auc"]["value"] == 0.5


def test_a_tell_pools_five_people_or_more():
    """Five people have the feature, but the bot never has it on the map of one of them."""
    lone = [[Player(str(n), "human")] for n in range(5)]
    people = [numbers(n, who, "one", windows=20, seats=[0]) for n, who in enumerate(lone[:4])]
    people.append(numbers(4, lone[4], "two", windows=1, seats=[0]))
    own = [numbers(50 + n, [BOT], style=9, windows=20, seats=[0]) for n in range(20)]
    own.append(replace(own[0], digest="", map="two", windows=[Window(0, 0, 9, {})]))
    verdict = verdict_on(people + own, BOT)
    assert verdict["people"] == 5 and verdict["tells"] == []
