"""How a cook played. Each measure is a share, a rate or a mean, so that none grows with a match's length."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from humanness.arena.contract import Deeds, Measure, Stretch
from humanness.arena.kitchen import rules
from humanness.arena.kitchen.deeds import Deed, Outcome, play_tick
from humanness.arena.kitchen.kitchen import Kitchen
from humanness.arena.kitchen.rules import Cell
from humanness.arena.measuring import ratio
from humanness.arena.phrases import gettext_noop as _
from humanness.arena.replay import Replay

MEASURES = (
    Measure("idle_share", _("Time spent still"), "share", "aggressiveness", inverse=True),
    Measure("work_share", _("Share of the team's work"), "share", "aggressiveness"),
    Measure("bumps", _("Bumps into the partner"), "a minute", "aggressiveness"),
    Measure("wasted_uses", _("Uses that did nothing"), "share", "management", inverse=True),
    Measure("hand_overs", _("Things passed over a counter"), "a minute", "management"),
    Measure("soups_served", _("Soups taken to the bell"), "a minute", "management"),
    Measure("ground_covered", _("Ground covered in five seconds"), "tiles", "exploration"),
    Measure("empty_returns", _("Steps straight back, with nothing done"), "share", "exploration"),
    Measure("pause_length", _("Length of a pause"), "s"),
    Measure("long_pauses", _("Pauses of a second or more"), "a minute"),
    Measure("burst_length", _("Actions between two pauses"), "actions"),
    Measure("prompt_uses", _("Uses straight after a move"), "share"),
    Measure("pushes", _("Moves against a counter already faced"), "share"),
)
_WORK = (Outcome.FETCHED, Outcome.PUT_DOWN, Outcome.PICKED_UP, Outcome.FILLED, Outcome.LADLED, Outcome.SERVED)
_USES = (*_WORK, Outcome.WASTED)
_MOVES = (Outcome.STEPPED, Outcome.TURNED, Outcome.PUSHED, Outcome.BUMPED)
_STRETCH = round(5 / rules.TICK_SECONDS)
_WORDS = {
    Outcome.TURNED: "turns to a counter",
    Outcome.PUSHED: "pushes against a counter",
    Outcome.BUMPED: "bumps into the partner",
    Outcome.WASTED: "tries a use in vain",
    Outcome.FETCHED: "fetches an onion or a dish",
    Outcome.PUT_DOWN: "puts something down",
    Outcome.PICKED_UP: "picks something up",
    Outcome.FILLED: "puts an onion in a pot",
    Outcome.LADLED: "fills a dish",
    Outcome.SERVED: "serves a soup",
}


def measure(ticks: Sequence[Sequence[Deed]]) -> list[dict[str, float | None]]:
    """`ticks` holds each tick's deeds, by seat."""
    team_work = sum(deed.outcome in _WORK for deeds in ticks for deed in deeds)
    passed = _hand_overs(ticks)
    return [_figures([deeds[seat] for deeds in ticks], team_work, passed[seat]) for seat in (0, 1)]


def _figures(deeds: Sequence[Deed], team_work: int, passed: int) -> dict[str, float | None]:
    outcomes = [deed.outcome for deed in deeds]
    minutes = len(deeds) * rules.TICK_SECONDS / 60
    spells = [(still, len(list(spell))) for still, spell in groupby(o is Outcome.WAITED for o in outcomes)]
    # The ends of the match cut the first and the last spell short, or make them as long as the match.
    pauses = [length * rules.TICK_SECONDS for still, length in spells[1:-1] if still]
    bursts = [length for still, length in spells[1:-1] if not still]
    stretches = [deeds[start : start + _STRETCH] for start in range(0, len(deeds) - _STRETCH + 1, _STRETCH)]
    prompt = sum(first in _MOVES and second in _USES for first, second in pairwise(outcomes))

    def count(kinds: Collection[Outcome]) -> int:
        return sum(map(outcomes.count, kinds))

    return {
        "idle_share": ratio(count([Outcome.WAITED]), len(deeds)),
        "work_share": ratio(count(_WORK), team_work),
        "bumps": ratio(count([Outcome.BUMPED]), minutes),
        "wasted_uses": ratio(count([Outcome.WASTED]), count(_USES)),
        "hand_overs": ratio(passed, minutes),
        "soups_served": ratio(count([Outcome.SERVED]), minutes),
        "ground_covered": ratio(sum(len({d.after.cell for d in each}) for each in stretches), len(stretches)),
        "empty_returns": ratio(_empty_returns(deeds), count([Outcome.STEPPED])),
        "pause_length": ratio(sum(pauses), len(pauses)),
        "long_pauses": ratio(sum(pause >= 1 for pause in pauses), minutes),
        "burst_length": ratio(sum(bursts), len(bursts)),
        "prompt_uses": ratio(prompt, count(_USES)),
        "pushes": ratio(count([Outcome.PUSHED]), count(_MOVES)),
    }


def _hand_overs(ticks: Sequence[Sequence[Deed]]) -> Counter[int]:
    """By seat: the things that it put down and its partner picked up."""
    left_by: dict[Cell, int] = {}
    passed: Counter[int] = Counter()
    for deeds in ticks:
        for seat, deed in enumerate(deeds):
            if deed.outcome is Outcome.PUT_DOWN:
                left_by[deed.after.ahead] = seat
            elif deed.outcome is Outcome.PICKED_UP and left_by.pop(deed.after.ahead, seat) != seat:
                passed[1 - seat] += 1
    return passed


def _empty_returns(deeds: Sequence[Deed]) -> int:
    telling = [deed for deed in deeds if deed.outcome is Outcome.STEPPED or deed.outcome in _WORK]
    return sum(
        first.outcome is second.outcome is Outcome.STEPPED and second.after.cell == first.before.cell
        for first, second in pairwise(telling)
    )


def watch(replay: Replay, size: int) -> Iterator[list[Stretch]]:
    kitchen = Kitchen(replay.map)
    orders = [[action.get("do") if action else None for action in both] for both in replay.actions]
    for start in range(0, replay.ticks - size + 1, size):
        ticks = [play_tick(kitchen, both) for both in orders[start : start + size]]
        yield [
            Stretch([_in_words(deeds[seat]) for deeds in ticks], measures)
            for seat, measures in enumerate(measure(ticks))
        ]


def _in_words(deed: Deed) -> Deeds:
    if deed.outcome is Outcome.WAITED:
        return {}
    if deed.outcome is not Outcome.STEPPED:
        return {_WORDS[deed.outcome]: 1}
    (x, y), (new_x, new_y) = rules.STEPS[deed.before.facing], rules.STEPS[deed.after.facing]
    return {("steps back", "steps to one side", "steps straight on")[1 + x * new_x + y * new_y]: 1}
