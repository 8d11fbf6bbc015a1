"""The whole numbers that tune a bot, and their ranges."""

from collections.abc import Sequence
from dataclasses import dataclass

Genes = dict[str, int]

TICK_RATE = 35


class GeneError(ValueError):
    """A gene is missing, unknown or out of its range."""


@dataclass(frozen=True)
class Gene:
    name: str
    low: int
    high: int
    original: int
    block: str = ""


def original(genome: Sequence[Gene]) -> Genes:
    return {gene.name: gene.original for gene in genome}


def checked(genome: Sequence[Gene], genes: object) -> Genes:
    names = [gene.name for gene in genome]
    if not isinstance(genes, dict):
        raise GeneError(f"the genes must be a table of these names and their values: {', '.join(names)}.")
    for name in genes:
        if name not in names:
            raise GeneError(f"there is no gene {name!r}. The genes are {', '.join(names)}.")
    for gene in genome:
        if gene.name not in genes:
            raise GeneError(f"the gene {gene.name} is missing.")
        value = genes[gene.name]
        if type(value) is not int or not gene.low <= value <= gene.high:
            raise GeneError(
                f"the gene {gene.name} is {value!r}, but must be a whole number from {gene.low} to {gene.high}."
            )
    return genes


def ticks(milliseconds: int) -> int:
    return round(milliseconds * TICK_RATE / 1000)
