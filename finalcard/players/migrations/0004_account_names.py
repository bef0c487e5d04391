"""Notes which account holds which name. Nobody is renamed."""

from django.conf import settings
from django.db import migrations, models

from finalcard.common import names

RESERVED = (
    "Nova",
    "Rex",
    "Ivy",
    "Juno",
    "Kit",
    "Milo",
    "Opal",
    "Pax",
    "Wren",
    "Zed",
    "Erased player",
)
# Rankings leave out the deactivated, who are few.
DEACTIVATED = "CREATE INDEX deactivated_users ON auth_user (id) WHERE NOT is_active"


def hold_names(apps, schema_editor):
    """A name belongs to whoever has it as their username, or else to the oldest player with it."""
    alias = schema_editor.connection.alias
    usernames = apps.get_model("players", "Username").objects.using(alias).exclude(written=None)
    players = apps.get_model("players", "Player").objects.using(alias)
    holders = {}

    def hold(shapes, user_id):
        for shape in enumerate(shapes):
            holders.setdefault(shape, set()).add(user_id)

    for name in RESERVED:
        hold(names.shapes(name), None)
    for user_id, *shapes in usernames.values_list("user_id", "written", "caseless"):
        hold(shapes, user_id)
    renamed = players.filter(user__isnull=False).exclude(name=models.F("user__username"))
    renamed = list(renamed.order_by("created_at"))
    for player in renamed:
        shapes = names.shapes(player.name)
        player.name_borrowed = any(
            holders.get(shape, set()) - {player.user_id} for shape in enumerate(shapes)
        )
        if not player.name_borrowed:
            hold(shapes, player.user_id)
            player.name_written, player.name_caseless = shapes
    players.bulk_update(renamed, ["name_borrowed", "name_written", "name_caseless"], 500)


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0003_sanctions"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="name_borrowed",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="player",
            name="name_caseless",
            field=models.TextField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="name_written",
            field=models.TextField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="player",
            name="username_hidden",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("name_written__isnull", False)),
                fields=["name_written"],
                name="held_name_written",
            ),
        ),
        migrations.AddIndex(
            model_name="player",
            index=models.Index(
                condition=models.Q(("name_written__isnull", False)),
                fields=["name_caseless"],
                name="held_name_caseless",
            ),
        ),
        migrations.RunSQL([DEACTIVATED], "DROP INDEX deactivated_users"),
        migrations.RunPython(hold_names, migrations.RunPython.noop),
    ]
