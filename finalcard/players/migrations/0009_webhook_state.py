from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0008_no_webhook_lease")]
    operations = [
        migrations.AddField("app", "old_webhook_secrets", models.JSONField(default=dict)),
        migrations.AddField("app", "webhook_paused_until", models.DateTimeField(null=True)),
        migrations.AddField("app", "webhook_gone", models.BooleanField(default=False)),
    ]
