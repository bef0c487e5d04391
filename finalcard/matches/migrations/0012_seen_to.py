from django.db import migrations, models

# Matches that ended before this are not news.
FILL = """
    UPDATE matches_seat SET seen_to = 0
    WHERE match_id IN (SELECT id FROM matches_match WHERE status = 'playing')
"""


class Migration(migrations.Migration):
    dependencies = [("matches", "0011_reinstatements")]

    operations = [
        migrations.AddField("seat", "seen_to", models.IntegerField(null=True)),
        migrations.AlterField("seat", "seen_to", models.IntegerField(default=0, null=True)),
        migrations.AddIndex(
            "seat",
            models.Index(
                condition=models.Q(
                    ("ended_at__isnull", False),
                    ("player__isnull", False),
                    ("seen_to__isnull", False),
                ),
                fields=["player", "-ended_at"],
                name="unseen_endings",
            ),
        ),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
