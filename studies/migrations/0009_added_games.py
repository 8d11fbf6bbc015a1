from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("studies", "0008_designs"),
    ]

    operations = [
        migrations.CreateModel(
            name="AddedGame",
            fields=[
                ("id", models.CharField(max_length=50, primary_key=True, serialize=False)),
                ("hash", models.CharField(max_length=64)),
                ("spec", models.TextField()),
                ("facts", models.TextField()),
                ("file", models.FileField(upload_to="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.AlterField(
            model_name="entrant",
            name="builtin",
            field=models.CharField(blank=True, max_length=200),
        ),
    ]
