"""Keeps the shapes of every user's username. No account is renamed, merged or refused."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from finalcard.common import names

# In the database, so that they also hold for a process of release 1.0.0 during an upgrade.
FOLLOW_USERS = """
    ALTER TABLE players_username ADD FOREIGN KEY (user_id) REFERENCES auth_user ON DELETE CASCADE;
    CREATE FUNCTION note_username() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        INSERT INTO players_username (user_id) VALUES (NEW.id)
            ON CONFLICT (user_id) DO UPDATE SET written = NULL, caseless = NULL;
        RETURN NULL;
    END $$;
    CREATE TRIGGER named AFTER INSERT ON auth_user FOR EACH ROW EXECUTE FUNCTION note_username();
    CREATE TRIGGER renamed AFTER UPDATE ON auth_user FOR EACH ROW
        WHEN (NEW.username <> OLD.username) EXECUTE FUNCTION note_username();
"""


def shape_usernames(apps, schema_editor):
    alias, Username = schema_editor.connection.alias, apps.get_model("players", "Username")
    users = apps.get_model("auth", "User").objects.using(alias).values_list("id", "username")
    rows = (Username(user_id=id, **names.shapes(name)._asdict()) for id, name in users)
    Username.objects.using(alias).bulk_create(rows, batch_size=1000)


class Migration(migrations.Migration):
    # A trigger that names a column stops its type from being changed, so auth's changes go first.
    dependencies = [("players", "0001_initial"), ("auth", "0012_alter_user_first_name_max_length")]
    operations = [
        migrations.CreateModel(
            name="Username",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("written", models.TextField(null=True)),
                ("caseless", models.TextField(null=True)),
            ],
            options={
                "indexes": [
                    models.Index(fields=["written"], name="username_as_written"),
                    models.Index(fields=["caseless"], name="username_in_any_case"),
                ]
            },
        ),
        migrations.RunSQL([FOLLOW_USERS], "DROP FUNCTION note_username CASCADE"),
        migrations.RunPython(shape_usernames, migrations.RunPython.noop),
    ]
