"""The test of writing, which `/healthz` makes, tries the disk that the tables are on."""

from contextlib import ExitStack

import pytest
from django.db import OperationalError, connection

from finalcard.common import db, outages
from lab.faults.disk import small_disk
from lab.faults.sidekick import CannotBeMade


@pytest.fixture
def disk(transactional_db, monkeypatch):
    monkeypatch.setattr(outages, "_last_seen", {})
    with ExitStack() as closing:
        try:
            disk = closing.enter_context(small_disk())
        except CannotBeMade as reason:
            pytest.skip(str(reason))
        run = closing.enter_context(connection.cursor()).execute
        run(f"""CREATE TABLESPACE "Other disk" LOCATION '{disk.path}'""")
        closing.callback(run, 'DROP TABLESPACE "Other disk"')
        run('ALTER TABLE matches_event SET TABLESPACE "Other disk"')
        closing.callback(run, "ALTER TABLE matches_event SET TABLESPACE pg_default")
        yield disk


def test_it_fails_while_the_tables_own_disk_is_full(disk):
    with disk.full(), pytest.raises(OperationalError) as refused:
        db.require_writable()

    assert outages.cause_of(refused.value) == outages.DISK_FULL
    db.require_writable()
