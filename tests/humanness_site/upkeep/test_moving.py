"""A backup goes, by the command, to another kind of database and to a later release."""

import json
import shutil
import urllib.request
from pathlib import Path

import pytest
from django.conf import settings

import surveys
from benchmarks.harness.site import Site, Visitor
from humanness_site.upkeep import schema
from humanness_site.upkeep.backup import back_up
from tests.humanness_site.upkeep.conftest import ODD_TEXT
from tests.humanness_site.upkeep.looking import files, restored, rows

# Data, and then the shape of the same table: PostgreSQL refuses that in one transaction, unless it is prepared.
FILL = """
from django.db import migrations, models

def fill(apps, editor):
    for answer in apps.get_model("surveys", "Answer").objects.all():
        answer.length = len(answer.reply)
        answer.save()

class Migration(migrations.Migration):
    dependencies = [("surveys", "{last}")]
    operations = [
        migrations.RenameField("answer", "value", "reply"),
        migrations.AddField("answer", "length", models.IntegerField(null=True)),
        migrations.RunPython(fill),
    ]
"""
REQUIRE = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("surveys", "9998_fill")]
    operations = [migrations.AlterField("answer", "length", models.IntegerField())]
"""


def later_release(folder):
    """The environment of a release that has two more migrations."""
    shutil.copytree(Path(surveys.__file__).with_name("migrations"), later := folder / "later_migrations")
    last = max(name for app, name in schema.known() if app == "surveys")
    (later / "9998_fill.py").write_text(FILL.format(last=last))
    (later / "9999_require.py").write_text(REQUIRE)
    (folder / "later_settings.py").write_text(
        "from humanness.settings import *\nMIGRATION_MODULES = {'surveys': 'later_migrations'}"
    )
    return {"DJANGO_SETTINGS_MODULE": "later_settings", "PYTHONPATH": str(folder)}


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_a_later_release_restores_it_and_this_one_can_only_go_back(world, tmp_path, database, request):
    back_up(path := tmp_path / "site.zip")
    where = (
        {"HUMANNESS_DATABASE_URL": request.getfixturevalue(database).new_url()}
        if database != "sqlite"
        else {}
    )
    site = Site(tmp_path / "later", environment=later_release(tmp_path) | where)
    site.run("restore", path)
    assert site.rows("SELECT reply, length FROM surveys_answer") == [(ODD_TEXT, len(ODD_TEXT))]

    this_release = Site(site.folder, environment=where)
    assert "a later release has migrated" in this_release.run("user", "add", "ada", check=False).stderr
    this_release.run("restore", path, "--replace")
    assert site.rows("SELECT value FROM surveys_answer") == [(ODD_TEXT,)]


def test_a_site_moves_to_postgresql_and_s3_and_back(world, tmp_path, postgres, s3):
    before = rows(), files()
    back_up(there := tmp_path / "there.zip")
    services = {"HUMANNESS_DATABASE_URL": postgres.new_url(), "HUMANNESS_STORAGE_URL": s3.new_url()}
    site = Site(tmp_path / "moved", environment=services | {"HUMANNESS_SECRET_KEY": settings.SECRET_KEY})
    assert "Warning" not in site.run("restore", there).stderr
    try:
        site.start("serve", 0, "--no-worker")
        site.run("backup", back := tmp_path / "back.zip")

        # New rows need ids that the old ones have not taken.
        judge = Visitor(site, "test")
        ballot = json.loads(judge.post("judge/deal"))["ballots"][0]
        assert urllib.request.urlopen(site.url + ballot["video"]).read() == b"0123456789"

        judge.post("withdraw/", code=world.player.withdrawal_code, confirm="yes")
        assert "Withdrawals repeated: 1" in site.run("restore", there, "--replace").stdout
        assert site.rows("SELECT count(*) FROM studies_participant") == [(1,)]
        assert len(json.loads(Visitor(site, "test").post("judge/deal"))["ballots"]) == 1
    finally:
        site.stop()

    shutil.rmtree(settings.MEDIA_ROOT)
    restored(back)
    assert (rows(), files()) == before


def test_a_file_that_is_no_backup_makes_no_site(site):
    (site.folder / "notes.txt").write_text("notes")
    done = site.run("restore", "notes.txt", check=False)
    assert (done.returncode, site.data.exists()) == (2, False)
    assert "notes.txt is damaged, or not a backup" in done.stderr
