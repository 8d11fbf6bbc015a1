"""Small files that could cost much."""

import json
import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.growth import small_files
from humanness.nesting import MAX_DEPTH, TooDeep, read_json, read_toml

CASES = list(small_files.cases())


@pytest.mark.parametrize("kind", dict.fromkeys(case.kind for case in CASES))
def test_under_a_cap_on_memory_and_time(tmp_path, kind):
    plain, *odd = (case for case in CASES if case.kind == kind)
    usual = None if all(case.refusal for case in odd) else small_files.cost_of(plain, tmp_path)
    for case in odd:
        cost = small_files.cost_of(case, tmp_path)
        assert small_files.is_right(case, cost, usual), (case.name, cost)


@pytest.mark.parametrize(
    "nested",
    [
        lambda n: ".".join(["a"] * n) + " = 1",
        lambda n: " . ".join(['"a.b"'] * n) + " = 1",
        lambda n: "[" + ".".join(["a"] * (n - 1)) + "]",
        lambda n: "a = " + "[" * (n - 1) + "]" * (n - 1),
        lambda n: "a = " + "{a = " * (n - 1) + "1" + "}" * (n - 1),
    ],
)
def test_toml_may_be_as_deep_as_stated_and_no_deeper(nested):
    assert read_toml(nested(MAX_DEPTH)) == tomllib.loads(nested(MAX_DEPTH))
    with pytest.raises(TooDeep):
        read_toml(nested(MAX_DEPTH + 1))


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 500, 200_000])
def test_json(depth):
    assert read_json("[" * MAX_DEPTH + "]" * MAX_DEPTH)
    with pytest.raises(TooDeep):
        read_json("[" * depth + "]" * depth)


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(
    st.lists(st.sampled_from(["a." * 40, "[" * 40, '"', "'", "\\", "#", "\n", '"""', " "]), max_size=6).map(
        "".join
    )
)
def test_texts_and_comments_are_never_too_deep(text):
    quoted = json.dumps(text)
    forms = [quoted, '""' + quoted.replace("\\n", "\n") + '""', f"1 # {quoted}"]
    forms += [] if "'''" in text else [f"'''{text}'''"]
    document = "\n".join(f"k{n} = {form}" for n, form in enumerate(forms * 2))
    try:
        wanted = tomllib.loads(document)
    except tomllib.TOMLDecodeError:
        return
    assert read_toml(document) == wanted
