"""The playstyle on a bot's page."""

from clips.models import Playstyle
from humanness.scoring.playstyle.comparison import relate
from humanness.scoring.report import playstyle_figures as figures
from humanness.scoring.report import playstyle_tables
from humanness.scoring.votes.shares import ENOUGH
from judging.models import Standings
from judging.playstyle import comparison_of
from studies.models import Entrant

_UNMEASURED = "None of its matches has been measured yet. Each is, soon after it is played."


def why_no_playstyle(entrant: Entrant) -> str:
    """By the whole study, so that an author learns nothing of their bot's first match with a person."""
    if entrant.study.protocol.is_external:
        return playstyle_tables.NO_REPLAYS
    return "" if Playstyle.objects.filter(entrant__study=entrant.study).exists() else _UNMEASURED


def playstyle_of(entrant: Entrant, *, sees_others: bool, blind: bool) -> dict[str, object]:
    """`sees_others` is for a reader who may see other bots' scores."""
    standings = Standings.objects.filter(study=entrant.study)
    results = standings.values_list("results", flat=True).first() if sees_others else None
    comparison = comparison_of(entrant.study, blind=blind)
    if not (bot := next((each for each in comparison.bots if each.name == entrant.name), None)):
        return {"absence": _UNMEASURED}
    shown: dict[str, object] = {
        "summary": playstyle_tables.bot_sentences(comparison, bot),
        "measures": playstyle_tables.measure_table(comparison, [bot]),
        "batch": ENOUGH if blind else None,
    }
    if comparison.style:
        pictures = [figures.ternary(comparison, [bot]), figures.differences(comparison, bot)]
        if results:
            relation = relate(comparison, results)
            pictures.append(figures.relation(relation, [bot]))
            shown["relation"] = playstyle_tables.relation_sentence(relation)
        shown["pictures"] = list(filter(None, pictures))
        shown["vectors"] = playstyle_tables.own_style_table(comparison, bot)
    return shown
