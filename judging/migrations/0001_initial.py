import django.db.models.deletion
from django.db import migrations, models

import accounts.codes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("clips", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Ballot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(default=accounts.codes.new_code, max_length=20)),
                ("counts", models.BooleanField(default=True)),
                ("held_until", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("cast_at", models.DateTimeField(null=True)),
                ("verdict", models.CharField(blank=True, max_length=8)),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
                ("watched", models.FloatField(null=True)),
                ("replays", models.PositiveSmallIntegerField(null=True)),
                ("stalls", models.PositiveSmallIntegerField(null=True)),
                ("hidden", models.PositiveSmallIntegerField(null=True)),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="ballots", to="clips.clip"
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="ballots",
                        to="studies.participant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("passed", models.BooleanField()),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checks",
                        to="studies.participant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("table", models.CharField(max_length=8)),
                ("key", models.CharField(max_length=64)),
                ("cells", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_rows",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Leaderboard",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("document", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="leaderboards",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "ordering": ["study_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="Standings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("results", models.JSONField(null=True)),
                ("allocation", models.JSONField(default=dict)),
                ("basis", models.CharField(blank=True, max_length=200)),
                ("computed_at", models.DateTimeField(null=True)),
                ("rest_until", models.DateTimeField(null=True)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standings",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "standings",
            },
        ),
        migrations.CreateModel(
            name="Tell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("aim", "Aim"),
                            ("movement", "Movement"),
                            ("reactions", "Reactions"),
                            ("decisions", "Decisions"),
                        ],
                        max_length=10,
                    ),
                ),
                ("words", models.CharField(blank=True, max_length=1000)),
                ("moment", models.FloatField(null=True)),
                (
                    "ballot",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tells", to="judging.ballot"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="ballot",
            index=models.Index(
                condition=models.Q(("held_until__isnull", False)), fields=["held_until"], name="held_ballots"
            ),
        ),
        migrations.AddConstraint(
            model_name="ballot",
            constraint=models.UniqueConstraint(fields=("participant", "clip"), name="one_ballot_a_clip"),
        ),
        migrations.AddConstraint(
            model_name="ballot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("cast_at__isnull", True), ("started_at__isnull", False)),
                fields=("participant",),
                name="one_clip_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="check",
            constraint=models.UniqueConstraint(fields=("participant", "number"), name="check_number"),
        ),
        migrations.AddConstraint(
            model_name="importedrow",
            constraint=models.UniqueConstraint(fields=("study", "table", "key"), name="one_imported_row"),
        ),
        migrations.AddConstraint(
            model_name="leaderboard",
            constraint=models.UniqueConstraint(fields=("study", "number"), name="leaderboard_number"),
        ),
        migrations.AddConstraint(
            model_name="tell",
            constraint=models.UniqueConstraint(fields=("ballot", "position"), name="tell_position"),
        ),
    ]
