import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0002_usernames")]
    operations = [
        migrations.CreateModel(
            name="Sanction",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "player_id",
                        "kind",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sanctions",
                        to="players.player",
                    ),
                ),
                ("kind", models.TextField()),
                ("reason", models.TextField()),
                ("until", models.DateTimeField(null=True)),
            ],
        )
    ]
