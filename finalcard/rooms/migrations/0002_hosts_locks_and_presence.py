from django.db import migrations, models
from django.db.models.functions import Now

import finalcard.common.clock

# A room that is already open began no later than its oldest event, or any match that it names.
OPENED = """
    UPDATE rooms_room room SET opened_at = least(
        active_at,
        (SELECT min(at) FROM rooms_roomevent WHERE room_id = room.id),
        (SELECT created_at FROM matches_match WHERE id = room.match_id),
        (
            SELECT min(played.created_at) FROM rooms_roomevent event
            JOIN matches_match played ON played.id = (event.data ->> 'match')::uuid
            WHERE event.room_id = room.id
        )
    )
"""


class Migration(migrations.Migration):
    dependencies = [("rooms", "0001_initial")]

    operations = [
        migrations.AddField(
            "member", "appointed", models.BooleanField(db_default=False, default=False)
        ),
        migrations.AddField(
            "member",
            "seen_at",
            models.DateTimeField(db_default=Now(), default=finalcard.common.clock.now),
        ),
        migrations.AddField("room", "locked", models.BooleanField(null=True)),
        migrations.AddField(
            "room",
            "opened_at",
            models.DateTimeField(db_default=Now(), default=finalcard.common.clock.now),
        ),
        migrations.RunSQL(OPENED, migrations.RunSQL.noop),
    ]
