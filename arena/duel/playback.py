"""Draws a recorded duel again, from either seat."""

import base64
import hashlib
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena.contract import Frame, View
from arena.duel import engine, rules
from arena.duel.maps import ARENAS
from arena.duel.play import WARM_UP
from arena.duel.wad import build_wad
from arena.errors import ReplayError
from arena.replay import Replay


@contextmanager
def _opened(replay: Replay, seat: int, folder: Path) -> Iterator[Any]:
    """A fresh engine at the start of the replay, looking from `seat`."""
    if replay.engine != engine.VERSION:
        raise ReplayError(f"the replay was recorded by {replay.engine}, and this is {engine.VERSION}")
    wad, recording = folder / "arena.wad", folder / "match.lmp"
    wad.write_bytes(build_wad(ARENAS[replay.map]))
    if hashlib.sha256(wad.read_bytes()).hexdigest() != replay.data["map_hash"]:
        raise ReplayError(f"the replay was recorded on another shape of the map {replay.map!r}")
    recording.write_bytes(base64.b64decode(replay.data["recording"]))
    player = engine.configure(
        wad, "playback", rules.CLIP_SIZE, replay.data["engine_seed"], engine.playback_arguments()
    )
    engine.start(player)
    try:
        player.replay_episode(str(recording), 1 if seat == replay.data["host"] else 2)
        yield player
    finally:
        engine.stop(player)


def frames(replay: Replay, seat: int, view: View, ticks: range) -> Generator[Frame]:
    with (
        tempfile.TemporaryDirectory(prefix="duel-") as folder,
        _opened(replay, seat, Path(folder)) as player,
    ):
        if view == "chase":
            player.send_game_command("chase")
        # The last second before the first frame is drawn tick by tick, which lets the view settle.
        lead = WARM_UP + ticks.start
        if lead > rules.TICK_RATE:
            player.advance_action(lead - rules.TICK_RATE)
        for _ in range(min(lead, rules.TICK_RATE)):
            player.advance_action()
        for tick in ticks:
            player.advance_action()
            state = player.get_state()
            if state is None:
                raise ReplayError(f"the recording ends at tick {tick} of {replay.ticks}")
            second, rest = divmod(tick + 1, rules.TICK_RATE)
            if not rest and state.game_variables[:2].tolist() != replay.data["checkpoints"][second - 1][seat]:
                raise ReplayError(f"the playback has left the recorded match by second {second}")
            yield state.screen_buffer
