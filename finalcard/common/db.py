"""Prepared SQL on Django's connection, for the few statements that run on every move."""

import asyncio
import select
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import lru_cache
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections

from finalcard.common import fibres, outages

T = TypeVar("T")

DATABASE_AWAY = (OperationalError, InterfaceError)

# For the event loop's brief statements, so that a move never queues behind another kind of request.
_blocking_threads = ThreadPoolExecutor(4, "database")
# The rows spill to a temporary file, which tries the tables' disk and leaves nothing behind.
_TRY_WRITING = """
    SELECT current_setting('transaction_read_only') = 'on', count(*)
    FROM (
        SELECT set_config('work_mem', '64kB', true) || set_config('temp_tablespaces', coalesce((
            SELECT quote_ident(tablespace) FROM pg_tables WHERE tablename = 'matches_event' LIMIT 1
        ), ''), true) AS settings OFFSET 0
    ) spilling, generate_series(length(spilling.settings), 5000)
"""
# Postgres waits for a standby only when a commit has written something.
_WRITE_FOR_STANDBY = """
    SELECT pg_logical_emit_message(true, 'finalcard', ''::text)
    WHERE current_setting('synchronous_standby_names') <> ''
"""


def query(sql: str, values: Mapping[str, Any] | None = None) -> list[Any]:
    """Runs `sql` in the current transaction, if there is one, and returns its rows."""
    if fibres.on_loop():
        return blocking(query, sql, values)
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.connection is None:
        connection.ensure_connection()
    with connection.wrap_database_errors:
        if connection.queries_logged:
            filled = psycopg.ClientCursor(connection.connection).mogrify(sql, values)
            connection.queries_log.append({"sql": filled, "time": "0.000"})
        cursor = _cursor_for(connection.connection, sql).execute(sql, values)
        rows = cursor.fetchall() if cursor.rownumber is not None else []
    if cursor.pgresult:
        cursor.pgresult.clear()  # it may be a whole log
    return rows


@lru_cache(maxsize=1024)
def _cursor_for(connection: psycopg.Connection[Any], sql: str) -> psycopg.Cursor[Any]:
    """A cursor that runs the same statement again keeps its adapters, which are slow to make."""
    cursor = psycopg.Cursor(connection)
    cursor.format = psycopg.pq.Format.BINARY
    return cursor


def blocking(work: Callable[..., T], *arguments: Any) -> T:
    """Runs `work`, which is brief but may block: on a thread if this is the event loop."""
    if fibres.on_loop():
        return fibres.wait(on_thread(_blocking_threads, work, *arguments))
    return work(*arguments)


def on_thread(threads: Executor, work: Callable[..., T], *arguments: Any) -> asyncio.Future[T]:
    require_answering()
    loop = asyncio.get_running_loop()
    return loop.run_in_executor(threads, with_live_connection, work, *arguments)


def with_live_connection(work: Callable[..., T], *arguments: Any) -> T:
    require_answering()
    drop_dead_connection()
    return work(*arguments)


def in_transaction() -> bool:
    return not fibres.on_loop() and connections[DEFAULT_DB_ALIAS].in_atomic_block


def trouble(cause: str) -> OperationalError:
    """The error that the database itself would have led to."""
    return OperationalError(outages.Trouble(cause))


def require_answering() -> None:
    """Otherwise a hung database would cost a whole deadline for each request in the queue."""
    if outages.silence.is_set():
        raise trouble(outages.NO_ANSWER)


def require_writable() -> None:
    [(is_read_only, _rows)] = query(_TRY_WRITING)
    if is_read_only:
        outages.note(outages.READ_ONLY)
        raise trouble(outages.READ_ONLY)


def confirm_on_standby() -> None:
    """Makes this transaction's commit wait until a synchronous standby has all that it has read."""
    query(_WRITE_FOR_STANDBY)


def drop_dead_connection() -> None:
    """Lets the first request after a restart or a failover succeed, without a round trip to ask.

    A healthy idle connection has nothing to read; one that the server closed does. One that is
    older than another's silence, or its refusal to write, probably leads to the same server.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    raw = connection.connection
    if raw is None or connection.in_atomic_block:
        return
    is_suspect = outages.seen_since(raw.opened_at, outages.NO_ANSWER, outages.READ_ONLY)
    if not (raw.closed or is_suspect or _is_read_only(raw)):
        poller = select.poll()
        poller.register(raw.fileno(), select.POLLIN)
        if not poller.poll(0):
            return
    connection.close()


def _is_read_only(raw: psycopg.Connection[Any]) -> bool:
    """One opened during a failover may only have read so far. The server reports this unasked."""
    told = raw.pgconn.parameter_status
    return b"on" in (told(b"default_transaction_read_only"), told(b"in_hot_standby"))


def append_only_sql(table: str) -> str:
    """For a migration: the database itself then refuses to change or remove a row of `table`."""
    return f"""
        CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN
            RAISE EXCEPTION '% refused: % is append-only', TG_OP, TG_TABLE_NAME
                USING ERRCODE = 'restrict_violation';
        END $$;
        CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table}
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
    """
