from importlib import import_module

from django.apps import AppConfig


class HumannessConfig(AppConfig):
    name = "humanness"
    label = "humanness"

    def ready(self) -> None:
        # The apps below queue jobs through Celery's default app. `import humanness` must not load it.
        import_module("humanness.celery")
