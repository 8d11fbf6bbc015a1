"""The one line of news and help on a person's screen."""

from humanness.arena.contract import Action
from humanness.arena.planets import rules
from humanness.arena.planets.galaxy import Galaxy
from humanness.arena.planets.layout import Button
from humanness.arena.planets.rules import FACTIONS, NOBODY

SHOWN_TICKS = 4 * rules.TICK_RATE


def _output(upgrade: str) -> str:
    return f"{rules.SHIPS_PERCENT[upgrade]}% ships"


_HINTS: dict[Button | str, str] = {
    "rival": "Name as your rival, for all to see",
    "ally": "Offer or accept an alliance",
    "refuse": "Turn down an offer, or end an alliance",
    ("research", "ships"): f"Build {rules.SHIPS_BONUS}% more ships a level",
    ("research", "shields"): "Shields for medium and large planets",
    ("research", "warp"): f"Fly {rules.WARP_BONUS}% faster a level",
    ("research", "auto_deploy"): "Right-drag, and a planet keeps sending",
    ("upgrade", "balanced"): f"{_output('balanced')}, some shield and research",
    ("upgrade", "military"): f"{_output('military')}, no shield gain or research",
    ("upgrade", "defence"): f"{_output('defence')}, and the shield charges fast",
    ("upgrade", "research"): f"{_output('research')}, fast research, no shield gain",
}


class Notices:
    def __init__(self, galaxy: Galaxy, seat: int) -> None:
        self._galaxy, self._seat = galaxy, seat
        self._text, self._until = "", 0
        self._known = self._facts()

    def _facts(self) -> list[str]:
        facts = []
        for seat, faction in enumerate(self._galaxy.factions):
            if faction.rival != NOBODY:
                facts.append(f"{FACTIONS[seat]} names {FACTIONS[faction.rival]} as its rival")
            if faction.ally > seat:
                facts.append(f"{FACTIONS[seat]} and {FACTIONS[faction.ally]} are allies")
            if not faction.planets:
                facts.append(f"{FACTIONS[seat]} is out")
        return facts

    def _say(self, text: str) -> None:
        self._text, self._until = text, self._galaxy.tick + SHOWN_TICKS

    def refuse(self, order: Action) -> None:
        """Say why an illegal order came to nothing, where the screen does not make it plain."""
        galaxy, kind = self._galaxy, order["order"]
        if kind == "route" and not galaxy.factions[self._seat].levels["auto_deploy"]:
            self._say("Research Routes first")
        elif kind == "ally" and len(galaxy.alive()) < 3:
            self._say("The last two factions cannot ally")
        elif kind == "upgrade":
            planet = galaxy.planets[order["planet"]]
            if planet.owner != self._seat:
                self._say("Click one of your planets first")
            elif order["upgrade"] == "defence" and planet.size == rules.SMALL:
                self._say("A small planet has no shield")
            elif order["upgrade"] != planet.upgrade:
                self._say(f"The planet needs {rules.UPGRADE_COST} ships")

    def current(self, hovered: Button | None) -> str:
        galaxy, facts = self._galaxy, self._facts()
        for fact in self._known:
            if fact not in facts and fact.endswith("allies"):
                self._say(fact.replace("are allies", "have parted"))
        for fact in facts:
            if fact not in self._known:
                self._say(fact)
        self._known = facts
        if not galaxy.factions[self._seat].planets:
            return "You are out. Watch how the others play"
        for seat, faction in enumerate(galaxy.factions):
            if faction.offered == self._seat:
                return f"{FACTIONS[seat]} offers you an alliance"
        if galaxy.tick < self._until:
            return self._text
        return _HINTS.get(hovered, _HINTS.get(hovered[0], "")) if hovered else ""
