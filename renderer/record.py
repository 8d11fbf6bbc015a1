"""The child's side of `renderer.jobs`: plays a match between bots, draws a clip from a replay, or both."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from arena.contract import Frame, Play
from arena.games import get_game, set_up
from arena.loop import run_match
from arena.replay import Replay
from bots.builtin import get_bot
from bots.protocol import BotPlayer
from renderer import wire
from renderer.child import Link
from renderer.cut import cut


def run(link: Link, job: wire.Header, body: bytes) -> None:
    if "match" in job:
        replay = _play(link, job["match"])
        link.send({"type": "replay"}, replay.to_bytes())
    else:
        replay = Replay.from_bytes(body)
    if "clip" in job:
        _draw(link, replay, job["clip"])


def _play(link: Link, match: wire.Header) -> Replay:
    game = get_game(match["game"])
    setup = set_up(game, len(match["bots"]), match["seed"], match["seconds"], match["map"])

    def report(play: Play) -> None:
        if play.tick % game.tick_rate == 0:
            link.send({"type": "progress", "stage": "Playing", "share": play.tick / setup.ticks})

    return run_match(game, setup, [BotPlayer(get_bot(game.id, name)) for name in match["bots"]], report)


def _draw(link: Link, replay: Replay, clip: wire.Header) -> None:
    # Imported here because a job that only plays has no use for them, and they take a third of a second.
    import cv2

    from renderer.compose import clip_size, side_by_side
    from renderer.encode import write_mp4

    cv2.setNumThreads(1)
    game = get_game(replay.game)
    ticks = cut(replay.contact, round(clip["seconds"] * game.tick_rate), game.tick_rate)

    def reported(frames: Iterator[Frame]) -> Iterator[Frame]:
        for index, frame in enumerate(frames):
            if index % game.tick_rate == 0:
                link.send({"type": "progress", "stage": "Drawing", "share": index / len(ticks)})
            yield frame

    path = Path("clip.mp4")
    with ExitStack() as stack:
        views = [
            stack.enter_context(closing(game.frames(replay, seat, clip["view"], ticks)))
            for seat in clip["seats"]
        ]
        frames = reported(side_by_side(views, game.clip_size))
        write_mp4(path, frames, clip_size(game.clip_size, len(views)), game.tick_rate)
    video = {"start": ticks.start / game.tick_rate, "seconds": len(ticks) / game.tick_rate}
    link.send({"type": "video", **video}, path.read_bytes())
