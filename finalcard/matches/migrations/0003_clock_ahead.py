from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0002_append_only")]
    operations = [
        migrations.AddField("snapshot", "ahead_ms", models.BigIntegerField(db_default=0)),
    ]
