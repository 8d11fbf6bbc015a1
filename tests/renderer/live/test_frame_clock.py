"""The time between ticks of a live match, on a clock that does not really wait."""

import random
from statistics import median
from types import SimpleNamespace

import pytest

from humanness.arena.games import get_game
from renderer.live import frame_clock
from renderer.live.person import Person
from renderer.live.think_time import FOLLOWING, OPENING, Pace

RATE = 20


class Watcher:
    def __init__(self, moves_after=None):
        self.shown, self.pauses, self.learnt, self._moves_after = [], [], set(), moves_after

    def picture(self, phase, clock):
        self.shown.append((phase, clock))

    def has_moved(self):
        return len(self.shown) == self._moves_after


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(
        frame_clock, "time", SimpleNamespace(monotonic=lambda: 1.0, sleep=lambda seconds: None)
    )


def staged(person, pauses=(), turn_seconds=30, tick_rate=1, sent=None):
    game = SimpleNamespace(frame_rate=RATE, tick_rate=tick_rate, turn_seconds=turn_seconds)
    link = SimpleNamespace(send=lambda header: sent is None or sent.append(header))
    running = frame_clock.FrameClock(link, game, {0: person}, {1: Pace(pauses, random.Random(1))})
    return lambda seat, turn, *more: running.wait(SimpleNamespace(turn=turn, acting=lambda: (seat,)), *more)


def test_a_slow_tick_is_shown_in_steps():
    staged(person := Watcher(), turn_seconds=0, tick_rate=5)(0, 0)
    assert person.shown == [(0.25, None), (0.5, None), (0.75, None), (1, None)]


def test_slow_motion_is_measured():
    game = SimpleNamespace(frame_rate=RATE, tick_rate=RATE, turn_seconds=0)
    clock = frame_clock.FrameClock(SimpleNamespace(send=id), game, {}, {})
    for frame in range(1000):  # each takes twice its time
        frame_clock.time.monotonic = lambda frame=frame: 1 + 2 * frame / RATE
        clock.wait(SimpleNamespace(acting=tuple))
    assert clock.slowed == pytest.approx(0.5, abs=0.01)


def test_a_turn_has_one_clock_for_all_its_moves():
    wait = staged(person := Watcher(moves_after=2 * RATE))
    wait(0, 1)
    assert person.pauses == [(True, 2)]
    wait(0, 1)
    assert len(person.shown) == 30 * RATE and person.pauses == [(True, 2)]
    wait(0, 2)
    assert person.shown[30 * RATE] == (1 / RATE, 30)


def test_a_bot_pauses_as_the_person_that_it_was_given():
    wait = staged(person := Watcher(), pauses=[(True, 6), (False, 1)])
    wait(1, 1)
    opening = len(person.shown)
    wait(1, 1)
    assert [opening / RATE, (len(person.shown) - opening) / RATE] == pytest.approx([6, 1], rel=0.16)


def test_a_bot_hurries_and_does_not_run_out_of_time():
    wait = staged(person := Watcher(), pauses=[(True, 25), (False, 25)])
    for _ in range(6):
        wait(1, 1)
    assert 0 < person.shown[-1][1] < 1


@pytest.mark.parametrize(("needs", "gets"), [(0, 1), (4, 4), (99, 30)])
def test_a_build_that_is_still_thinking_is_waited_for_as_long_as_a_person(needs, gets):
    wait = staged(person := Watcher(), pauses=[(True, 1)])
    wait(1, 1, lambda: len(person.shown) < needs * RATE)
    assert len(person.shown) / RATE == pytest.approx(gets, abs=0.11)


def test_the_web_process_is_told_once_of_a_person_who_is_out():
    wait = staged(Watcher(), turn_seconds=0, sent=(sent := []))
    for acting in (0, 1, 1):
        wait(acting, 0)
    assert [each["seats"] for each in sent if each["type"] == "out"] == [[0]]


@pytest.mark.parametrize(
    ("turns", "idle"), [([[1, 0]] * 4, 0), ([[1] * 9, [0], [0], [0]], 0.75)], ids=["slow", "gone"]
)
def test_idleness_in_a_game_of_turns_is_the_share_of_turns_without_a_move(turns, idle):
    moves = ({"recruit": "ram"} if moved else {} for turn in turns for moved in turn)
    person = Person(get_game("towers-v1"))
    person.sit(SimpleNamespace(controls=lambda seat: SimpleNamespace(action=lambda: next(moves))), 0)
    for tick, number in enumerate(number for number, turn in enumerate(turns) for _ in turn):
        person.act(SimpleNamespace(tick=tick, turn=number), 0)
    assert person.report()["idle"] == idle


@pytest.mark.parametrize(("opening", "usual"), [(True, OPENING), (False, FOLLOWING)])
def test_without_people_pauses_vary_around_our_guess(opening, usual):
    dice = random.Random(1)
    pauses = [Pace((), dice).pause(opening, 1000) for _ in range(2000)]
    assert median(pauses) == pytest.approx(usual, rel=0.1) and max(pauses) > 3 * usual
