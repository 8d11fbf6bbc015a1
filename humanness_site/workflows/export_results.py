"""An export's results, each with the command that prints it.

They are computed from the files that were just written, so that votes which arrive meanwhile cannot set the two apart.
"""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import read_choices
from humanness.scoring.errors import InputError
from humanness.scoring.questionnaires.answers import read_answers
from humanness.scoring.questionnaires.instruments import Instrument
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import read_votes, votes_from_rows
from humanness.scoring.votes.tries import tries_by_bot
from judging.results import method_of
from studies.models import Study

INSTRUMENT = "clip_instrument.toml"


class Printed(NamedTuple):
    command: list[str]
    document: object


def scores(
    study: Study,
    votes_file: Path | None,
    outside: Collection[tuple[str, str]],
    flagged: Collection[str],
    tries: Mapping[str, int],
) -> Printed:
    """`votes_file` is None where it has no rows."""
    votes = read_votes(votes_file, authors=True) if votes_file else votes_from_rows([])
    method, unranked = method_of(study), [name for name in flagged if name in votes.names]
    tried = tries_by_bot(votes.authors, tries)[0]
    options = [
        f"--method={method.version}",
        f"--fpa-weight={method.fpa_weight}",
        f"--margin={method.margin}",
        f"--judge-weights={method.judge_weights}",
    ]
    if method.version > 1:
        options += [
            f"--reach={method.reach}",
            *["--running"] * method.running,
            *["--tries=tries.csv"] * bool(tries),
        ]
    options += ["--outside-baseline=outside_baseline.csv"] * bool(outside)
    return Printed(
        ["score", "votes.csv", *options, *(f"--unranked={name}" for name in unranked)],
        score(votes, method, outside_baseline=outside, unranked=unranked, tries=tried),
    )


def ranking(study: Study, folder: Path, flagged: Collection[str]) -> Printed | None:
    """None until the choices join all their entrants, since the command refuses the table until then."""
    choices, running = read_choices(folder / "choices.csv"), method_of(study).running
    unranked = [name for name in flagged if name in choices.names]
    options = ["--running"] * running + [f"--unranked={name}" for name in unranked]
    try:
        return Printed(["rank", "choices.csv", *options], rank(choices, unranked=unranked, running=running))
    except InputError:
        return None


def ratings(instrument: Instrument, folder: Path) -> Printed:
    from humanness.scoring.questionnaires.analysis import analyse  # SciPy's statistics are slow to load

    analysis = analyse(read_answers(folder / "ratings.csv", instrument, clips=True), None)
    return Printed(["analyse", "ratings.csv", f"--instrument={INSTRUMENT}"], analysis)
