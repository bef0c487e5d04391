from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0011_token_used_at"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldUsername",
            fields=[
                ("player_id", models.UUIDField(primary_key=True, serialize=False)),
                ("salt", models.TextField()),
                ("written", models.TextField()),
                ("caseless", models.TextField()),
                ("until", models.DateTimeField(null=True)),
            ],
        ),
    ]
