from django.db import migrations, models

# Results that were settled without a count of their moves get theirs from `rebuild`.
FILL = """
    UPDATE records_result SET by_stand_in = true WHERE 4 * moved_for > moves;
    UPDATE records_record record SET stand_in_wins = counted.wins FROM (
        SELECT player_id, count(*) AS wins FROM records_result
        WHERE by_stand_in AND outcome = 'win' GROUP BY player_id
    ) counted WHERE counted.player_id = record.player_id;
"""


class Migration(migrations.Migration):
    dependencies = [("records", "0002_conduct")]

    operations = [
        migrations.AddField("record", "stand_in_wins", models.IntegerField(default=0)),
        migrations.AddField("result", "by_stand_in", models.BooleanField(default=False)),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
