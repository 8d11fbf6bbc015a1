from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clips", "0001_initial"),
        ("studies", "0002_credits"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="clip",
            name="next_clip",
        ),
        migrations.AddField(
            model_name="clip",
            name="pool",
            field=models.CharField(blank=True, max_length=50),
        ),
        migrations.AddField(
            model_name="match",
            name="source_key",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="match",
            name="origin",
            field=models.CharField(
                choices=[("scheduled", "Scheduled"), ("live", "Live"), ("imported", "Imported")],
                default="scheduled",
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(
                condition=models.Q(("on_show", True)),
                fields=["study", "kind", "pool", "load", "lot"],
                name="next_clip",
            ),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(
                condition=models.Q(("source_key", ""), _negated=True),
                fields=("study", "source_key"),
                name="one_imported_play",
            ),
        ),
    ]
