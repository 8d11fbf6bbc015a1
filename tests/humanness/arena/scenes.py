"""Matches for tests to look at. Each function is run through `apart`."""

from contextlib import closing
from dataclasses import dataclass, field

from bots.builtin import get_bot
from humanness.arena.checks import Trial
from humanness.arena.games import get_game, set_up
from humanness.arena.loop import run_match
from humanness.arena.replay import Replay


@dataclass
class Seat:
    """A built-in bot that keeps all that it was told."""

    bot: str
    info: dict = field(default_factory=dict)
    observations: list = field(default_factory=list)
    pixels: object = None

    def sit(self, play, seat):
        self.info = play.info(seat)
        self.pixels = play.observe(seat, pixels=True)["pixels"]
        self._bot = get_bot(self.info["rules"]["game"], self.bot)(play.info(seat))

    def act(self, play, seat):
        self.observations.append(play.observe(seat))
        return self._bot.act(play.observe(seat))


@dataclass
class Logged:
    replay: Replay
    seats: list[Seat]


def logged_match(game_id, bots, seed, seconds, map_name=None):
    game, seats = get_game(game_id), [Seat(name) for name in bots]
    replay = run_match(game, set_up(game, len(bots), seed, seconds, map_name), seats)
    for seat in seats:
        del seat._bot
    return Logged(replay, seats)


@dataclass
class Tried:
    replay: Replay
    outcomes: dict


def tried(game_id, bots, seconds):
    trial = Trial(get_game(game_id), [get_bot(game_id, name) for name in bots], seconds)
    return Tried(trial.replay, {outcome.name: outcome for outcome in trial.outcomes()})


def repeat_with_people(replay, people):
    """Feeds a replay's actions to a new match. Gives that match's replay, and each person's last screen."""
    game = get_game(replay.game)
    seconds = replay.ticks / game.tick_rate
    with closing(
        game.start(set_up(game, len(replay.scores), replay.seed, seconds, replay.map, people))
    ) as play:
        for actions in replay.actions:
            play.advance({seat: actions[seat] for seat in play.acting()})
        screens = [play.controls(seat).screen().copy() for seat in people]
        return play.finish(), screens


def pictures(replay, seat, view, ticks, keep):
    """How many frames `ticks` gave, and those of the ticks in `keep`."""
    frames = list(get_game(replay.game).frames(replay, seat, view, [tick + 1 for tick in ticks]))
    return len(frames), [frames[tick - ticks.start] for tick in keep]


def at_widths(replay, widths):
    """The picture after the first second, at each width."""
    game = get_game(replay.game)
    moment = [min(replay.ticks, game.tick_rate)]
    return [list(game.frames(replay, 0, game.views[0], moment, game.view_size(width))) for width in widths]


def playback_error(replay):
    try:
        pictures(replay, 0, get_game(replay.game).views[0], range(replay.ticks), ())
    except ValueError as error:
        return str(error)
    return None


def practise(game_id, gestures):
    """Gives what a person who makes `gestures` in a practice round has learnt, and the actions that they made."""
    game = get_game(game_id)
    setup = set_up(game, 2, 1, 90, game.maps[0], frozenset({0}))
    actions = []
    with closing(game.start(setup)) as play:
        controls = play.controls(0)
        assert game.clean(controls.action()) == {} and not controls.learnt
        for name, *values in gestures:
            if name != "wait":
                getattr(controls, name)(*values)
                assert controls.screen(0.5, 5).shape == (*game.screen_size[::-1], 3)
                continue
            for _ in range(round(values[0] * game.tick_rate)):
                actions.append(game.clean(controls.action()))
                if actions[-1] or not game.turn_seconds:
                    play.advance({seat: {} if seat else actions[-1] for seat in play.acting()})
                while 0 not in play.acting():
                    play.advance({1: {}})
        controls.release()
        assert game.clean(controls.action()) == {}
        return controls.learnt, actions, play.ignored(0)


def measured(replay):
    return get_game(replay.game).measure(replay)
