"""The list of verbs."""

import typer

from humanness_site.cli import bot, game, site, study, upkeep, user
from humanness_site.cli.analyse import analyse
from humanness_site.cli.detect import detect
from humanness_site.cli.full_disk import full_disk_reported
from humanness_site.cli.match import games, match
from humanness_site.cli.plan import plan
from humanness_site.cli.plays import recordings, replay
from humanness_site.cli.rank import rank
from humanness_site.cli.score import score
from humanness_site.cli.train import verbs
from humanness_site.cli.train.bases import genetic
from humanness_site.cli.train.kitchen import clone, mimic
from humanness_site.cli.train.towers import hrl

app = typer.Typer(
    help="Does this game bot pass for a person?",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback()
def _verbs() -> None:
    """Does this game bot pass for a person?"""


app.command()(site.demo)
app.command()(site.serve)
app.command()(site.worker)
app.command()(upkeep.doctor)
app.command()(upkeep.backup)
app.command()(upkeep.restore)
app.add_typer(study.app, name="study")
app.add_typer(user.app, name="user")
app.add_typer(game.app, name="game")
app.command()(games)
app.command()(match)
app.command()(replay)
app.command()(recordings)
app.add_typer(bot.app, name="bot")
verbs.app.command()(genetic)
verbs.app.command()(hrl)
verbs.app.command()(clone)
verbs.app.command()(mimic)
app.add_typer(verbs.app, name="train")
app.command()(score)
app.command()(rank)
app.command()(analyse)
app.command()(detect)
app.command()(plan)


def main() -> None:
    with full_disk_reported():
        app(prog_name="humanness")
