import pytest

from humanness.scoring.errors import InputError
from studies.files import read_study_file
from studies.protocol import Protocol

LEAST = 'format = 1\nslug = "s"\ntitle = "Café"\ngame = "duel-v1"\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_bytes(text.encode(encoding))
        return read_study_file(tmp_path / "s.toml")

    return read


def test_four_keys_are_enough(read):
    protocol = read(LEAST).protocol
    assert {"control", "scripted", "casual"} <= set(protocol.bots)
    assert len(protocol.matches.maps) >= 3
    assert (protocol.clips.seconds, protocol.scoring.fpa_weight, protocol.standings.public) == (
        20,
        0.5,
        False,
    )


def test_without_live_play_humanness_is_tpa(read):
    assert read(LEAST + "live.enabled = false").protocol.scoring.fpa_weight == 0
    assert read(LEAST.replace("duel-v1", "external")).protocol.scoring.fpa_weight == 0


@pytest.mark.parametrize("game", ["duel-v1", "external"])
def test_stored_settings_read_back_the_same(read, game):
    protocol = read(LEAST.replace("duel-v1", game)).protocol
    assert Protocol.model_validate_json(protocol.model_dump_json()).model_dump() == protocol.model_dump()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows(read, encoding):
    assert read(LEAST.replace("\n", "\r\n"), encoding).protocol.title == "Café"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LEAST + "[judging]\nclps = 3", "Unknown key 'judging.clps'. Did you mean 'judging.clips'?"),
        (LEAST + "[clips]\npractice = true", "Unknown key 'clips.practice'. Did you mean 'practice'?"),
        (LEAST.replace('title = "Café"', ""), "The key 'title' is missing."),
        (LEAST.replace("duel-v1", "duel"), "unknown game 'duel'. Did you mean 'duel-v1'?"),
        (LEAST.replace('"s"', '"My Study"'), "slug is 'My Study', but must hold lower-case letters"),
        (LEAST.replace("format = 1", "format = 2"), "format is '2', but should be 1"),
        (LEAST.replace("format = 1", 'format = "1"'), "without quotation marks"),
        (LEAST.replace("format = 1", "format =\xa01"), "no-break space"),
        (LEAST.replace('"s"', "“s”"), "curly quotation mark"),
        (LEAST + 'bots = ["casul"]', "Did you mean 'casual'?"),
        (LEAST + "matches.seconds = 20", "must be above clips.seconds"),
        (LEAST + "live.human_share = 50", "live.human_share is '50', but should be less than or equal to 1"),
        (LEAST + "live.min_wait = 30", "min_wait (30) is above max_wait (20)"),
        (LEAST + "scoring.margin = nan", "scoring.margin is 'nan'"),
        (LEAST + "clips.view_width = 700", "is 700, but must be 640, 800, 1024 or the game's own 512"),
        (LEAST + "clips.view_width = 1024", "wider than the 1920 that older phones play"),
        (LEAST.replace("duel-v1", "external") + "clips.view_width = 640", "Imported videos have clips.size"),
        (LEAST + 'clips.encoding = "slow"', "clips.encoding is 'slow', but should be 'small' or 'quick'"),
        (LEAST + "clips = 3", "clips must be a section"),
        (LEAST + 'instruments = ["soni"]', "no built-in instrument 'soni'"),
        (LEAST + 'instruments = ["mine.toml"]', "mine.toml"),
        (LEAST + 'scoring.baseline.item = "skill"', "no instrument asks that"),
        (LEAST + "oops", "is not valid TOML"),
    ],
)
def test_a_fault_is_named(read, text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert message in str(error.value)


def test_an_instrument_beside_the_study_is_copied_into_it(read, tmp_path):
    (tmp_path / "mine.toml").write_text(
        'format = 1\nname = "mine"\nversion = 3\n[[items]]\nid = "fun"\ntext = "Fun?"'
    )
    instruments = read(LEAST + 'instruments = ["mine.toml", "van-ham"]').instruments
    assert [each["name"] for each in instruments.values()] == ["mine", "van-ham"]
    assert instruments["mine.toml"]["version"] == 3
