import django.db.models.deletion
from django.db import migrations, models

import studies.codes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("token", models.CharField(blank=True, max_length=20)),
                ("due", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("code", models.CharField(default=studies.codes.new_code, max_length=20, unique=True)),
                (
                    "origin",
                    models.CharField(
                        choices=[("scheduled", "Scheduled"), ("live", "Live")],
                        default="scheduled",
                        max_length=10,
                    ),
                ),
                ("game", models.CharField(max_length=50)),
                ("map", models.CharField(max_length=50)),
                ("seed", models.PositiveIntegerField()),
                ("seconds", models.PositiveIntegerField()),
                ("replay", models.FileField(blank=True, upload_to="")),
                ("trace", models.CharField(blank=True, max_length=64)),
                ("no_clip", models.CharField(blank=True, max_length=200)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="matches",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=8,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("token", models.CharField(blank=True, max_length=20)),
                ("due", models.DateTimeField(null=True)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("code", models.CharField(default=studies.codes.new_code, max_length=20, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("bot_bot", "bot against bot"),
                            ("bot_person", "bot against person"),
                            ("person_person", "person against person"),
                        ],
                        max_length=16,
                    ),
                ),
                ("players", models.PositiveSmallIntegerField()),
                ("video", models.FileField(blank=True, upload_to="")),
                ("start", models.FloatField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("exclusion", models.CharField(blank=True, max_length=500)),
                ("on_show", models.BooleanField(default=False)),
                ("load", models.PositiveIntegerField(default=0)),
                ("votes", models.PositiveIntegerField(default=0)),
                ("lot", models.FloatField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="clips", to="studies.study"
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clips",
                        to="clips.match",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("index", models.PositiveSmallIntegerField()),
                ("score", models.IntegerField(null=True)),
                ("fault", models.TextField(blank=True)),
                ("latency_ms", models.PositiveIntegerField(null=True)),
                ("dropped", models.FloatField(null=True)),
                ("idle", models.FloatField(null=True)),
                (
                    "entrant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="seats",
                        to="studies.entrant",
                    ),
                ),
                (
                    "match",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="clips.match"
                    ),
                ),
            ],
            options={
                "ordering": ["match_id", "index"],
            },
        ),
        migrations.CreateModel(
            name="Appearance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField()),
                (
                    "entrant",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="appearances",
                        to="studies.entrant",
                    ),
                ),
                (
                    "clip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appearances",
                        to="clips.clip",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appearances",
                        to="clips.seat",
                    ),
                ),
            ],
            options={
                "ordering": ["clip_id", "position"],
            },
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(
                condition=models.Q(("on_show", True)),
                fields=["study", "kind", "load", "lot"],
                name="next_clip",
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("match", "index"), name="seat_index"),
        ),
        migrations.AddConstraint(
            model_name="appearance",
            constraint=models.UniqueConstraint(fields=("clip", "position"), name="appearance_position"),
        ),
    ]
