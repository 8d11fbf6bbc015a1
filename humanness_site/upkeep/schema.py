"""The tables as they stood after any set of migrations, which a backup may be older than."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Key = tuple[str, str]  # of a migration: its app and its name
Tables = dict[str, Any]  # models by label

# Stored files that no FileField names: the values of these JSON objects.
_FILES_IN_JSON = {"clips.videoimport": "files"}


def applied() -> set[Key]:
    return set(MigrationRecorder(connection).applied_migrations())


def known() -> set[Key]:
    return set(MigrationLoader(None).graph.nodes)


def named(keys: Iterable[Key]) -> str:
    return ", ".join(".".join(key) for key in sorted(keys)[:5])


def tables_after(keys: Collection[Key]) -> Tables:
    apps = MigrationLoader(None).project_state(sorted(keys)).apps
    found = apps.get_models(include_auto_created=True)
    return {each._meta.label_lower: each for each in found if each._meta.managed and not each._meta.proxy}


def columns(model: Any) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def file_fields(model: Any) -> list[Any]:
    return [field for field in columns(model) if isinstance(field, models.FileField)]


def _file_names(tables: Tables) -> Iterator[str]:
    for label, model in tables.items():
        for field in file_fields(model):
            yield from model._base_manager.order_by().values_list(field.name, flat=True).iterator()
        if label in _FILES_IN_JSON:
            for files in model._base_manager.values_list(_FILES_IN_JSON[label], flat=True).iterator():
                yield from files.values()


def stored_files(tables: Tables) -> set[str]:
    """Every stored file that a row refers to."""
    return set(filter(None, _file_names(tables)))


def migrate(keys: Collection[Key]) -> None:
    """Apply those of `keys` that the database lacks, inside the caller's transaction."""

    def settle(action: str, *_: object) -> None:
        # PostgreSQL alters no table that has deferred checks waiting.
        if action == "apply_start" and connection.vendor == "postgresql":
            connection.check_constraints()

    executor = MigrationExecutor(connection, settle)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(None, plan=[step for step in plan if (step[0].app_label, step[0].name) in keys])
