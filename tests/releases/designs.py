"""More of a release's folder: a forced choice, a competition, recorded play and a game folder. All is made up."""

import json
import shutil

from accounts.models import User
from bots.builds.zips import write_zip
from bots.starters import starter_files
from clips import admission, recording
from clips.leases import run_job
from clips.models import BuildCheck, Match
from humanness_site.workflows import builds, finals
from judging import pairings
from judging.ballots import recount
from studies.models import AddedGame, Study
from tests import making
from tests.humanness.scoring.detection import made_up
from tests.releases.opening import NOTE, command

TEXTS = {
    "choice-study.toml": f"""format = 1
slug = "choices"
title = "{NOTE}"
game = "kitchen-v1"
bots = ["planner", "hesitant"]
matches.per_pair = 0
judging = {{ question = "choice", tie = true, rating = {{ text = "How lifelike was it?" }} }}
standings = {{ public = true, batch = 1 }}
""",
    "cup-study.toml": f"""format = 1
slug = "cup"
title = "{NOTE}"
game = "slide-v1"
bots = ["control"]
matches = {{ seconds = 2, per_pair = 1, max_per_pair = 1 }}
clips.seconds = 1
entries.deadline = 2200-01-01T00:00:00Z
standings = {{ public = true, batch = 1 }}
""",
    "slide/game.toml": """format = 1
name = "slide"
version = 1
title = "A sliding bar"
env = "slide:Slide"
tick_rate = 10
idle = 1

[keys]
ArrowLeft = 0
ArrowRight = { action = 2, does = "Slide right" }

[options]
width = 64
""",
    "slide/slide.py": """import gymnasium
import numpy as np


class Slide(gymnasium.Env):
    action_space = gymnasium.spaces.Discrete(3)

    def __init__(self, render_mode, width):
        self.render_mode, self.width = render_mode, width
        self.observation_space = gymnasium.spaces.Discrete(width)

    def reset(self, seed=None, options=None):
        self.at = self.width // 2
        return self.at, {}

    def step(self, action):
        self.at = (self.at + int(action) - 1) % self.width
        return self.at, self.at / 8, False, False, {}

    def render(self):
        picture = np.zeros((48, self.width, 3), np.uint8)
        picture[:, self.at] = 255
        return picture
""",
}


def choose_between_clips(folder, dice):
    command("study", "create", folder / "choice-study.toml")
    command("study", "open", "choices")
    study = Study.named("choices")
    clips = [making.views(study, who, who, map_name="cramped-room")[0] for who in study.protocol.bots]
    for _ in range(8):
        first, second = dice.sample(clips, 2)
        ballot = making.vote(first, dice.choice(("first", "second", "tie")), second=second)
        for position in (1, 2):
            ballot.ratings.create(position=position, item="rating", value=str(dice.randint(1, 7)))
    recount(study)
    pairings.recount(study)


def write_plays(folder):
    """Five pairs of dice stand in for people, which is the least that the machine judge takes."""
    plays = made_up.pairs(5, clips=1) + made_up.bots(5, busy=0.6, clips=1)
    made_up.write(folder / "plays.jsonl", [each | {"credit": NOTE} for each in plays])
    (folder / "replayed.json").write_text(command("replay", folder / "plays.jsonl", "--json"))


def hold_a_competition(folder):
    command("game", "add", folder / "slide")
    facts = json.loads(AddedGame.objects.get().facts) | {"imports": []}  # which are paths of this machine
    AddedGame.objects.update(facts=json.dumps(facts))
    command(
        "match", folder / "slide", "control", "--seconds", 2, "--seed", 1, "--plays", folder / "slide.jsonl"
    )
    replayed = command("replay", folder / "slide.jsonl", "--game", folder / "slide", "--json")
    (folder / "slide.json").write_text(replayed)
    command("study", "create", folder / "cup-study.toml", "--owner", "organiser")
    command("study", "open", "cup")
    study, author = Study.named("cup"), User.objects.get(username="author")
    study.members.create(user=author, role="researcher")
    run_job(Match, study.matches.get().pk, recording.play)
    for name in ("retired", "chosen"):
        entrant, _ = admission.enter_build(study, author, write_zip(starter_files("slide-v1", name)))
        run_job(BuildCheck, entrant.build_check.pk, admission.run_check)
    builds.retire(study.entrants.get(name="retired"), author)
    builds.choose(study, author, entrant.code)
    command("study", "close", "cup")
    finals.draw_up(study)
    shutil.rmtree(folder / "slide/__pycache__", ignore_errors=True)
