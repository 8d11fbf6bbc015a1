"""One duel: two engines in lockstep, one for each seat."""

import base64
import hashlib
import random
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from humanness.arena.contract import Action, Controls, Frame, Observation, Play, Setup
from humanness.arena.duel import engine, rules, senses, track
from humanness.arena.duel.controls import DuelControls
from humanness.arena.duel.maps import ARENAS
from humanness.arena.duel.wad import build_wad
from humanness.arena.replay import Replay

WARM_UP = 8  # idle ticks before the match: the engine ignores turning in the first seven
MUZZLE_FLASH = 8  # ticks for which a shot shows on the shooter
_IDLE = engine.buttons({})


def whole_recording(path: Path) -> bytes:
    """On a full disk the engine writes what fits, and says nothing. The file's header gives its true length."""
    content = path.read_bytes()
    if len(content) != 8 + int.from_bytes(content[4:8]):
        raise OSError("the engine's recording is cut short, as happens on a full disk")
    return content


class DuelPlay(Play):
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._arena = ARENAS[setup.map]
        self._folder = tempfile.TemporaryDirectory(prefix="duel-")
        self._wad = Path(self._folder.name, "arena.wad")
        self._wad.write_bytes(build_wad(self._arena))
        self._recording = self._wad.with_name("match.lmp")
        dice = random.Random(f"duel {setup.seed}")
        # Whatever edge hosting gives falls to either seat equally often.
        self._host = int(dice.random() < 0.5)
        while not self._open(int(dice.random() * 2**31)):
            self._stop()
        self._held = _IDLE
        self._actions: list[list[Action | None]] = []
        self._contact: list[int] = []
        self._checkpoints: list[list[list[float]]] = []
        self._tracks: list[list[list[int]]] = [[], []]
        self._last_shot = [-MUZZLE_FLASH] * 2

    def _open(self, engine_seed: int) -> bool:
        """Start both engines. False if the seed put one player on top of the other, which kills."""
        self._engine_seed = engine_seed
        port = engine.free_port()
        self._engines = []
        for seat in (0, 1):
            person, hosting = seat in self._setup.people, seat == self._host
            arguments = (
                engine.host_arguments(port, engine.short_name(self._recording))
                if hosting
                else engine.joiner_arguments(port)
            )
            size = rules.SCREEN_SIZE if person else rules.BOT_SIZE
            own = engine.configure(self._wad, f"seat{seat}", size, engine_seed, arguments)
            own.set_labels_buffer_enabled(not person)
            own.set_render_screen_flashes(person)  # how a person notices being hit
            self._engines.append(own)
        host, joiner = self._engines[self._host], self._engines[1 - self._host]
        starting = threading.Thread(target=engine.start, args=(host,))
        starting.start()
        engine.start(joiner)
        starting.join()
        for _ in range(WARM_UP):
            # Early on, the host's step can wait for the joiner's. Later, only this order is repeatable.
            stepping = threading.Thread(target=host.make_action, args=(_IDLE,))
            stepping.start()
            stepping.join(0.3)
            joiner.make_action(_IDLE)
            stepping.join()
        self._read()
        return not any(seat["DEAD"] for seat in self._variables)

    def _read(self) -> None:
        self._states: list[Any] = [own.get_state() for own in self._engines]
        self._variables = [
            dict(zip(engine.VARIABLES, state.game_variables.tolist(), strict=True)) for state in self._states
        ]

    def _stop(self) -> None:
        engine.stop(self._engines[self._host])  # writes the recording
        engine.stop(self._engines[1 - self._host])

    @property
    def over(self) -> bool:
        return self.tick >= self._setup.ticks

    def acting(self) -> tuple[int, ...]:
        return (0, 1)

    def info(self, seat: int) -> dict[str, Any]:
        return {
            "seat": seat,
            "seed": self._setup.seed_for(seat),
            "map": senses.describe_map(self._setup.map, self._arena),
            "rules": {
                "game": rules.ID,
                "ticks": self._setup.ticks,
                "tick_rate": rules.TICK_RATE,
                "max_turn": rules.MAX_TURN,
                "action_delay": rules.ACTION_DELAY,
                "field_of_view": rules.FIELD_OF_VIEW,
                "player_radius": rules.PLAYER_RADIUS,
            },
        }

    def observe(self, seat: int, pixels: bool = False) -> Observation:
        me, other = self._variables[seat], self._variables[1 - seat]
        firing = self.tick - self._last_shot[1 - seat] < MUZZLE_FLASH
        observation = {
            "tick": self.tick,
            **senses.own_state(me),
            "visible": senses.in_view(self._states[seat].labels, me, other, firing),
        }
        if pixels:
            observation["pixels"] = self.screen(seat)
        return observation

    def controls(self, seat: int) -> Controls:
        return DuelControls(lambda: self.screen(seat))

    def screen(self, seat: int) -> Frame:
        frame: Frame = self._states[seat].screen_buffer
        return frame

    def advance(self, actions: Mapping[int, Action]) -> None:
        # The joiner's input lands a tick late, so the host's is held back a tick to match.
        self._engines[self._host].make_action(self._held)
        self._engines[1 - self._host].make_action(engine.buttons(actions[1 - self._host]))
        self._held = engine.buttons(actions[self._host])
        before = self._variables
        self._read()
        self.tick += 1
        self._actions.append([actions[0], actions[1]])
        for seat, (old, new) in enumerate(zip(before, self._variables, strict=True)):
            self._tracks[seat].append(track.note(new))
            if not old["DEAD"] and any(new[key] < old[key] for key in ("AMMO2", "AMMO3", "AMMO5", "AMMO6")):
                self._last_shot[seat] = self.tick
        a, b = ([seat["POSITION_X"], seat["POSITION_Y"]] for seat in self._variables)
        alive = not any(seat["DEAD"] for seat in self._variables)
        self._contact.append(int(alive and self._arena.in_sight(*a, *b)))
        if self.tick % rules.TICK_RATE == 0:
            self._checkpoints.append([a, b])

    def scores(self) -> list[int]:
        return [int(seat["FRAGCOUNT"]) for seat in self._variables]

    def finish(self) -> Replay:
        scores, final = self.scores(), self._variables
        for _ in range(WARM_UP):  # playback ends a few ticks before its recording does
            self._engines[self._host].make_action(_IDLE)
            self._engines[1 - self._host].make_action(_IDLE)
        self._stop()
        data = {
            "recording": base64.b64encode(whole_recording(self._recording)).decode(),
            "host": self._host,
            "engine_seed": self._engine_seed,
            "map_hash": hashlib.sha256(self._wad.read_bytes()).hexdigest(),
            "checkpoints": self._checkpoints,
            "tracks": self._tracks,
        }
        setup = self._setup
        return Replay(
            rules.ID, engine.VERSION, setup.seed, setup.map, self._actions, self._contact, scores, final, data
        )

    def close(self) -> None:
        self._stop()
        self._folder.cleanup()
