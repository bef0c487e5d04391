from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("desk", "0009_apps_and_mutes")]
    operations = [
        migrations.AddField(
            "ruling",
            "batch",
            models.ForeignKey(
                "desk.batch", models.PROTECT, null=True, related_name="+", db_index=False
            ),
        )
    ]
