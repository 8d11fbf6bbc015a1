"""The designs of Mora et al., each a choice among the same parts."""

import random
from typing import Any

from . import expert_genes, mirror_genes
from .assembly import Assembly
from .expert_tactics import ExpertTactics
from .gaits import NoisyGait, PlainGait
from .genes import Genes, checked, original
from .mirror_tactics import MirrorTactics
from .mirroring import Mirroring
from .navigation import FloorPlan
from .sights import AnticipatingSight, TrackingSight
from .temper import Temper

MIRROR, EXPERT = original(mirror_genes.GENOME), original(expert_genes.GENOME)


def _ground(info: dict[str, Any]) -> tuple[FloorPlan, random.Random]:
    return FloorPlan(info["map"]["walls"], margin=56), random.Random(info["seed"])


def mirror(info: dict[str, Any], genes: Genes = MIRROR) -> Assembly:
    """After MirrorBot."""
    plan, dice = _ground(info)
    temper, sight = Temper(checked(mirror_genes.GENOME, genes)), AnticipatingSight(plan, dice)
    tactics = MirrorTactics(info, plan, dice, sight.lag, genes, temper)
    return Assembly(info, plan, dice, tactics, NoisyGait(plan, dice), sight, Mirroring(plan, genes, temper))


def mirror_evolved(info: dict[str, Any]) -> Assembly:
    """After EVOMirBot."""
    return mirror(info, mirror_genes.EVOLVED)


def expert(info: dict[str, Any], genes: Genes = EXPERT, gait: type[PlainGait] = PlainGait) -> Assembly:
    """After NizorBot."""
    plan, dice = _ground(info)
    sight = TrackingSight(plan, dice)
    tactics = ExpertTactics(info, plan, dice, sight.lag, checked(expert_genes.GENOME, genes))
    return Assembly(info, plan, dice, tactics, gait(plan, dice), sight)


def mirror_expert(info: dict[str, Any]) -> Assembly:
    """After MIRZorBot: the mirror's movement, aim and mirroring, under the expert's states and weapon choice."""
    plan, dice = _ground(info)
    sight, mirroring = AnticipatingSight(plan, dice), Mirroring(plan, MIRROR, Temper(MIRROR))
    tactics = ExpertTactics(info, plan, dice, sight.lag, EXPERT)
    return Assembly(info, plan, dice, tactics, NoisyGait(plan, dice), sight, mirroring)


def expert_mirror(info: dict[str, Any]) -> Assembly:
    """After NIZRorBot: the expert, with the mirror's navigation."""
    return expert(info, gait=NoisyGait)
