"""All of these votes are simulated."""

import pytest

from benchmarks.scoring.scripts import COOKIES, PATTERNS, members, scripted


@pytest.mark.parametrize("honest", [30, 200])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_bloc_holds_a_script_whatever_it_says_of_other_players(pattern, honest):
    found = members(scripted(0, pattern, honest))
    assert list(found) == [0]
    assert (found[0] >= honest).sum() >= 0.85 * COOKIES
    assert (found[0] < honest).sum() <= 0.15 * honest


@pytest.mark.parametrize("careless", [0, 0.3])
def test_honest_and_careless_judges_make_no_bloc(careless):
    assert [members(scripted(seed, None, 200, careless=careless)) for seed in range(3)] == [{}] * 3
