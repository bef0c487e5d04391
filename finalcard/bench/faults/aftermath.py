"""What the service holds once the faults are over: its logs, and its caches around a rebuild."""

import orjson
import psycopg
from django.apps import apps
from django.db.models import AutoField, BigAutoField, Model
from psycopg import sql

from finalcard.bench.faults.client import Client
from finalcard.bench.faults.evidence import Evidence, Played
from finalcard.matches.models import Checkpoint, Match, Snapshot
from finalcard.stack.errors import StackError
from finalcard.stack.process import wait_until
from finalcard.stack.supervisor import Stack

SETTLING_SECONDS = 120


def read_back(match: Played, client: Client) -> None:
    path = f"/matches/{match.id}"
    match.status = client.read(path)["status"]
    following: str | None = f"{path}/events"
    while following:
        page = client.read(following)
        match.events += page["results"]
        following = page["next"]
    if (export := client.get(f"{path}/export")).is_success:
        match.export = export.content
        match.hashes = [event["hash"] for event in orjson.loads(match.export)["events"]]


def compare_with_a_rebuild(stack: Stack, evidence: Evidence) -> None:
    with psycopg.connect(stack.servers.postgres.conninfo, autocommit=True) as database:
        evidence.stored_matches = _column(database, "SELECT id::text FROM matches_match")
        evidence.unsettled = _left_unsettled(database)
        evidence.records = _caches(database)
        rebuild = stack.role("rebuild", "rebuild", "--skip-checks")
        rebuild.spawn()
        try:
            rebuild.finish()
        except StackError as error:
            evidence.mishaps.append(str(error))
        # No wait for the worker: settling again must change nothing, whenever it happens.
        evidence.rebuilt = _caches(database)


def _left_unsettled(database: psycopg.Connection) -> set[str]:
    due = """
        SELECT match_id::text FROM matches_snapshot JOIN matches_match ON id = match_id
        WHERE wake_at IS NOT NULL AND ended_at IS NOT NULL
    """
    wait_until(lambda: not _column(database, due), SETTLING_SECONDS, pause=0.1)
    return _column(database, due)


def _caches(database: psycopg.Connection) -> dict[str, list[str]]:
    models: list[type[Model]] = [
        *apps.get_app_config("records").get_models(),
        Match,
        Snapshot,
        Checkpoint,
    ]
    return {model._meta.db_table: _rows(database, model) for model in models}


def _rows(database: psycopg.Connection, model: type[Model]) -> list[str]:
    """Without serial numbers or the next wake, which a rebuild is free to change."""
    serial = [f.column for f in model._meta.fields if isinstance(f, AutoField | BigAutoField)]
    query = sql.SQL("SELECT (to_jsonb(found) - %s::text[])::text FROM {} found").format(
        sql.Identifier(model._meta.db_table)
    )
    return sorted(row for (row,) in database.execute(query, [[*serial, "wake_at"]]))


def _column(database: psycopg.Connection, query: str) -> set[str]:
    return {value for (value,) in database.execute(query)}
