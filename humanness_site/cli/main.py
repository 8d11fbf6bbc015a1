"""The list of verbs."""

import typer

from humanness.cli import bot, site, study, train, upkeep, user
from humanness.cli.analyse import analyse
from humanness.cli.full_disk import full_disk_reported
from humanness.cli.match import games, match
from humanness.cli.plan import plan
from humanness.cli.plays import recordings, replay
from humanness.cli.score import score
from humanness.cli.train_bases import genetic
from humanness.cli.train_kitchen import clone
from humanness.cli.train_towers import hrl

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
app.command()(games)
app.command()(match)
app.command()(replay)
app.command()(recordings)
app.add_typer(bot.app, name="bot")
train.app.command()(genetic)
train.app.command()(hrl)
train.app.command()(clone)
app.add_typer(train.app, name="train")
app.command()(score)
app.command()(analyse)
app.command()(plan)


def main() -> None:
    with full_disk_reported():
        app(prog_name="humanness")
