"""Nothing is acknowledged that a synchronous standby lacks."""

from contextlib import contextmanager
from threading import Event

import psycopg
import pytest
from django.db import OperationalError, connection

from finalcard.common import db, outages
from tests.support.client import eventually, ok, problem


def forget_the_outage():
    """As in a process that has not noticed it yet."""
    outages.silence.clear()
    connection.close()


def waits_in_vain():
    try:
        db.confirm_on_standby()
    except OperationalError:
        forget_the_outage()
        return True
    return False


@contextmanager
def standby_away(servers):
    with (
        psycopg.connect(servers.postgres.conninfo, autocommit=True) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setitem(connection.settings_dict["OPTIONS"], "options", "-c synchronous_commit=on")
        patch.setattr(outages, "deadlines", outages.Deadlines(lock=1, statement=0.3, pause=5))
        patch.setattr(outages, "silence", Event())
        patch.setattr(outages, "_last_seen", {})
        connection.close()
        server.execute("ALTER SYSTEM SET synchronous_standby_names = 'away'")
        server.execute("SELECT pg_reload_conf()")
        try:
            eventually(waits_in_vain)
            yield
        finally:
            server.execute("ALTER SYSTEM RESET synchronous_standby_names")
            server.execute("SELECT pg_reload_conf()")
            connection.close()


@pytest.mark.django_db(transaction=True)
def test_a_move_and_its_repeat_are_refused_until_the_standby_has_it(servers, ada, duel):
    def send():
        return ada.post(
            f"/matches/{duel['id']}/commands",
            json=duel["legal"][0],
            headers={"Idempotency-Key": "once"},
        )

    with standby_away(servers):
        for _ in range(2):
            problem(send(), 503, "unavailable")
            assert outages.silence.is_set()
            forget_the_outage()

    assert ok(answer := send())
    assert answer.headers["Idempotent-Replayed"] == "true"
