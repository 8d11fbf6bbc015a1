"""Uploaded builds in a live game of turns."""

from contextlib import ExitStack, closing

from bots.builds import read_build
from bots.sandbox.player import BuildPlayer
from humanness.arena.games import get_game, set_up
from humanness.arena.replay import Replay
from humanness.process.supervisor import Child
from renderer.live.match import Guest
from renderer.seats import seat_bots
from tests.bots.sandbox.building import need_sandbox, write_bot
from tests.humanness.process.processes import eventually

TOWERS = get_game("towers-v1")
MANIFEST = {"bot.toml": 'protocol = 1\nname = "Test"\ngame = "towers-v1"\n'}


def test_a_build_that_thinks_for_longer_than_its_pause_keeps_its_turn(tmp_path):
    need_sandbox()
    build = read_build(write_bot(tmp_path, 'time.sleep(0.4)\nreturn {"recruit": "ram"}', files=MANIFEST))
    bots, body = seat_bots([build, None])
    job = {"game": TOWERS.id, "map": None, "seed": 1, "seconds": 2, "people": []}
    with closing(
        Child("renderer.live.match", job | {"bots": bots, "pauses": [(True, 0.05), (False, 0.05)]}, body)
    ) as child:
        child.send({"type": "go"})
        replay = Replay.from_bytes(list(child.messages())[-1][1])
    assert replay.actions == [[{"recruit": "ram"}, None]] * 2


def test_a_move_that_misses_its_turn_is_not_made_in_the_next(tmp_path):
    need_sandbox()
    write_bot(tmp_path, 'time.sleep(0.4)\nreturn {"unit": seen["tick"], "x": 0, "y": 0}', files=MANIFEST)
    play = TOWERS.start(set_up(TOWERS, 2, 1, 10))
    with ExitStack() as stack:
        player = BuildPlayer(TOWERS, tmp_path)
        stack.callback(player.process.close)
        guest = stack.enter_context(closing(Guest(player, 0, None)))
        guest.sit(play, 0)
        guest.ask(play, 0)
        play.advance({0: {}})
        play.advance({1: {}})
        eventually(lambda: not guest.is_thinking(play, 0))
        assert guest.act(play, 0)["unit"] == 2
