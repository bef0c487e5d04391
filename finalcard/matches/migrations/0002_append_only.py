"""Has the database itself refuse changes to what a proof rests on."""

from django.db import migrations

from finalcard.common.db import append_only_sql

FIXED_MATCH = """
    CREATE TRIGGER never_removed BEFORE DELETE OR TRUNCATE ON matches_match
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
    CREATE TRIGGER signed_once BEFORE UPDATE ON matches_match FOR EACH ROW
        WHEN (
            (NEW.id, NEW.seed) <> (OLD.id, OLD.seed)
            OR OLD.signature IS NOT NULL
                AND (NEW.signature, NEW.public_key) IS DISTINCT FROM (OLD.signature, OLD.public_key)
        )
        EXECUTE FUNCTION refuse_change();
"""
# Room for a snapshot's next version on the same page, so that most moves touch no index.
ROOM_FOR_UPDATES = "ALTER TABLE matches_snapshot SET (fillfactor = 70)"


class Migration(migrations.Migration):
    dependencies = [("matches", "0001_initial")]
    operations = [
        migrations.RunSQL([append_only_sql("matches_event")]),
        migrations.RunSQL([append_only_sql("matches_refusedcommand")]),
        migrations.RunSQL([FIXED_MATCH, ROOM_FOR_UPDATES]),
    ]
