from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0002_second_clip"),
    ]

    operations = [
        migrations.AddField(
            model_name="ballot",
            name="proven",
            field=models.BooleanField(null=True),
        ),
    ]
