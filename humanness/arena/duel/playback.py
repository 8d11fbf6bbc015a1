"""Draws a recorded duel again, from either seat."""

import base64
import hashlib
import math
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from humanness.arena.contract import Frame, Size
from humanness.arena.duel import engine, rules
from humanness.arena.duel.maps import ARENAS
from humanness.arena.duel.palette import colour
from humanness.arena.duel.play import WARM_UP
from humanness.arena.duel.wad import build_wad
from humanness.arena.errors import ReplayError
from humanness.arena.replay import Replay


@contextmanager
def _opened(replay: Replay, seat: int, size: Size, folder: Path) -> Iterator[Any]:
    """A fresh engine at the start of the replay, looking from `seat`."""
    if replay.engine != engine.VERSION:
        raise ReplayError(f"the replay was recorded by {replay.engine}, and this is {engine.VERSION}")
    wad, recording = folder / "arena.wad", folder / "match.lmp"
    wad.write_bytes(build_wad(ARENAS[replay.map]))
    if hashlib.sha256(wad.read_bytes()).hexdigest() != replay.data["map_hash"]:
        raise ReplayError(f"the replay was recorded on another shape of the map {replay.map!r}")
    recording.write_bytes(base64.b64decode(replay.data["recording"]))
    player = engine.configure_playback(wad, "playback", size, replay.data["engine_seed"])
    engine.start(player)
    try:
        player.replay_episode(engine.short_name(recording), 1 if seat == replay.data["host"] else 2)
        yield player
    finally:
        engine.stop(player)


def _state(player: Any, replay: Replay, seat: int, played: int) -> Any:
    """The engine's state after `played` ticks, which on each whole second must be where the match was."""
    state = player.get_state()
    if state is None:
        raise ReplayError(f"the recording ends before tick {played} of {replay.ticks}")
    second, rest = divmod(played, rules.TICK_RATE)
    if not rest and state.game_variables[:2].tolist() != replay.data["checkpoints"][second - 1][seat]:
        raise ReplayError(f"the playback has left the recorded match by second {second}")
    return state


def frames(
    replay: Replay, seat: int, view: str, moments: Sequence[float], size: Size = rules.CLIP_SIZE
) -> Generator[Frame]:
    with (
        tempfile.TemporaryDirectory(prefix="duel-") as folder,
        _opened(replay, seat, size, Path(folder)) as player,
    ):
        if view == "chase":
            player.send_game_command("chase")
        # The last second before the first frame is drawn tick by tick, which lets the view settle.
        played = math.ceil(moments[0]) - 1
        lead = WARM_UP + played
        if lead > rules.TICK_RATE:
            player.advance_action(lead - rules.TICK_RATE)
        for _ in range(min(lead, rules.TICK_RATE)):
            player.advance_action()
        for wanted, showings in groupby(moments, math.ceil):  # the engine draws whole ticks only
            while played < wanted:  # one by one, since skipping ticks changes the pictures that follow
                player.advance_action()
                played += 1
                state = _state(player, replay, seat, played)
            picture = colour(state.screen_buffer)
            yield from (picture for _ in showings)
