"""The study that `humanness demo` starts with. It holds no votes and no people until some come."""

from pathlib import Path

from django.db import transaction

from accounts.codes import new_code
from accounts.models import User
from humanness.workflows.lifecycle import create_study, open_study
from studies.files import read_study_file
from studies.models import Member, Study

DEMO_FILE = Path(__file__).parents[1] / "demo.toml"
ORGANISER = "organiser"


@transaction.atomic
def ensure_demo() -> tuple[Study, User]:
    """The study, and its organiser, who has no password."""
    file = read_study_file(DEMO_FILE)
    study = Study.objects.filter(slug=file.protocol.slug).first() or open_study(create_study(file))
    if not (member := study.members.filter(role=Member.Role.ORGANISER).order_by("pk").first()):
        is_taken = User.objects.filter(username__iexact=ORGANISER).exists()
        user = User.objects.create_user(
            f"{ORGANISER}-{new_code(4)}" if is_taken else ORGANISER, organises=True
        )
        member = study.members.create(user=user, role=Member.Role.ORGANISER)
    return study, member.user
