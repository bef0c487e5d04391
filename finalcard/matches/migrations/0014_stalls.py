from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0013_packed_logs")]

    operations = [migrations.AddField("uptime", "stalled_at", models.DateTimeField(null=True))]
