"""Ratings of the players of each clip."""

import pytest

from humanness.scoring.errors import InputError
from humanness_site.workflows.withdrawal import withdraw
from judging import results
from judging.imports import import_votes
from judging.models import Ballot, Rating
from tests import making
from tests.making import Judge

pytestmark = pytest.mark.django_db
OWN = 'judging.rating = { text = "How natural is it?", low = 1, high = 5, labels = ["Stiff", "Natural"] }'


def rated_study(settings=OWN, seats=(0,)):
    study = making.study(settings)
    for who in ("scripted", "person") * 3:
        making.clip(study, who, "casual", seats=seats)
    return study


def rate_all(study, scores):
    """One judge for each of `scores`, who rates a bot so, and a person one higher."""
    for score in scores:
        judge = Judge(study)
        for _ in range(6):
            code = judge.watch()
            is_person = Ballot.objects.get(code=code).clip.appearances.get().entrant.kind == "human"
            fields = {"verdict": "rated", "rating1-rating": score + is_person}
            assert judge.call(f"{code}/vote", **fields).status_code == 200


def test_an_own_question_gives_means_under_its_wording_and_no_humanness():
    rate_all(study := rated_study(), (2, 3, 4))
    scored = results.compute(study)
    [scale] = scored["ratings"]["scales"]
    assert (scale["title"], scale["labels"]) == ("How natural is it?", ["Stiff", "Natural"])
    assert [(each["name"], each["mean"], each["n"]) for each in scale["means"]] == [
        ("human", 4, 9),
        ("scripted", 3, 9),
    ]
    assert scale["means"][1]["low"] < 2  # three judges, and not nine answers
    assert scored["question"] == "rating" and (scored["ratings"]["judges"], scored["ratings"]["ratings"]) == (
        3,
        18,
    )
    assert not any(each["humanness"] or each["tpa"] or each["passes"] for each in scored["entrants"])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Please answer"),
        ({"rating1-rating": "6"}, "off the scale"),
        ({"rating1-rating": "x"}, "not on the scale"),
    ],
)
def test_a_ballot_without_a_good_rating_is_refused_and_stays_open(fields, cause):
    judge = Judge(rated_study())
    first = judge.hand()[0]
    answer = judge.vote("rated", **fields)
    assert (
        answer.status_code == 400
        and cause in answer.json()["error"]
        and "How natural" in answer.json()["error"]
    )
    assert judge.hand()[0] == first and not Ballot.objects.exclude(cast_at=None).exists()


def test_a_report_needs_no_rating_and_stores_none():
    assert Judge(rated_study()).vote("broken", **{"rating1-rating": 3}).status_code == 200
    assert not Rating.objects.exists()


def test_beside_a_verdict_each_player_is_rated_and_one_who_withdraws_is_left_out():
    study = making.study(f'judging.question = "verdict"\n{OWN}')
    making.clip(study, person := making.participant(study), "casual")
    Judge(study).vote("player1", **{"rating1-rating": 5, "rating2-rating": 2})

    def means():
        return {
            each["name"]: each["mean"] for each in results.compute(study)["ratings"]["scales"][0]["means"]
        }

    assert means() == {"human": 5, "casual": 2}
    assert results.compute(study)["baseline"]["tpa"]["value"] == 1
    withdraw(person)
    assert means() == {"casual": 2}


def test_an_instrument_gives_its_scales():
    study = rated_study('judging = { question = "rating", instrument = "soni-hingston" }')
    items = study.clip_instrument.items_at("match")
    answers = {f"rating1-{item.id}": item.low for item in items if item.kind == "likert"}
    assert Judge(study).vote("rated", **answers).status_code == 200
    scales = results.compute(study)["ratings"]["scales"]
    assert {scale.id for scale in study.clip_instrument.scales} <= {each["id"] for each in scales}
    assert all(len(each["means"]) == 1 for each in scales)


def test_open_standings_take_ratings_in_whole_batches():
    rate_all(study := rated_study(f"{OWN}\nstandings.batch = 4"), [3])
    assert results.compute(study, blind=True)["ratings"]["ratings"] == 4


def test_it_takes_no_votes_from_elsewhere(tmp_path):
    with pytest.raises(InputError, match="gives no humanness score"):
        import_votes(rated_study(), tmp_path / "votes.csv")
