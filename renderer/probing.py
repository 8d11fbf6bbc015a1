"""`game check`: the contract's checks on a game folder, and its speed, in a supervised child."""

import statistics
import time
from contextlib import closing
from dataclasses import dataclass, field
from typing import cast

from bots.builtin import CONTROL, get_bot
from humanness.arena.checks import ADVISORY, Outcome, Trial, name_of
from humanness.arena.contract import Game
from humanness.arena.errors import SetupError
from humanness.arena.games import carried, get_game, receive, set_up
from humanness.arena.hosted.adapter import HostedGame
from humanness.arena.hosted.facts import Facts
from humanness.arena.hosted.folder import Folder
from humanness.arena.hosted.link import GuestFault
from humanness.facade.games import host, probe
from humanness.process import wire
from humanness.process.child import Link
from humanness.process.supervisor import Child, MatchFailed

TICKS, PATIENCE = 150, 3  # of the checks' match, and the seconds that it may take a slow environment
TIMED_TICKS = 30
STARTS, FITS, PLAYS = "It starts, steps and draws", "game.toml fits the environment", "It plays a match"


@dataclass
class Report:
    checks: list[Outcome] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    facts: Facts | None = None
    game: HostedGame | None = None
    speed: float | None = None  # ticks a second, each stepped and drawn

    @property
    def ok(self) -> bool:
        return all(check.ok for check in self.checks)


def check_game(folder: Folder) -> Report:
    """Raises SetupError only if the interpreter is not there."""
    report, stage = Report(), STARTS
    folder.interpreter()
    try:
        report.facts = probe(folder)
        report.checks.append(Outcome(stage, True))
        stage = FITS
        report.game = game = host(folder, report.facts)
        report.checks.append(Outcome(stage, True))
        stage = PLAYS
        with closing(Child(__name__, {"game": game.id} | carried(game.id))) as child:
            *_, (found, _) = child.messages()
        if found["type"] == "fault":
            raise MatchFailed(found["cause"])
    except (MatchFailed, SetupError) as error:
        report.checks.append(Outcome(stage, False, str(error)))
        return report
    report.speed, advisory = found["speed"], {name_of(check) for check in ADVISORY}
    for outcome in (Outcome(*each) for each in found["outcomes"]):
        if outcome.ok or outcome.name not in advisory:
            report.checks.append(outcome)
        else:
            report.warnings.append(outcome.detail)
    report.warnings += _advice(game, found["speed"])
    return report


def _advice(game: HostedGame, speed: float) -> list[str]:
    advice, spec, space = [], game.spec, game.facts.actions[0]
    if speed < game.tick_rate:
        advice.append(
            f"it is too slow here for live play, at {speed:.3g} ticks a second of the {game.tick_rate} that it "
            "needs. Lower tick_rate, draw a smaller picture, or use a faster machine."
        )
    bound = [binding.action for binding in spec.keys.values()] + [game.idle[0]] * (not game.turn_seconds)
    if not spec.keys:
        advice.append("people cannot play it, since [keys] is empty.")
    elif space.kind == "discrete":
        [(low, high)] = space.bounds
        if lacking := int(high - low) + 1 - len({space.fit(each) for each in bound} - {None}):
            advice.append(
                f"no key gives {lacking} of its actions, which only bots can then take. Add them to [keys]."
            )
    if game.seats[0] > 1 and not spec.seat_names:
        advice.append(
            f'a clip\'s caption says "Watch: {game.names[0]}". Set seat_names to words by which a judge can find '
            'each player in the picture, such as "the left paddle".'
        )
    return advice


def _speed(game: Game, link: Link) -> float:
    """From the median tick of a person's match, which a busy moment does not sway."""
    control, times = get_bot(game.id, CONTROL), list[float]()
    with closing(game.start(set_up(game, game.seats[0], 0, TIMED_TICKS, people=frozenset({0})))) as play:
        bots, controls = [control(play.info(seat)) for seat in range(game.seats[0])], play.controls(0)
        while len(times) < 3 or (len(times) < TIMED_TICKS and sum(times) < PATIENCE):
            link.pulse()
            began = time.perf_counter()
            play.advance({seat: bots[seat].act(play.observe(seat)) for seat in play.acting()})
            controls.screen()
            times.append(time.perf_counter() - began)
    return 1 / statistics.median(times)


def run(link: Link, job: wire.Header, body: bytes) -> None:
    receive(job)
    game = get_game(job["game"])
    cast(HostedGame, game).alive = link.pulse
    try:
        speed = _speed(game, link)
        seconds = max(1, min(TICKS, speed * PATIENCE) / game.tick_rate)
        trial = Trial(game, [get_bot(game.id, CONTROL)] * game.seats[0], seconds, link.pulse)
        link.send({"type": "checked", "speed": speed, "outcomes": trial.outcomes()})
    except GuestFault as fault:
        link.send({"type": "fault", "cause": str(fault)})
