"""Starting and stopping ViZDoom.

A failed start crashes the Python process, and an engine outlives its parent. So only a process under
`humanness.process.supervisor` may call this module.
"""

import os
import socket
from pathlib import Path

import vizdoom as vzd

from humanness.arena.contract import Action
from humanness.arena.duel import lookout, rules

VERSION = f"vizdoom {vzd.__version__}"
GAME_DATA = Path(vzd.root_path) / "freedoom2.wad"
_SLOTS = [slot for slot, _ in rules.WEAPONS.values()]
_BUTTONS = [
    "MOVE_FORWARD_BACKWARD_DELTA",
    "MOVE_LEFT_RIGHT_DELTA",
    "TURN_LEFT_RIGHT_DELTA",
    "ATTACK",
    *(f"SELECT_WEAPON{slot}" for slot in _SLOTS),
]
VARIABLES = [
    *("POSITION_X", "POSITION_Y", "ANGLE", "VELOCITY_X", "VELOCITY_Y"),
    *("DEAD", "HEALTH", "ARMOR", "FRAGCOUNT", "DEATHCOUNT", "DAMAGECOUNT", "DAMAGE_TAKEN"),
    *("SELECTED_WEAPON", "ATTACK_READY"),
    *(f"WEAPON{slot}" for slot in _SLOTS),
    *(f"AMMO{slot}" for slot in _SLOTS),
]
_SELECTING = {chosen: [weapon == chosen for weapon in rules.WEAPONS] for chosen in (None, *rules.WEAPONS)}

# Both players have one name and one colour, and the scoreboard, which shows names, is off.
_ANONYMOUS = "+name Player +colorset 0 +sb_deathmatch_enable 0"
_CROSSHAIR = "+crosshairhealth 0 +crosshaircolor d00000 +crosshairscale 0"
# The chase camera counts as a cheat. It is raised, or the player would hide whoever it aims at.
_CHASE = "+sv_cheats 1 +chase_height 20 +chase_dist 110"
_NETWORK = "+viz_connect_timeout 10 +cl_noprediction 1"
_DEATHMATCH = (
    "-deathmatch -nomonsters +sv_forcerespawn 1 +viz_respawn_delay 1 +sv_spawnfarthest 1 +sv_nocrouch 1 "
    "+sv_nojump 1 +sv_weaponstay 1 +sv_itemrespawn 1 +sv_noexit 1"
)

_instances: dict[vzd.DoomGame, str] = {}  # a dead engine no longer tells its id


def free_port() -> int:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def short_name(path: Path) -> str:
    """From the scratch folder. The engine splits arguments at spaces, and cuts a command at about 128 characters."""
    return os.path.relpath(path.resolve())


def host_arguments(port: int, recording: str) -> str:
    return f"-host 2 -port {port} -record {recording} {_DEATHMATCH} {_NETWORK}"


def joiner_arguments(port: int) -> str:
    return f"-join 127.0.0.1:{port} -port {free_port()} {_NETWORK}"


def configure(wad: Path, name: str, size: tuple[int, int], seed: int, arguments: str) -> vzd.DoomGame:
    """An engine that is ready for `start`. It keeps its settings beside `wad`, under `name`."""
    Path("_vizdoom").mkdir(exist_ok=True)  # two engines that start together race to make it, and one dies
    engine = vzd.DoomGame()
    engine.set_doom_game_path(str(GAME_DATA))
    engine.set_doom_scenario_path(short_name(wad))
    engine.set_doom_config_path(short_name(wad.with_name(f"{name}.ini")))
    engine.set_doom_map("MAP01")
    engine.set_mode(vzd.Mode.PLAYER)
    engine.set_seed(seed)
    engine.set_window_visible(False)
    engine.set_sound_enabled(False)
    engine.set_screen_resolution(getattr(vzd.ScreenResolution, "RES_{}X{}".format(*size)))
    engine.set_screen_format(vzd.ScreenFormat.RGB24)
    engine.set_render_hud(True)
    engine.set_render_minimal_hud(True)
    engine.set_render_crosshair(True)
    engine.set_render_particles(False)
    engine.set_render_decals(False)
    engine.set_render_messages(False)
    engine.set_render_screen_flashes(False)
    engine.set_available_buttons([getattr(vzd.Button, button) for button in _BUTTONS])
    engine.set_available_game_variables([getattr(vzd.GameVariable, variable) for variable in VARIABLES])
    engine.add_game_args(f"{_ANONYMOUS} {_CROSSHAIR} {arguments}")
    return engine


def configure_playback(wad: Path, name: str, size: tuple[int, int], seed: int) -> vzd.DoomGame:
    """Its pictures are for `humanness.arena.duel.palette.colour`."""
    engine = configure(wad, name, size, seed, f"-host 1 -port {free_port()} -deathmatch {_CHASE}")
    engine.set_screen_format(vzd.ScreenFormat.DOOM_256_COLORS8)
    return engine


def start(engine: vzd.DoomGame) -> None:
    engine.init()
    instance = _instances[engine] = engine.get_instance_id()
    lookout.watch(instance)
    # Both ends have mapped the shared memory by now. Without its names, a killed engine leaves nothing.
    for path in Path("/dev/shm").glob(f"ViZDoom*{instance}"):
        path.unlink(missing_ok=True)


def stop(engine: vzd.DoomGame) -> None:
    lookout.dismiss(_instances.pop(engine, ""))
    engine.close()


def buttons(action: Action) -> list[float]:
    return [
        action.get("forward", 0) * rules.FORWARD_THRUST,
        action.get("strafe", 0) * rules.STRAFE_THRUST,
        action.get("turn", 0),
        action.get("fire", False),
        *_SELECTING[action.get("weapon")],
    ]
