from django.db import migrations, models

ERASED_WITH_THE_PLAYER = """
    ALTER TABLE daily_origin ADD CONSTRAINT origin_goes_with_player
    FOREIGN KEY (player_id) REFERENCES players_player (id) ON DELETE CASCADE
"""


class Migration(migrations.Migration):
    dependencies = [("daily", "0001_initial"), ("players", "0001_initial")]
    operations = [
        migrations.AddField("attempt", "opening", models.TextField(null=True)),
        migrations.AddIndex(
            "attempt",
            models.Index(
                fields=["day", "opening", "created_at"],
                condition=models.Q(opening__isnull=False),
                name="attempts_by_opening",
            ),
        ),
        migrations.CreateModel(
            "Origin",
            [
                (
                    "attempt",
                    models.OneToOneField(
                        "daily.attempt",
                        models.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        "players.player", models.DO_NOTHING, related_name="+", db_constraint=False
                    ),
                ),
                ("day", models.DateField()),
                ("address", models.TextField()),
                ("created_at", models.DateTimeField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["day", "address", "-created_at"], name="origins_by_day")
                ]
            },
        ),
        migrations.RunSQL(ERASED_WITH_THE_PLAYER, migrations.RunSQL.noop),
    ]
