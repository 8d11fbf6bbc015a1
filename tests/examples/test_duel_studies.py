"""The study files that repeat the two papers."""

from pathlib import Path

from studies.files import read_study_file

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_moras_study_shows_seven_short_clips_of_five_bots():
    study = read_study_file(EXAMPLES / "mora.toml").protocol
    assert (len(study.bots), study.judging.clips, study.clips.seconds, study.scoring.fpa_weight) == (
        5,
        7,
        20,
        0,
    )


def test_soni_and_hingstons_study_has_three_long_matches_against_bots():
    study = read_study_file(EXAMPLES / "soni-hingston.toml").protocol
    assert (study.live.matches, study.live.human_share, study.matches.seconds) == (3, 0, 15 * 60)
    assert study.instruments == ["soni-hingston"]
