from pathlib import Path

from humanness.arena.games import get_game
from studies.files import read_study_file


def test_van_hams_study_has_three_whole_games_against_one_of_three_bots():
    study = read_study_file(Path(__file__).parents[2] / "examples/van-ham.toml").protocol
    assert (study.live.order, study.live.matches, study.live.human_share) == ("single", 3, 0)
    assert study.bots == ["baseline", "hrl-2", "hrl-3"] and study.instruments == ["van-ham"]
    assert study.matches.seconds == get_game("towers-v1").seconds
    assert study.matches.per_pair == 0  # so that the front page leads with play
