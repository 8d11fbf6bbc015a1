from importlib import import_module

from django.apps import AppConfig


class HumannessConfig(AppConfig):
    name = "humanness_site"
    label = "humanness"

    def ready(self) -> None:
        # The apps below queue jobs through Celery's default app. Importing the command must not load it.
        import_module("humanness_site.backends.celery")
