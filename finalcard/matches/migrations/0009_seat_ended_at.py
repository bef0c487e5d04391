from django.db import migrations, models

FILL = """
    UPDATE matches_seat seat SET ended_at = match.ended_at FROM matches_match match
    WHERE match.id = seat.match_id AND seat.player_id IS NOT NULL AND match.ended_at IS NOT NULL
"""


class Migration(migrations.Migration):
    dependencies = [("matches", "0008_keyframes_and_one_packing")]

    operations = [
        migrations.AddField("seat", "ended_at", models.DateTimeField(null=True)),
        migrations.AddIndex(
            "seat",
            models.Index(
                condition=models.Q(("ended_at__isnull", False), ("player__isnull", False)),
                fields=["player", "-ended_at"],
                name="ended_seats_by_player",
            ),
        ),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
