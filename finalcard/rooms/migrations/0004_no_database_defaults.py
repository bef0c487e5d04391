from django.db import migrations, models

from finalcard.common import clock


class Migration(migrations.Migration):
    dependencies = [("rooms", "0003_locked_or_not")]
    operations = [
        migrations.AlterField("room", "opened_at", models.DateTimeField(default=clock.now)),
        migrations.AlterField("member", "seen_at", models.DateTimeField(default=clock.now)),
        migrations.AlterField("member", "appointed", models.BooleanField(default=False)),
    ]
