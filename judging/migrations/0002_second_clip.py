import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clips", "0002_imported_plays"),
        ("judging", "0001_initial"),
        ("studies", "0002_credits"),
    ]

    operations = [
        migrations.AddField(
            model_name="ballot",
            name="second",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="clips.clip",
            ),
        ),
        migrations.AddConstraint(
            model_name="ballot",
            constraint=models.UniqueConstraint(
                condition=models.Q(("second__isnull", False)),
                fields=("second", "participant"),
                name="one_second_clip",
            ),
        ),
    ]
