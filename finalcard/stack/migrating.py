"""Lets the database be migrated only while no process of the service is using it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import psycopg
import redis
from celery import Celery
from kombu import Connection
from kombu.exceptions import OperationalError as CannotSend

from finalcard.common.broker_url import BrokerUrl
from finalcard.stack import releases
from finalcard.stack.database import Database, require_utf8
from finalcard.stack.errors import StackError
from finalcard.stack.releases import NOTICE
from finalcard.stack.servers import is_embedded

QUIET_SECONDS = 3.0
# The names in 1.0.0 and 1.1.0, whose processes don't know to stop. Any worker answers a pulse.
PULSE, PULSE_KEY, QUEUES = "pulse", "worker:pulse", ("people", "reviews", "webhooks")

_OTHERS = """
    FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
        AND backend_type = 'client backend'
"""
# Each beat of a web process makes a new version of the row, whatever its host's clock says.
_LAST_BEAT = "SELECT xmin::text FROM matches_uptime"
_LAST_LOOK = f"SELECT max(query_start) {_OTHERS} AND query LIKE '%%' || %s || '%%'"
_POST = "INSERT INTO django_migrations (app, name, applied) VALUES (%s, %s, now())"
_WITHDRAW = "DELETE FROM django_migrations WHERE app = %s AND name = %s"


@contextmanager
def alone(database_url: str, broker_url: str) -> Iterator[None]:
    """For `migrate`: tells running processes to stop, and refuses if any goes on."""
    database = Database(database_url)
    with database.connection() as connection:
        require_utf8(connection)
        before = releases.applied(connection)
        releases.refuse_later(before)
        is_upgrade = before and releases.is_behind(before)
        if is_upgrade and NOTICE not in before:
            connection.execute(_POST, NOTICE)
    if not is_upgrade:
        yield
        return
    is_done = False
    try:
        require_quiet(database_url, broker_url)
        yield
        is_done = True
    finally:
        with database.connection() as connection:
            if is_done or not is_half_done(releases.applied(connection)):
                connection.execute(_WITHDRAW, NOTICE)


def is_half_done(migrations: list[releases.Migration]) -> bool:
    return NOTICE in migrations[:-1]


def require_quiet(database_url: str, broker_url: str) -> None:
    """Watches for signs of life, since the last one of a stopped process may be a moment old."""
    limits = {"socket_connect_timeout": 1, "socket_timeout": 1}
    with (
        Database(database_url).connection() as connection,
        redis.Redis.from_url(broker_url, **limits) as broker,
    ):
        if is_embedded(database_url) and is_embedded(broker_url):  # Then nobody else is a client.
            others = connection.execute(f"SELECT 1 {_OTHERS}").fetchone()
            if not others and len(broker.client_list()) == 1:
                return
        look = partial(_alive, connection, broker, BrokerUrl(broker_url))
        # The first watch may see the last of processes that are stopping.
        if look() and (alive := look()):
            raise StackError(
                f"The service is still running ({', '.join(alive)}), so nothing was migrated; "
                "stop every process of the earlier release, then try again."
            )


def _alive(connection: psycopg.Connection[Any], broker: redis.Redis, url: BrokerUrl) -> list[str]:
    def signs() -> dict[str, object]:
        found: dict[str, object] = {}
        with suppress(psycopg.errors.UndefinedTable):  # The first migrations were cut short.
            found["web"] = connection.execute(_LAST_BEAT).fetchone()
        found["scheduler"] = connection.execute(_LAST_LOOK, ["min(wake_at)"]).fetchone()
        return found

    before = signs()
    with suppress(redis.RedisError, CannotSend):  # With no broker, no worker gets any work.
        broker.set(PULSE_KEY, "asked", xx=True, keepttl=True)
        _send_pulses(url)
    time.sleep(QUIET_SECONDS)
    alive = [name for name, sign in signs().items() if sign != before[name]]
    with suppress(redis.RedisError):
        if broker.get(PULSE_KEY) not in (None, b"asked"):
            alive.append("worker")
    return alive


def _send_pulses(url: BrokerUrl) -> None:
    """An idle worker shows no sign of life, and would take the new release's tasks."""
    options = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 1}
    with (
        Celery(set_as_current=False, fixups=[]) as app,
        Connection(url.for_celery, ssl=url.tls, transport_options=options) as broker,
    ):
        for queue in QUEUES:
            app.send_task(PULSE, queue=queue, connection=broker, retry=False, ignore_result=True)
