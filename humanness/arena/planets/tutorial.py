"""What a new player and a judge are told."""

from humanness.arena.contract import Lesson
from humanness.arena.phrases import gettext_noop as _

SHARE_KEYS = {f"Digit{tenths % 10}": 10 * tenths for tenths in range(1, 11)}
SHIFTS = ("ShiftLeft", "ShiftRight")

BRIEFING = (
    _(
        "Take the other factions' planets. The last faction left wins, or the one with most planets when time is up."
    ),
    _(
        "Your planets are the solid, bright ones. They build ships, and bigger planets build faster. Grey ones are "
        "nobody's. The number on a planet is its ships, and a pale arc round it is a shield. To take a planet, send it "
        "more ships than those two together, from one of yours that a line joins to it."
    ),
    _(
        "Research is free, so always have some under way. An upgrade costs a planet 10 ships: Military builds more "
        "ships, Defence charges a shield fast once you have researched Shields, and Research speeds your research."
    ),
    _(
        "With three factions or more you can have one ally. Allies cannot harm each other, and their planets count "
        "together. Everyone sees whom you name as your rival, but it changes no rule."
    ),
)
LEGEND = _(
    "In each view, the player to judge owns the solid gold planets and fleets. Hollow ones are the opponent's, grey "
    "ones are neutral, and numbers count ships."
)

SEND, SHARE, RESEARCH, UPGRADE, DIPLOMACY, ROUTE = range(6)
LESSONS = (
    Lesson(_("Drag"), _("Send ships from your planet to a neighbour"), ("Mouse0",)),
    Lesson(_("Number keys"), _("Choose how many to send: 1 is a tenth, and 0 is all"), tuple(SHARE_KEYS)),
    Lesson(_("Click Routes"), _("Start some research, in the panel on the right"), ("Mouse0",)),
    Lesson(_("Click Military"), _("Upgrade the planet of yours that you clicked last"), ("Mouse0",)),
    Lesson(_("Click the swords"), _("Name a rival. The rings offer or accept an alliance"), ("Mouse0",)),
    Lesson(
        _("Right-drag or Shift-drag"),
        _("Once Routes is researched, make a planet keep sending. Right-click it to stop"),
        ("Mouse2", *SHIFTS),
    ),
)
