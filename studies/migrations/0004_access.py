import django.db.models.deletion
from django.db import migrations, models

import accounts.codes


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0003_former_recruits"),
    ]

    operations = [
        migrations.CreateModel(
            name="EntryLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(default=accounts.codes.new_code, max_length=20, unique=True)),
                ("batch", models.PositiveIntegerField()),
                ("used", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="links", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListedId",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("panel_id", models.CharField(max_length=200)),
                ("erase_at", models.DateTimeField(db_index=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="listed_ids",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("study", "panel_id"), name="one_listed_id")],
            },
        ),
    ]
