from django.db import migrations, models

# A process of the first release would rebuild such a snapshot as if its person had merely left, and
# so let them back.
KEEP_RESIGNATIONS = """
    CREATE TRIGGER resigned_for_good AFTER UPDATE OF position ON matches_snapshot FOR EACH ROW
        WHEN (substr(OLD.position, 1, 8) = 'resigned' AND substr(NEW.position, 1, 8) <> 'resigned')
        EXECUTE FUNCTION refuse_change();
"""


class Migration(migrations.Migration):
    dependencies = [("matches", "0004_ranking_version")]
    operations = [
        migrations.CreateModel(
            "Outage",
            [
                ("began", models.DateTimeField(primary_key=True, serialize=False)),
                ("ended", models.DateTimeField()),
            ],
        ),
        migrations.RunSQL([KEEP_RESIGNATIONS]),
    ]
