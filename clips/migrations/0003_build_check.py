from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the model's name changes. Its table stays as it was."""

    dependencies = [("clips", "0002_imported_plays")]

    operations = [
        migrations.AlterModelTable("Audition", "clips_audition"),
        migrations.RenameModel("Audition", "BuildCheck"),
        migrations.AlterField(
            "BuildCheck",
            "entrant",
            models.OneToOneField("studies.Entrant", models.CASCADE, related_name="build_check"),
        ),
    ]
