from django.db import migrations


def _proxy(name: str, base: str) -> migrations.CreateModel:
    names = dict.fromkeys(("verbose_name", "verbose_name_plural"), name.lower())
    options = {"proxy": True, "default_permissions": (), **names}
    return migrations.CreateModel(name, [], options, (base,))


class Migration(migrations.Migration):
    initial = True
    dependencies = [("daily", "0001_initial"), ("records", "0001_initial")]
    operations = [
        _proxy("Standings", "daily.day"),
        _proxy("Leaderboard", "records.record"),
        migrations.RunSQL(
            "CREATE INDEX demo_players ON players_player (id) WHERE demo", "DROP INDEX demo_players"
        ),
    ]
