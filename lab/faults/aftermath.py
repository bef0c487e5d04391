"""What the service holds once the faults are over: its logs, and its caches around a rebuild."""

from typing import Any

import orjson
import psycopg
from django.apps import apps
from django.db.models import AutoField, BigAutoField, Model
from psycopg import sql
from tqdm import tqdm

from finalcard.daily.models import Day, Standing
from finalcard.matches.models import NOT_ENTERED, Keyframe, Match, Snapshot
from finalcard.stack.errors import StackError
from finalcard.stack.process import wait_until
from finalcard.stack.supervisor import Stack
from lab.faults import compaction
from lab.faults.client import Client
from lab.faults.evidence import Evidence, Played
from lab.faults.site import Site

SETTLING_SECONDS = 120
# `rebuild` has no deadline, so it would wait for ever for a session that a fault has left behind.
_END_OPEN_TRANSACTIONS = """
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE backend_type = 'client backend' AND xact_start < now() - interval '5 seconds'
"""
_UNSEAL = """
    UPDATE matches_match SET sealed_until = now() - interval '1 day'
    WHERE sealed_until IS NOT NULL RETURNING id::text
"""


def gather(site: Site) -> None:
    evidence, client = site.evidence, site.client()
    evidence.keys = [key["public_key"] for key in client.read("/keys")["results"]]
    compaction.export_the_unpacked(site, client)
    with site.database() as database:
        evidence.stored_matches = _column(database, "SELECT id::text FROM matches_match")
        evidence.stored_rooms = _column(database, "SELECT code FROM rooms_room")
        evidence.unsettled = _left_unsettled(database)
    # Everything is read back from its packed form, and nothing is left to change under the rebuild.
    compaction.finish(site)
    evidence.checkpoints.append(client.get("/ledger/checkpoint").text)
    evidence.leaves = _every(client, "/ledger/entries")
    for room in evidence.rooms:
        chat = _every(client.with_token(room.token), f"/rooms/{room.code}/chat")
        room.kept = [(message["seq"], message["text"]) for message in chat]
    stored = [match for match in evidence.matches if match.id in evidence.stored_matches]
    for match in tqdm(stored, "Reading back", unit="match", mininterval=1):
        player = client.with_token(match.token)
        match.status = player.read(f"/matches/{match.id}")["status"]
        match.events = _every(player, f"/matches/{match.id}/events")
        _export(match, player)
    with site.database() as database:
        _compare_with_a_rebuild(site.stack, database, evidence)
        # Last of all, the Daily Matches are opened as midnight would open them.
        sealed = _column(database, _UNSEAL)
    for match in evidence.matches:
        if match.id in sealed:
            _export(match, client.with_token(match.token))


def _every(client: Client, path: str) -> list[Any]:
    results, following = [], path
    while following:
        page = client.read(following)
        results += page["results"]
        following = page["next"]
    return results


def _export(match: Played, client: Client) -> None:
    if (export := client.get(f"/matches/{match.id}/export")).is_success:
        match.export = export.content
        match.hashes = [event["hash"] for event in orjson.loads(match.export)["events"]]


def _compare_with_a_rebuild(stack: Stack, database: psycopg.Connection, evidence: Evidence) -> None:
    evidence.records = _caches(database)
    database.execute(_END_OPEN_TRANSACTIONS)
    rebuild = stack.role("rebuild", "rebuild", "--skip-checks")
    rebuild.spawn()
    try:
        rebuild.finish()
    except StackError as error:
        evidence.mishaps.append(str(error))
    # No wait for the worker: settling again must change nothing, whenever it happens.
    evidence.rebuilt = _caches(database)


def _left_unsettled(database: psycopg.Connection) -> set[str]:
    """Entering a match in the ledger changes its row, which would be blamed on the rebuild."""
    due = f"""
        SELECT match_id::text FROM matches_snapshot JOIN matches_match ON id = match_id
        WHERE (wake_at IS NOT NULL OR entered = {NOT_ENTERED}) AND ended_at IS NOT NULL
    """
    wait_until(lambda: not _column(database, due), SETTLING_SECONDS, pause=0.1)
    return _column(database, due)


def _caches(database: psycopg.Connection) -> dict[str, list[str]]:
    models: list[type[Model]] = [
        *apps.get_app_config("records").get_models(),
        Day,
        Standing,
        Match,
        Snapshot,
        Keyframe,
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
