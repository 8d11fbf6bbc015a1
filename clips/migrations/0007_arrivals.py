import django.db.models.deletion
from django.db import migrations, models

import accounts.codes


class Migration(migrations.Migration):
    dependencies = [
        ("clips", "0006_designs"),
        ("studies", "0008_designs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "token",
                    models.CharField(
                        default=accounts.codes.new_code, max_length=20, primary_key=True, serialize=False
                    ),
                ),
                ("due", models.DateTimeField(null=True)),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="studies.study"
                    ),
                ),
            ],
        ),
    ]
