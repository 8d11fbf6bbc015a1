"""The playstyle on a bot's page."""

from humanness.scoring.playstyle.comparison import relate
from humanness.scoring.report import playstyle_figures as figures
from humanness.scoring.report import playstyle_tables
from humanness.scoring.votes.document import Results
from humanness.scoring.votes.shares import ENOUGH
from judging.playstyle import comparison_of
from studies.models import Entrant


def playstyle_of(entrant: Entrant, results: Results | None, *, blind: bool) -> dict[str, object]:
    """`results` is None for a reader who may not see other bots' scores."""
    if entrant.study.protocol.is_external:
        return {"absence": playstyle_tables.NO_REPLAYS}
    comparison = comparison_of(entrant.study, blind=blind)
    if not (bot := next((each for each in comparison.bots if each.name == entrant.name), None)):
        return {"absence": "None of its matches has been measured yet. Each is, soon after it is played."}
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
