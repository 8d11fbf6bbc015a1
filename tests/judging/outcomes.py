"""Results of every shape, scored from made-up votes and picks."""

import json

from django.utils import timezone

from humanness.scoring.choices.ranking import rank
from humanness.scoring.choices.table import choices_from_rows
from humanness.scoring.votes.method import Method
from humanness.scoring.votes.picks import Picked, score_picks
from humanness.scoring.votes.results import score
from humanness.scoring.votes.table import votes_from_rows
from judging.models import Standings

LONG = "Unbroken_" * 7


def votes(name, share, *, kind="bot", on="tpa", count=100, judges=20, matches=20):
    """`count` votes on one player, of which `share` call it human, spread evenly."""
    return [
        {
            "judge": f"judge{n * judges // count}",
            "clip": f"{name}-{on}-{(n + n // matches) % matches}",
            "assessment": on,
            "player1": name,
            "player1_kind": kind,
            "verdict": "human" if int((n + 1) * share + 1e-9) > int(n * share + 1e-9) else "bot",
        }
        for n in range(count)
    ]


def people(share=0.7, number=20, **options):
    return [
        row for n in range(number) for row in votes(f"person{n}", share, kind="human", count=20, **options)
    ]


def results(
    *tables, weight=0, margin=0.1, waiting=(), flags=None, picks=None, weights="none", tries=None, **method
):
    """`waiting` names bots without votes, and `flags` gives builds theirs."""
    flags = flags or {}
    made = score(
        votes_from_rows([row for table in tables for row in table]),
        Method(weight, weights, margin, **method),
        tries=tries,
        roster=dict.fromkeys(waiting, "bot"),
        list_people=False,
        unranked=list(flags),
    )
    for entrant in made["entrants"]:
        if flag := flags.get(entrant["name"]):
            entrant |= {"flags": [flag], "build": "ab" * 32, "builds_tried": 2, "failure_rate": 0.2}
    return made if picks is None else made | {"picks": picks}


def picked(*names, offered=("ace", "bob", "human")):
    picks = [Picked(f"judge{n}", f"match{n}", offered, name, 3) for n, name in enumerate(names)]
    return score_picks(picks, dict.fromkeys(offered, "bot") | {"human": "human"})


def one_visitor():
    """Ten votes from one judge, in a study that also has live play."""
    few = {"count": 5, "judges": 1, "matches": 5}
    return results(votes("ace", 0.6, **few), votes("bob", 0.2, **few), weight=0.5, waiting=["cy"])


def everything():
    """Each kind of row, tag and table at once, with long names."""
    bots = {"ace": 0.8, LONG: 0.45, "A name of several ordinary words": 0.4, "crashy": 0.6}
    tables = [votes(name, share, on=on) for name, share in bots.items() for on in ("tpa", "fpa")]
    tables += [votes("rails", 0.05, kind="control", on=on) for on in ("tpa", "fpa")]
    tables += [votes("new", 0.5, on=on, count=4, judges=4, matches=2) for on in ("tpa", "fpa")]
    made = results(
        *tables,
        votes("unplayed", 0.3),
        people(),
        people(on="fpa"),
        weight=0.5,
        waiting=["unseen"],
        flags={"crashy": "unreliable"},
        picks=picked(*["ace"] * 12, LONG, "human", offered=("ace", LONG, "human")),
    )
    for entrant in made["entrants"][:3]:
        entrant["scales"] = {"engagement": {"n": 9, "mean": 3.5, "low": 2.5, "high": 4.5}}
    return made


def steady_people():
    """Every judge calls each of them human seven times in ten, so their score is all but certain."""
    return [row for n in range(20) for row in votes(f"person{n}", 0.7, kind="human", count=200)]


def lenient():
    """Half of the votes on "late" are from judges who call nearly everyone human. "old" often gets "unsure"."""
    kind = [*votes("late", 0.9, count=200), *votes("old", 0.9), *votes("rails", 0.5, kind="control")]
    old = votes("old", 0.5, count=400)
    return results(
        [row | {"judge": f"kind-{row['judge']}"} for row in kind],
        votes("late", 0.5, count=200),
        [row | {"verdict": "unsure"} if row["verdict"] == "bot" else row for row in old],
        votes("rails", 0.05, kind="control", count=400),
        steady_people(),
    )


def store(study, made):
    """As the study's standings and as its next leaderboard."""
    Standings.objects.filter(study=study).update(results=made, computed_at=timezone.now())
    number = study.leaderboards.count() + 1
    published = {"number": number, "title": study.title, "published_at": "2030-01-02", "note": ""}
    published |= {"protocol": study.protocol_hash, "checksum": "c" * 64, "study_closed": False}
    return study.leaderboards.create(number=number, document=json.dumps(made | published))


def chosen(first, second, share, *, count=100, judges=20, ties=0):
    """`count` choices between two players, of which `share` are for the first. Sides take turns."""
    rows = []
    for n, vote in enumerate(votes(first, share, count=count, judges=judges, matches=min(count, 20))):
        sides = ["first", "second"][:: 1 - 2 * (n // 5 % 2)]
        row = {"judge": vote["judge"], "winner": "tie" if n < ties else sides[vote["verdict"] == "bot"]}
        for side, name in zip(sides, (first, second), strict=True):
            kind = {"people": "human", "rails": "control"}.get(name, "bot")
            clip = f"{name}{vote['clip'].rpartition('-')[2]}"
            row |= {side: clip if kind == "human" else name, f"{side}_kind": kind, f"{side}_match": clip}
        rows.append(row)
    return rows


def choices(*tables, waiting=(), flags=None, live=()):
    """The Results of a forced-choice study. `live` holds votes from live play."""
    rows = [row for table in tables for row in table]
    names = {row[side] for row in rows for side in ("first", "second") if row[f"{side}_kind"] != "human"}
    made = results(live, waiting=sorted({*names, *waiting}), flags=flags)
    for entrant in made["entrants"]:
        entrant["kind"] = "control" if entrant["name"] == "rails" else "bot"
    ranking = rank(choices_from_rows(rows), unranked=flags or (), apart="note")
    return made | {"question": "choice", "notes": [], "ranking": ranking}


def ratings(means, *, few=(), waiting=(), flags=None, title="How natural is this movement?"):
    """The Results of a rating study, in which each interval is 0.3 to either side of its mean."""
    counts = {"n": 60, "judges": 20, "clips": 12, "matches": 6}
    players = [
        {"name": name, "kind": "human" if name == "human" else "bot", "provisional": name in few}
        | {"mean": mean, "low": mean - 0.3, "high": mean + 0.3, **counts}
        for name, mean in means.items()
    ]
    scale = {"id": "rating", "title": title, "low": 1, "high": 7, "labels": ["Robotic", "Natural"]}
    rated = {"instrument": "rating", "title": title, "judges": 20 * bool(means), "ratings": 60 * len(means)}
    made = results(waiting=sorted({*means, *waiting} - {"human"}), flags=flags)
    return made | {
        "question": "rating",
        "notes": [],
        "ratings": rated | {"scales": [scale | {"means": players}]},
    }


def every_choice():
    """Each kind of row and tag at once, with long names."""
    return choices(
        chosen("ace", "people", 0.45, ties=10),
        chosen("ace", LONG, 0.7),
        chosen(LONG, "crashy", 0.5),
        chosen("people", "rails", 0.95),
        chosen("crashy", "rails", 0.8),
        chosen("new", "ace", 0.5, count=4, judges=2),
        waiting=["unseen"],
        flags={"crashy": "unreliable"},
    )


def every_rating():
    means = {"human": 5.6, "new": 5.3, "ace": 5.2, LONG: 4.1, "crashy": 1.2}
    return ratings(means, few=["new"], waiting=["unseen"], flags={"crashy": "unreliable"})
