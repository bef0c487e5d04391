"""Drops what let processes of release 1.0.0 run on this schema, and mends what they left."""

from importlib import import_module

from django.conf import settings
from django.db import migrations, models

from finalcard.common import names

FOLLOW_USERS = import_module("finalcard.players.migrations.0002_usernames").FOLLOW_USERS
STOP_FOLLOWING = """
    DROP FUNCTION note_username CASCADE;
    ALTER TABLE players_username DROP CONSTRAINT players_username_user_id_fkey;
"""
ORPHANS = """
    DELETE FROM players_sanction WHERE NOT EXISTS (SELECT FROM players_player WHERE id = player_id)
"""


def shape_the_rest(apps, schema_editor):
    rows = apps.get_model("players", "Username").objects.using(schema_editor.connection.alias)
    for user_id, username in rows.filter(written=None).values_list("user_id", "user__username"):
        rows.filter(user_id=user_id).update(**names.shapes(username)._asdict())


class Migration(migrations.Migration):
    dependencies = [("players", "0006_programs_index")]
    operations = [
        migrations.RunSQL([STOP_FOLLOWING], [FOLLOW_USERS]),
        migrations.RunPython(shape_the_rest, migrations.RunPython.noop),
        migrations.AlterField("username", "written", models.TextField()),
        migrations.AlterField("username", "caseless", models.TextField()),
        migrations.AlterField(
            "username",
            "user",
            models.OneToOneField(
                settings.AUTH_USER_MODEL,
                models.CASCADE,
                primary_key=True,
                related_name="+",
                serialize=False,
            ),
        ),
        migrations.RemoveField("player", "username_shape"),
        migrations.RunSQL(ORPHANS, migrations.RunSQL.noop),
        migrations.AlterField(
            "sanction",
            "player",
            models.ForeignKey(
                "players.player", models.CASCADE, related_name="sanctions", db_index=False
            ),
        ),
        migrations.AlterField("player", "program", models.BooleanField(default=False)),
        migrations.AlterField("player", "name_borrowed", models.BooleanField(default=False)),
        migrations.AlterField("player", "username_hidden", models.BooleanField(default=False)),
        migrations.AlterField("player", "ref", models.TextField(default="", blank=True)),
        migrations.AlterField("token", "name", models.TextField(default="")),
        migrations.AlterField("token", "scope", models.TextField(default="full")),
    ]
