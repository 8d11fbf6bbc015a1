"""`humanness.score` and `humanness.analyse`."""

import doctest
import inspect
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from typer.testing import CliRunner

import humanness
from humanness.facade import analysis, scores
from humanness_site.cli import analyse as analyse_verb
from humanness_site.cli import score as score_verb
from humanness_site.cli.main import app

DATA = Path(__file__).parents[1] / "scoring/data"
VOTES, ANSWERS, PEOPLE = (
    DATA / f"{name}.csv" for name in ("mora-constructed-votes", "olofsson-answers", "olofsson-participants")
)
# Ids are numbers, and some cells are empty, so pandas reads the ids as floats.
SMALL = """judge,clip,match,player1,player1_kind,player2,player2_kind,verdict,assessment
1,10,5,7,bot,8,human,player2,
2,10,5,7,bot,8,human,both,
1,11,,7,bot,,,human,
2,,5,7,bot,,,bot,fpa
3,12,6,8,human,,,human,
"""
FORMS = {
    "as read": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype("category"),
    "objects": lambda frame: frame.astype(object).where(frame.notna(), None),
    "single precision": lambda frame: frame.astype(dict.fromkeys(frame.select_dtypes("number"), "float32")),
    "indexed": lambda frame: frame.set_index(["judge", frame.columns[1]]),
    "indexed and kept": lambda frame: frame.set_index("judge", drop=False),
    "repeated labels": lambda frame: frame.set_axis([0] * len(frame)),
}


def printed(*words):
    done = CliRunner().invoke(app, [*map(str, words), "--json"])
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


@pytest.mark.parametrize("form", FORMS)
def test_a_dataframe_reads_as_its_file_and_is_left_unchanged(tmp_path, form):
    (path := tmp_path / "votes.csv").write_text(SMALL)
    frame = FORMS[form](pd.read_csv(path))
    before = frame.copy(deep=True)
    results = humanness.score(frame, unranked=7)
    assert results.to_dict() == printed("score", path, "--unranked", 7)
    assert results.entrants[["name", "tpa_votes"]].values.tolist() == [["7", 3], ["8", 3]]
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("form", ["as read", "nullable", "categories", "indexed"])
def test_answers_and_participants_read_as_their_files(form):
    answers, people = (FORMS[form](pd.read_csv(path)) for path in (ANSWERS, PEOPLE))
    ratings = humanness.analyse(answers, instrument="olofsson-andersson", participants=people)
    words = ("analyse", ANSWERS, "--instrument", "olofsson-andersson", "--participants", PEOPLE)
    assert ratings.to_dict() == printed(*words)
    means = ratings.scales.set_index(["scale", "opponent"])["mean"]
    assert means["humanness", "human"] == pytest.approx(161 / 30)
    assert ratings.anova.loc[0, ["scale", "df1", "df2"]].tolist() == ["humanness", 2, 34]
    assert len(ratings.differences) == 3 * len(ratings.anova)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "path", sorted(DATA.glob("field/*/*.csv")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_a_survey_tools_export_reads_the_same_through_pandas(path):
    def outcome(table):
        try:
            return humanness.analyse(table).to_dict()
        except humanness.InputError:
            return "refused"

    assert outcome(pd.read_csv(path)) == outcome(path)


def test_a_heading_that_pandas_numbered_is_not_restored_in_silence():
    answers = pd.DataFrame([[1, "a", 5, "b", 2]], columns=["judge", "opponent", "fun", "opponent.1", "fun.1"])
    with pytest.warns(UserWarning, match="taken off 'opponent.1' and 'fun.1'"):
        assert humanness.analyse(answers).items[["opponent", "mean"]].values.tolist() == [["a", 5], ["b", 2]]


def test_the_frames_hold_the_documents_figures():
    results = humanness.score(VOTES, judge_weights="attention", margin=0.2)
    document = results.to_dict()
    assert document == printed("score", VOTES, "--judge-weights", "attention", "--margin", 0.2)
    best, row = document["entrants"][0], results.entrants.iloc[0]
    assert (row["name"], row.humanness, row.tpa_low, row.tpa_votes) == (
        best["name"],
        best["humanness"]["value"],
        best["tpa"]["low"],
        best["tpa"]["votes"],
    )
    assert np.isnan(row.fpa) and row.fpa_votes is row.tpa_rank is pd.NA  # it is provisional
    assert results.baseline.value[0] == document["baseline"]["humanness"]["value"]
    assert results.differences.low[0] == document["differences"][0]["humanness"]["low"]
    document["entrants"].clear()
    assert results.to_dict()["entrants"]


@pytest.mark.parametrize(("function", "verb"), [("score", score_verb), ("analyse", analyse_verb)])
def test_every_option_of_the_command_is_a_keyword(function, verb):
    keywords, options = (inspect.signature(getattr(each, function)).parameters for each in (humanness, verb))
    assert set(keywords) == set(options) - {"as_json"}
    assert {name: each.default for name, each in keywords.items()}.items() <= {
        name: each.default for name, each in options.items()
    }.items()


def test_plots_are_figures_that_a_notebook_shows():
    votes = pd.read_csv(VOTES)
    votes = votes.replace(name := votes.query("player1_kind == 'bot'").player1.iloc[0], r"$a$ \b $")
    figure = (results := humanness.score(votes)).plot()
    labels = [label.get_text() for label in figure.axes[0].get_yticklabels()]
    assert isinstance(figure, Figure) and r"$a$ \b $" in labels and name not in labels
    assert figure._repr_png_().startswith(b"\x89PNG")
    assert humanness.analyse(ANSWERS).plot().axes[0].get_title(loc="left") == "humanness"
    with pytest.raises(humanness.InputError, match="no score 'fpa' to plot"):
        results.plot("fpa")


def test_what_is_doubtful_is_a_warning():
    votes = pd.read_csv(VOTES)
    with pytest.warns(UserWarning, match=f"Row {len(votes)} repeats") as caught:
        results = humanness.score(pd.concat([votes, votes[:1]]))
    assert (caught[0].filename, results.warnings) == (__file__, [str(caught[0].message)])


def test_without_votes_the_frames_keep_their_columns():
    with pytest.warns(UserWarning, match="no votes"):
        empty = humanness.score(pd.read_csv(VOTES)[:0])
    assert empty.entrants.empty and empty.entrants.dtypes.equals(humanness.score(VOTES).entrants.dtypes)


def test_columns_are_renamed_by_a_mapping():
    votes = pd.read_csv(VOTES).rename(columns={"verdict": "said"})
    with pytest.raises(humanness.InputError, match="no column 'verdict'") as refusal:
        humanness.score(votes)
    assert refusal.value.__notes__ == ["In Python, --column is the keyword `column`."]
    assert humanness.score(votes, column={"said": "verdict"}).to_dict() == humanness.score(VOTES).to_dict()


@pytest.mark.parametrize(
    ("votes", "options", "cause"),
    [
        ([{"judge": 1}], {}, "`votes` must be a pandas DataFrame or a path, not list"),
        (pd.DataFrame(), {}, "DataFrame `votes` is empty"),
        (pd.DataFrame({("a", "b"): [1]}), {}, "2 levels of column names"),
        ("nowhere.csv", {}, "Cannot read nowhere.csv"),
        (VOTES, {"margin": 10}, "The margin is a share"),
        (VOTES, {"margin": "0.1"}, "`margin` must be a number, not str"),
        (
            VOTES,
            {"outside_baseline": pd.DataFrame({"match": [1]})},
            "`outside_baseline` has no column 'player'",
        ),
        (VOTES, {"margin": None}, "`margin` must be a number"),
        (VOTES, {"report": True}, "`report` must be a name or a path"),
        (VOTES, {"report": VOTES}, "would overwrite its own input"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(votes, options, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        humanness.score(votes, **options)
    assert refusal.type is humanness.InputError


@pytest.mark.parametrize("module", [scores, analysis])
def test_the_docstrings_work_their_numbers_right(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


def test_it_works_beside_a_researchers_own_modules(tmp_path):
    (tmp_path / "arena").mkdir()
    for name in ("scoring.py", "bots.py", "renderer.py", "arena/__init__.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong one')")
    script = f"""
import sys, humanness
assert not {{"numpy", "pandas", "chardet"}} & set(sys.modules)
humanness.score({str(VOTES)!r}, report="a.html").plot(), humanness.analyse({str(ANSWERS)!r}).plot()
assert not {{"django", "celery", "vizdoom", "cv2", "av", "humanness.arena", "humanness_site"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    for words in (["score", VOTES], ["games"]):
        subprocess.run([sys.executable, "-m", "humanness", *words], cwd=tmp_path, check=True)
