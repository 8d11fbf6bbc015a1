from django.db import migrations

import clips.models


class Migration(migrations.Migration):
    dependencies = [
        ("clips", "0008_journal"),
    ]

    operations = [
        migrations.AlterField(
            model_name="seat",
            name="score",
            field=clips.models.ScoreField(null=True),
        ),
    ]
