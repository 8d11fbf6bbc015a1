from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from studies.models import Participant
from surveys.forms import Sheet


def ask(
    request: HttpRequest, participant: Participant, sheet: Sheet, step: str, page: str = "surveys/page.html"
) -> HttpResponse:
    """Show a sheet at the current address, and come back to it once the sheet is stored."""
    if request.POST.get("step") == step and sheet.fill(request.POST):
        sheet.save()
        return redirect(request.path)
    context = {"study": participant.study, "participant": participant, "sheet": sheet, "step": step}
    return render(request, page, context)
