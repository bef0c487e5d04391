from django.db import migrations, models

# Between them these change with a restore into another cluster or database, a point-in-time
# recovery, a failover and a copy of the cluster's files. Only some roles may look at a file, so the
# function runs as its owner, and every role gets the same answer.
PLACE = """
    CREATE FUNCTION ledger_place() RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    DECLARE
        copied bigint;
    BEGIN
        IF pg_is_in_recovery() THEN
            RETURN NULL;
        END IF;
        IF has_function_privilege('pg_stat_file(text)', 'EXECUTE') THEN
            copied := extract(epoch FROM (pg_stat_file('PG_VERSION')).change);
        END IF;
        RETURN format(
            'cluster %s, timeline %s, files %s, database %s, table ',
            (pg_control_system()).system_identifier,
            left(pg_walfile_name(pg_current_wal_insert_lsn()), 8),
            copied,
            (SELECT oid FROM pg_database WHERE datname = current_database())
        );
    END $$;

    DROP TRIGGER append_only ON ledger_ledger;
    CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE ON ledger_ledger
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
    UPDATE ledger_ledger SET place = ledger_place() || tableoid;
"""


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]

    operations = [
        migrations.AddField(
            "ledger", "place", models.TextField(default=""), preserve_default=False
        ),
        migrations.RunSQL([PLACE]),
    ]
