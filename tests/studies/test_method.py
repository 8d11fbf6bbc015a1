import json

import pytest

from humanness.scoring.errors import InputError
from humanness_site.workflows.lifecycle import close_study, open_study, start_pilot
from judging.publishing import publish
from studies.models import Study
from tests import making

pytestmark = pytest.mark.django_db


def as_first_released(study):
    values = json.loads(study.settings)
    del values["scoring"]["method"], values["scoring"]["reach"]
    Study.objects.filter(pk=study.pk).update(settings=json.dumps(values))
    return Study.objects.get(pk=study.pk)


def test_a_study_that_opened_without_a_method_keeps_the_first():
    study = as_first_released(making.study())
    assert (study.protocol.scoring.method, study.protocol.scoring.reach) == (1, None)
    assert publish(study).results["method"]["version"] == 1
    closed = close_study(study)
    assert (closed.settings, closed.standings.results["method"]["version"]) == (study.settings, 1)


@pytest.mark.parametrize("prepare", [lambda study: study, start_pilot])
def test_one_that_had_not_opened_locks_the_second(prepare):
    study = as_first_released(prepare(making.draft()))
    assert study.protocol.scoring.method == 2
    study = open_study(study)
    assert json.loads(study.settings)["scoring"].items() >= {"method": 2, "reach": 0.82}.items()
    assert (study.protocol.scoring.method, study.protocol_hash) == (2, study.hash_protocol())


def test_intervals_are_running_ones_until_the_close():
    study = making.study("scoring.reach = 0")
    for method in (study.standings.results["method"], publish(study).results["method"]):
        assert method.items() >= {"version": 2, "reach": 0, "running": True}.items()
    study = close_study(study)
    assert not study.standings.results["method"]["running"]
    assert not publish(study).results["method"]["running"]


def test_a_file_may_ask_for_the_first_method_which_has_no_reach():
    assert making.study("scoring.method = 1").standings.results["method"]["version"] == 1
    with pytest.raises(InputError, match="method 1 has no reach"):
        making.draft("scoring = { method = 1, reach = 0.5 }")
    with pytest.raises(InputError, match=r"scoring\.method is .3., but should be less than or equal to 2"):
        making.draft("scoring.method = 3")
