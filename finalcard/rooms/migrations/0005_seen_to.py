from django.db import migrations, models

# What was said before this is not news.
FILL = """
    UPDATE rooms_member SET seen_to = room.version FROM rooms_room room WHERE room.id = room_id
"""


class Migration(migrations.Migration):
    dependencies = [("rooms", "0004_no_database_defaults")]

    operations = [
        migrations.AddField("member", "seen_to", models.IntegerField(default=0)),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
