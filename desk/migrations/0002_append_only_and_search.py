"""Has the database refuse changes to rulings and looks, and indexes what the desk searches by."""

from django.db import migrations

from finalcard.common.db import append_only_sql

# The "C" collation keeps names that begin alike side by side, whatever the database's own is.
SEARCH = """
    CREATE INDEX desk_seats_by_name ON matches_seat (lower(name) COLLATE "C", created_at DESC)
        WHERE player_id IS NOT NULL;
    CREATE INDEX desk_players_by_name ON players_player (lower(name) COLLATE "C", created_at DESC);
"""


class Migration(migrations.Migration):
    dependencies = [("desk", "0001_initial")]
    operations = [
        migrations.RunSQL([append_only_sql("desk_ruling"), append_only_sql("desk_look")]),
        migrations.RunSQL([SEARCH]),
    ]
