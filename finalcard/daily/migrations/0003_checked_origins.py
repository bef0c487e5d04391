from django.db import migrations, models

BY_HAND = "ALTER TABLE daily_origin DROP CONSTRAINT IF EXISTS origin_goes_with_player"


class Migration(migrations.Migration):
    dependencies = [("daily", "0002_origins_and_openings")]
    operations = [
        migrations.RunSQL(BY_HAND, migrations.RunSQL.noop),
        migrations.AlterField(
            "origin",
            "player",
            models.ForeignKey("players.player", models.CASCADE, related_name="+"),
        ),
    ]
