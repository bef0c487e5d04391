"""Puts earlier rulings in the log, and makes batches of the voids that were done together."""

from django.db import migrations

# Release 1.1.0 logged a ruling only if it voided a match, and 1.0.0 logged none.
RULINGS = """
    INSERT INTO desk_act (kind, player_id, match_id, case_id, reason, staff_id, staff_name,
        created_at)
    SELECT outcome, player_id, match_id, case_id, reason, staff_id, staff_name, ruling.created_at
    FROM desk_ruling ruling JOIN desk_case c ON c.id = case_id
    WHERE outcome <> 'voided' OR (
        NOT EXISTS (SELECT FROM desk_act WHERE kind = 'voided' AND match_id = c.match_id)
        AND ruling.id = (
            SELECT min(void.id) FROM desk_ruling void
            JOIN desk_case of_void ON of_void.id = void.case_id
            WHERE void.outcome = 'voided' AND of_void.match_id = c.match_id
        )
    )
    ORDER BY ruling.id
"""
# A void names a player only if it was one of those ticked on their page.
BATCHES = """
    CREATE TEMPORARY TABLE together ON COMMIT DROP AS
    SELECT gen_random_uuid() AS id, player_id, staff_id, staff_name, reason,
        min(created_at) AS created_at, array_agg(id) AS acts,
        jsonb_agg(match_id ORDER BY id) AS matches
    FROM desk_act WHERE kind = 'voided' AND player_id IS NOT NULL
    GROUP BY player_id, staff_id, staff_name, reason, created_at::date;

    INSERT INTO desk_batch (id, outcome, player_id, staff_id, staff_name, reason, created_at,
        matches, done, skipped, confidential)
    SELECT id, 'voided', player_id, staff_id, staff_name, reason, created_at,
        matches, cardinality(acts), '{}', false FROM together;

    ALTER TABLE desk_act DISABLE TRIGGER append_only;
    UPDATE desk_act SET batch_id = together.id FROM together WHERE desk_act.id = ANY(acts);
    -- The void of a disputed match had no case to name.
    UPDATE desk_act SET case_id = (
        SELECT case_id FROM desk_ruling ruling JOIN desk_case c ON c.id = case_id
        WHERE outcome = 'voided' AND c.match_id = desk_act.match_id ORDER BY ruling.id LIMIT 1
    ) WHERE kind = 'voided' AND case_id IS NULL;
    ALTER TABLE desk_act ENABLE TRIGGER append_only;

    INSERT INTO desk_act (kind, batch_id, player_id, staff_id, staff_name, reason, created_at)
    SELECT 'batch_begun', id, player_id, staff_id, staff_name, reason, created_at - interval '1 ms'
    FROM together;
"""


class Migration(migrations.Migration):
    dependencies = [("desk", "0007_undoing")]
    operations = [migrations.RunSQL(["SET CONSTRAINTS ALL IMMEDIATE", RULINGS, BATCHES])]
