from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clips", "0007_arrivals"),
    ]

    operations = [
        migrations.AddField(
            model_name="buildcheck",
            name="journal",
            field=models.FileField(blank=True, upload_to=""),
        ),
    ]
