from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0003_clock_ahead")]
    operations = [
        migrations.AddField(
            "match", "ranking_version", models.SmallIntegerField(db_default=1, default=2)
        ),
    ]
