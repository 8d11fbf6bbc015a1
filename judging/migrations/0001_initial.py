import django.db.models.deletion
from django.db import migrations, models

import studies.codes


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
                ("code", models.CharField(default=studies.codes.new_code, max_length=20, unique=True)),
                ("counts", models.BooleanField(default=True)),
                ("held_until", models.DateTimeField(null=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("cast_at", models.DateTimeField(null=True)),
                ("verdict", models.CharField(blank=True, max_length=8)),
                ("confidence", models.PositiveSmallIntegerField(null=True)),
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
            model_name="tell",
            constraint=models.UniqueConstraint(fields=("ballot", "position"), name="tell_position"),
        ),
    ]
