from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("players", "0005_apps_and_scopes")]
    operations = [
        migrations.AddIndex(
            "player", models.Index(fields=["id"], condition=models.Q(program=True), name="programs")
        ),
    ]
