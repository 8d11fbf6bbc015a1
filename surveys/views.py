from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from studies.models import Participant
from surveys.forms import QuestionnaireForm


def ask(
    request: HttpRequest,
    participant: Participant,
    questionnaire: QuestionnaireForm,
    step: str,
    page: str = "surveys/page.html",
) -> HttpResponse:
    """Show a questionnaire at the current address, and come back to it once the questionnaire is stored."""
    if request.POST.get("step") == step and questionnaire.fill(request.POST):
        questionnaire.save()
        return redirect(request.path)
    context = {
        "study": participant.study,
        "participant": participant,
        "questionnaire": questionnaire,
        "step": step,
    }
    return render(request, page, context)
