"""Who could vote in a study, as a leaderboard records it and says it."""

from django.template.defaultfilters import pluralize

from humanness.scoring.votes.document import Electorate
from judging.records import imported_rows
from studies.models import Study

_WHO = {
    "anyone": "Anyone who had the study's address could take part, and could do so more than once.",
    "links": "Only the holders of single-use links from the organiser could take part.",
    "panel": "Participants were recruited on a panel. Their ids were not checked against a list, so anyone who had the "
    "study's address could have made one up.",
    "ids": "Only members of a panel whose ids the organiser had listed could take part.",
}


def electorate(study: Study) -> Electorate:
    access = study.protocol.recruitment.access
    people = study.participants.filter(preview=False, pilot=False)
    return {
        "access": "panel" if access == "anyone" and study.protocol.has_panel else access,
        "participants": people.count(),
        "excluded": people.exclude(exclusion="").count(),
        "imported_votes": sum(1 for _ in imported_rows(study, "votes")),
    }


def in_words(voters: Electorate) -> str:
    people, excluded, imported = voters["participants"], voters["excluded"], voters["imported_votes"]
    sentences = [_WHO[voters["access"]]]
    if people:
        sentences.append(
            f"Of {people:,} participant{pluralize(people)}, {f'{excluded:,}' if excluded else 'none'} "
            f"{'were' if excluded > 1 else 'was'} excluded."
        )
    else:
        sentences.append("Nobody took part on this site.")
    if imported:
        sentences.append(
            f"The results include {imported:,} vote{pluralize(imported)} that the organiser imported, "
            "and this site cannot tell who could vote there."
        )
    return " ".join(sentences)
