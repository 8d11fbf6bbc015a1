from importlib import import_module

from django.apps import AppConfig

from humanness.arena.games import set_resolver


class StudiesConfig(AppConfig):
    name = "studies"
    label = "studies"

    def ready(self) -> None:
        games = import_module("studies.games")
        set_resolver(games.find, games.available)
