"""The study that `humanness demo` starts with. It holds no votes and no people until some come."""

from pathlib import Path

from humanness.workflows.lifecycle import create_study, open_study
from studies.files import read_study_file
from studies.models import Study

DEMO_FILE = Path(__file__).parents[1] / "demo.toml"


def ensure_demo() -> Study:
    file = read_study_file(DEMO_FILE)
    study = Study.objects.filter(slug=file.protocol.slug).first() or create_study(file)
    return open_study(study) if study.state == Study.State.DRAFT else study
