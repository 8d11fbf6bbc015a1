"""The expert and the hybrids, staged."""

import random
from collections import Counter

import pytest

from bots.builtin import get_bot
from bots.duel import designs, expert_genes
from bots.duel.armoury import Armoury
from bots.duel.expert_tactics import ExpertTactics, Primary, Secondary
from humanness.arena.duel import rules
from tests.bots.duel.stage import ARMED, PLAN, info, observation, opponent, pivot, situation

MEDIKIT = {"kind": "health", "name": "medikit", "x": 100, "y": 80, "distance": 128}
ARSENAL = {"weapon": "pistol", "weapons": ["fist", "pistol", "shotgun", "chaingun", "rocket_launcher"]}


def test_it_has_26_genes_in_the_papers_six_blocks():
    blocks = Counter(gene.block for gene in expert_genes.GENOME)
    assert list(blocks) == ["distance", "weapon-selection", "weapon-priority", "profile", "risk", "time"]
    assert blocks.total() == len(designs.EXPERT) == 26


@pytest.mark.parametrize(
    ("observations", "primary", "secondary"),
    [
        ([observation()], Primary.GATHER, Secondary.NONE),
        ([observation(opponent(500))], Primary.GATHER, Secondary.NONE),
        ([observation(opponent(200), **ARMED)], Primary.ATTACK, Secondary.OFFENSIVE),
        ([observation(opponent(200), health=60, **ARMED)], Primary.ATTACK, Secondary.NONE),
        ([observation(opponent(200), health=35, **ARMED)], Primary.ATTACK, Secondary.DEFENSIVE),
        ([observation(opponent(200), MEDIKIT, health=60, **ARMED)], Primary.ATTACK, Secondary.PICK_UP),
        ([observation(opponent(200), health=10, **ARMED)], Primary.RETREAT, Secondary.NONE),
        ([observation(opponent(200), **ARMED), observation(tick=9, **ARMED)], Primary.HUNT, Secondary.NONE),
        (
            [observation(opponent(200), **ARMED), observation(tick=200, **ARMED)],
            Primary.GATHER,
            Secondary.NONE,
        ),
    ],
)
def test_the_two_levels_of_state(observations, primary, secondary):
    tactics = ExpertTactics(info(), PLAN, random.Random(0), 0, designs.EXPERT)
    tactics.intent(situation(*observations))
    assert (tactics.primary, tactics.secondary) == (primary, secondary)


def test_it_keeps_its_gun_on_the_opponent_while_it_fetches_a_medikit():
    tactics = ExpertTactics(info(), PLAN, random.Random(0), 0, designs.EXPERT)
    intent = tactics.intent(situation(observation(opponent(200), MEDIKIT, health=60, **ARMED)))
    assert (round(intent.run), round(intent.look)) == (39, 0)


@pytest.mark.parametrize(
    ("distance", "genes", "changes", "weapon"),
    [
        (120, {}, {}, "shotgun"),
        (600, {}, {}, "chaingun"),
        (350, {"rocket_launcher_priority": 100}, {}, "rocket_launcher"),
        (160, {"rocket_launcher_priority": 100, "rocket_launcher_range": 160}, {}, "shotgun"),
        (120, {}, {"ammo": {"bullets": 50, "shells": 1, "rockets": 0, "cells": 0}}, "chaingun"),
    ],
)
def test_the_weapon_follows_range_priority_blast_and_ammunition(distance, genes, changes, weapon):
    now = situation(observation(opponent(distance), **ARSENAL, **changes))
    assert Armoury(designs.EXPERT | genes).change(now) == weapon


@pytest.mark.parametrize("side", [1, -1])
def test_a_reflex_steps_out_of_a_rockets_path_even_while_it_stands_to_shoot(side):
    rocket = {"kind": "projectile", "x": 200, "y": 20 * side, "vx": -20, "vy": 0, "distance": 200}
    bot = designs.expert(info(), designs.EXPERT | {"standing_percent": 60})
    log = pivot(bot, lambda tick: observation(opponent(240), *[rocket] * (tick >= 40), **ARMED), 54)
    assert {action.get("strafe") for _, action in log[49:]} == {side}


def test_each_hybrid_takes_the_papers_parts_from_each_parent():
    def parts(name):
        bot = get_bot(rules.ID, name)(info())
        return [type(part) for part in (bot.tactics, bot.gait, bot.sight, bot.mirroring)]

    mirror, expert = parts("mirror"), parts("expert")
    assert not set(mirror) & set(expert)
    assert parts("mirror-expert") == [expert[0], *mirror[1:]]
    assert parts("expert-mirror") == [expert[0], mirror[1], *expert[2:]]
