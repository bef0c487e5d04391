"""Lets an ended match's rows go, but only as its packed form is stored."""

from django.contrib.postgres.fields import ArrayField
from django.db import migrations, models

from finalcard.common.db import append_only_sql

# A deletion that a trigger makes has a depth, and the one below is the only such trigger.
ONLY_WHEN_PACKED = """
    DROP TRIGGER append_only ON {table};
    CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON {table}
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
    CREATE TRIGGER only_when_packed BEFORE DELETE ON {table}
        FOR EACH STATEMENT WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION refuse_change();
"""
REPLACE_ROWS = """
    CREATE FUNCTION replace_rows() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE is_whole boolean;
    BEGIN
        WITH gone AS (DELETE FROM matches_event WHERE match_id = NEW.match_id RETURNING seq, hash)
        SELECT count(*) = NEW.events AND bool_or(seq = NEW.events AND hash = NEW.last_hash)
            AND (SELECT signature IS NOT NULL FROM matches_match WHERE id = NEW.match_id)
        INTO is_whole FROM gone;
        IF is_whole IS NOT true THEN
            RAISE EXCEPTION 'INSERT refused: it is not the whole of a signed log'
                USING ERRCODE = 'restrict_violation';
        END IF;
        DELETE FROM matches_refusedcommand WHERE match_id = NEW.match_id AND id = ANY(NEW.refusal_ids);
        RETURN NULL;
    END $$;
    CREATE TRIGGER replaces_rows AFTER INSERT ON matches_packedlog
        FOR EACH ROW EXECUTE FUNCTION replace_rows();
"""


class Migration(migrations.Migration):
    dependencies = [("matches", "0012_seen_to")]

    operations = [
        migrations.AddField("match", "packing", models.SmallIntegerField(default=0)),
        migrations.AddIndex(
            "match",
            models.Index(
                condition=models.Q(("ended_at__isnull", False), ("packing__in", (0, 2))),
                fields=["packing", "ended_at"],
                name="unpacked",
            ),
        ),
        migrations.AlterField(
            "refusedcommand",
            "match",
            models.ForeignKey(
                "matches.match",
                models.DO_NOTHING,
                related_name="+",
                db_constraint=False,
                db_index=False,
            ),
        ),
        migrations.CreateModel(
            "PackedLog",
            [
                (
                    "match",
                    models.OneToOneField(
                        "matches.match",
                        models.DO_NOTHING,
                        primary_key=True,
                        serialize=False,
                        related_name="+",
                        db_constraint=False,
                    ),
                ),
                ("format", models.SmallIntegerField()),
                ("events", models.IntegerField()),
                ("last_hash", models.BinaryField()),
                ("blocks", ArrayField(models.BinaryField())),
                ("refusal_ids", ArrayField(models.BigIntegerField())),
                ("refusals", models.BinaryField(null=True)),
            ],
        ),
        migrations.RunSQL([append_only_sql("matches_packedlog"), REPLACE_ROWS]),
        migrations.RunSQL([ONLY_WHEN_PACKED.format(table="matches_event")]),
        migrations.RunSQL([ONLY_WHEN_PACKED.format(table="matches_refusedcommand")]),
    ]
