import random
import tomllib
from datetime import datetime, timedelta, timezone

import pytest

from humanness.nesting import comments_in
from studies.rewriting import changed, with_values

SECTIONS = """# Why we do this
title = "Old"  # for now

[clips]
seconds = 20  # short
masks = [
  [0, 0, 0.3, 0.1],  # the name tag
]

# Who is asked what
[judging.rating]
text = "Is # natural?"

[[conditions]]
name = "a"  # told nothing

[[conditions]]
name = "b"
"""
DOTTED = '# Terse\nclips.seconds = 20  # short\ntitle = "Old"\njudging.rating.text = "So?"\nclips.rate = 10'
INLINE = 'clips = { seconds = 20 }  # short\r\njudging = { clips = 3 }\r\nconditions = [{ name = "a" }]\r\n'
CHANGES = {
    "title": ['"New" \\ \x1b\x7f é', None],
    "public": [True],
    "clips.seconds": [5, None],
    "clips.masks": [[(0, 0, 0.5, 0.5)], None],
    "judging.rating": [None],
    "judging.mix.bot_bot": [0.5],
    "judging.clips": [4, None],
    "texts.welcome": ['One.\n\n"""Two."""\n[clips]'],
    "entries.deadline": [datetime(2030, 1, 2, 3, 4, tzinfo=timezone(timedelta(hours=5.5)))],
    "conditions": [[{"name": "c"}], [{"name": name, "seconds": 3} for name in "abc"], None],
}


def settings(values):
    inner = {key: settings(each) if isinstance(each, dict) else each for key, each in values.items()}
    return {key: each for key, each in inner.items() if each != {}}


def test_only_the_changed_lines_change():
    new = with_values(SECTIONS, {"clips.seconds": 5, "conditions": [{"name": "c"}, {"name": "b"}]})
    assert new == SECTIONS.replace("= 20", "= 5").replace('"a"', '"c"')


@pytest.mark.parametrize("source", [SECTIONS, DOTTED, INLINE, ""])
def test_any_changes_to_any_layout_keep_the_other_values_and_every_comment(source):
    dice = random.Random(1)
    for _ in range(40):
        text = source
        for _ in range(2):
            changes = {key: dice.choice(CHANGES[key]) for key in dice.sample(list(CHANGES), 3)}
            wanted, text = changed(tomllib.loads(text), changes), with_values(text, changes)
            assert settings(tomllib.loads(text)) == settings(wanted)
            assert sorted(comments_in(text)) == sorted(comments_in(source))
