from django.db import migrations, models

from finalcard.common import clock


class Migration(migrations.Migration):
    dependencies = [("replays", "0003_reviews_as_jobs")]

    operations = [
        migrations.AddField(
            "review", "made_at", models.DateTimeField(default=clock.now, db_index=True)
        ),
    ]
