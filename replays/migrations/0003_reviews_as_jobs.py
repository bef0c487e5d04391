from django.db import migrations, models

# One for each address is due, and it lets the others in as it finishes.
WANTED_REVIEWS = """
    INSERT INTO jobs_job
        (kind, key, created_at, scheduled_at, due_at, progress, failures, asker, origin)
    SELECT 'review', concat_ws(' ', match_id, seat, version), least(send_at, now()), now(),
        CASE WHEN asker = '' OR row_number() OVER (PARTITION BY origin, asker = '' ORDER BY send_at) = 1
            THEN now() END,
        judged, 0, asker, origin
    FROM replays_review WHERE result IS NULL;
    DELETE FROM replays_review WHERE result IS NULL;
"""


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("replays", "0002_fair_reviews")]

    operations = [
        migrations.RunSQL(WANTED_REVIEWS, migrations.RunSQL.noop),
        migrations.RemoveIndex(model_name="review", name="reviews_wanted"),
        *(
            migrations.RemoveField(model_name="review", name=name)
            for name in ("send_at", "sent", "failed", "asker", "origin", "judged")
        ),
        migrations.AlterField(model_name="review", name="result", field=models.JSONField()),
    ]
