from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clips", "0003_build_check"),
        ("studies", "0003_former_recruits"),
    ]

    operations = [
        migrations.AddField(
            model_name="clip",
            name="digest",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddIndex(
            model_name="clip",
            index=models.Index(condition=models.Q(("digest", "")), fields=["study"], name="lacking_digest"),
        ),
    ]
