"""A bare view, which reads one row and inserts one. Its table has no index but its key, and its route is first.

A second route switches the site's votes between the hand-written SQL and the ORM.
"""

from contextlib import ExitStack

from django.db import models
from django.http import HttpRequest, JsonResponse
from django.urls import path

from benchmarks.voting.orm_vote import by_orm
from humanness_site.web import urls

_switched = ExitStack()


class Row(models.Model):
    number = models.IntegerField()

    class Meta:
        app_label = "yardstick"


def bare(request: HttpRequest) -> JsonResponse:
    rows = Row._default_manager
    return JsonResponse({"id": rows.create(number=rows.get(pk=1).number).pk})


def switch(request: HttpRequest, way: str) -> JsonResponse:
    _switched.close()
    if way == "orm":
        _switched.enter_context(by_orm())
    return JsonResponse({})


urlpatterns = [path("bare", bare), *urls.urlpatterns, path("votes-by/<way>", switch)]
