"""A bare view, which reads one row and inserts one. Its table has no index but its key, and its route is first."""

from django.db import models
from django.http import HttpRequest, JsonResponse
from django.urls import path

from humanness_site.web import urls


class Row(models.Model):
    number = models.IntegerField()

    class Meta:
        app_label = "yardstick"


def bare(request: HttpRequest) -> JsonResponse:
    rows = Row._default_manager
    return JsonResponse({"id": rows.create(number=rows.get(pk=1).number).pk})


urlpatterns = [path("bare", bare), *urls.urlpatterns]
