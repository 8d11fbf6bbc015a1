"""The mirror, staged: it stands in an open lane of the foundry, facing an opponent to the east."""

import random
from statistics import pstdev

import pytest

from bots.builtin import get_bot
from bots.duel import designs, mirror_genes
from bots.duel.gaits import NoisyGait, PlainGait
from bots.duel.genes import GeneError, ticks
from bots.duel.legs import FRICTION, STRAFE_THRUST
from bots.duel.sights import AnticipatingSight
from bots.duel.states import Intent
from bots.duel.temper import Temper
from humanness.arena.duel import rules
from tests.bots.duel.stage import ARMED, PLAN, info, observation, opponent, pivot, situation

NEAR = {"watch_distance": 1200}  # 240 of our units
BEGINS = 70  # the tick at which the opponent starts to move


def mirror(**genes):
    return designs.mirror(info(), designs.MIRROR | NEAR | genes)


def facing(tick, **changes):
    return observation(opponent(240) | changes, **ARMED)


def sidestepping(tick, side=1):
    """From BEGINS it holds a key. It faces west, so its right is north."""
    speed = sum(STRAFE_THRUST * FRICTION**held for held in range(1, tick - BEGINS + 2))
    return facing(tick, vy=side * speed)


def when(log, key):
    return [tick for tick, (_, action) in enumerate(log) if key in action]


def test_the_genes_have_the_papers_ranges_and_first_values():
    assert [(gene.low, gene.high, gene.original) for gene in mirror_genes.GENOME] == [
        *[(1000, 10000, 8136), (1000, 9000, 2982), (1, 10, 7), (0, 500, 115), (0, 1000, 842), (1, 7, 5)],
        *[(1200, 2000, 2000), (1000, 9000, 8211), (1000, 5000, 2142), (100, 500, 300), (500, 5000, 3500)],
        (100, 800, 600),
    ]


@pytest.mark.parametrize(
    ("genes", "message"),
    [
        ({"delay_ms": 501}, "delay_ms is 501, but must be a whole number from 0 to 500"),
        ({"votes": "3"}, "votes is '3'"),
        ({"vote": 3}, "no gene 'vote'"),
    ],
)
def test_a_bad_gene_is_named(genes, message):
    with pytest.raises(GeneError, match=message):
        mirror(**genes)


@pytest.mark.parametrize("delay", [0, 115, 500])
@pytest.mark.parametrize("side", [1, -1])
def test_it_copies_a_peaceful_opponent_after_its_delay_and_inverted(delay, side):
    log = pivot(mirror(delay_ms=delay), lambda tick: sidestepping(tick, side), 110)
    copied = [tick for tick in when(log, "strafe") if tick > 30]
    assert copied[0] == BEGINS + ticks(delay)
    assert {log[tick][1]["strafe"] for tick in copied} == {-side}
    assert not when(log, "fire")


def test_it_looks_left_when_the_opponent_looks_right_and_copies_a_shot_in_the_air():
    log = pivot(
        mirror(), lambda tick: facing(tick, angle=135, firing=tick > 100) if tick > 60 else facing(tick), 130
    )
    assert 25 < log[-1][0] < 50
    assert when(log, "fire")[0] == 101 + ticks(115)


@pytest.mark.parametrize("name", ["mirror", "mirror-expert"])
def test_it_stops_copying_and_fights_when_shot(name):
    bot = get_bot(rules.ID, name)(info())
    states = []

    def scene(tick):
        states.append(bot.mirroring.imitating)
        return sidestepping(tick) | {"health": 100 if tick < 90 else 90}

    log = pivot(bot, scene, 160)
    assert all(states[60:91]) and not any(states[91:])
    assert 90 <= when(log, "fire")[0] < 125


def test_more_votes_take_longer_to_earn():
    def begins(votes):
        bot, states = mirror(votes=votes), []
        pivot(bot, lambda tick: states.append(bot.mirroring.imitating) or facing(tick), 90)
        return states.index(True)

    assert begins(7) - begins(1) == 6 * 7


def test_an_imitation_runs_its_course_and_then_it_attacks():
    log = pivot(mirror(imitation_ms=2000), sidestepping, 170)
    assert 42 + 70 <= when(log, "fire")[0] < 160


@pytest.mark.parametrize(("unseen", "survives"), [(1000, True), (200, False)])
def test_an_imitation_ends_when_the_opponent_has_been_out_of_sight(unseen, survives):
    bot = mirror(unseen_ms=unseen)
    pivot(bot, lambda tick: sidestepping(tick) if tick < 80 else observation(**ARMED), 100)
    assert bot.mirroring.imitating is survives


def feelings(scene, length, **genes):
    temper, now, log = Temper(designs.MIRROR | genes), situation(), []
    for tick in range(length):
        now.update(scene(tick) | {"tick": tick})
        temper.update(now)
        log.append((temper.grudge, temper.peaceful))
    return log


def test_a_grudge_lasts_its_time_in_sight_and_is_forgotten_sooner_out_of_sight():
    def length(*visible):
        log = feelings(lambda tick: observation(*visible, health=100 - 10 * (tick > 4)), 400)
        return sum(grudge for grudge, _ in log)

    assert length(opponent(240)) == ticks(8211)
    assert length() == ticks(2142) + 1


def test_shots_that_miss_make_an_opponent_too_aggressive_to_copy():
    def patience(limit):
        log = feelings(lambda tick: facing(tick, firing=True), 200, aggression_limit=limit)
        return sum(peaceful for _, peaceful in log)

    assert (patience(1), patience(7)) == (10, 70)


def test_its_course_strays_where_the_experts_does_not():
    def spread(gait):
        walker, now = gait(PLAN, random.Random(1)), situation(observation())
        return pstdev(walker.bend(now, Intent(90, 90, (0, 900))).run for _ in range(300))

    assert spread(PlainGait) == 0
    assert 5 < spread(NoisyGait) < 30


def test_it_looks_round_a_corner_before_it_gets_there():
    def looks(goal):
        sight, now = (
            AnticipatingSight(PLAN, random.Random(0)),
            situation(observation(x=212, y=-120, angle=270)),
        )
        for _ in range(60):
            now.angle -= sight.turn(now, Intent(270, 270, goal), urgent=False)
        return now.angle

    assert looks(None) == 270
    assert looks((500, 0)) > 300
