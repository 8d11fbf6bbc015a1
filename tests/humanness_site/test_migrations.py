import pytest
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader


@pytest.mark.django_db
def test_no_model_has_changed_without_a_migration(capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes detected" in capsys.readouterr().out


def test_every_migration_can_run_inside_a_restore():
    """A restore is one transaction, and starts from the very migrations that a backup names."""
    migrations = MigrationLoader(None).disk_migrations
    assert [key for key, each in migrations.items() if not each.atomic or each.replaces] == []
