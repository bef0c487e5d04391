from django.db import migrations

WANTED_ANALYSES = """
    INSERT INTO jobs_job (kind, key, created_at, scheduled_at, due_at, failures, asker, origin)
    SELECT 'analysis', to_char(day_id, 'YYYY-MM-DD'), now(), now(), now(), 0, '', ''
    FROM analysis_analysis WHERE send_at IS NOT NULL OR result IS NULL
"""


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial"), ("jobs", "0001_initial")]

    operations = [
        migrations.RunSQL(WANTED_ANALYSES, migrations.RunSQL.noop),
        migrations.RemoveField(model_name="analysis", name="send_at"),
        migrations.RemoveField(model_name="analysis", name="failed"),
    ]
