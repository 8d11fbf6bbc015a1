from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from studies.models import Study
from studies.visitors import speak_as


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    slug = request.resolver_match.kwargs.get("slug") if request.resolver_match else None
    if study := Study.objects.filter(slug=slug).first():
        speak_as(study)
    return render(request, "stale_form.html", status=403)
