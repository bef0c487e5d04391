"""Prepared SQL on Django's connection, for the few statements that run on every move."""

import select
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import psycopg
from django.db import DEFAULT_DB_ALIAS, InterfaceError, OperationalError, connections

DATABASE_AWAY = (OperationalError, InterfaceError)


def query(sql: str, values: Mapping[str, Any] | None = None) -> list[Any]:
    """Runs `sql` in the current transaction, if there is one, and returns its rows."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.connection is None:
        connection.ensure_connection()
    with connection.wrap_database_errors:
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


def drop_dead_connection() -> None:
    """Lets the first request after a database restart succeed, without a round trip to ask.

    A healthy idle connection has nothing to read; one that the server closed does.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    raw = connection.connection
    if raw is None or connection.in_atomic_block:
        return
    if not raw.closed:
        poller = select.poll()
        poller.register(raw.fileno(), select.POLLIN)
        if not poller.poll(0):
            return
    connection.close()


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
