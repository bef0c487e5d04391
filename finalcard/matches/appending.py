"""The one statement that changes a match. The database itself checks what the change rests on."""

from datetime import datetime
from typing import Any, Literal, TypedDict
from uuid import UUID

import orjson

from finalcard.common import clock, db
from finalcard.common.batching import Batch
from finalcard.matches.alerts import BROWSERS
from finalcard.matches.snapshots import ROSTER
from finalcard.players.sanctions import BAN_IN_FORCE

Verdict = Literal["stored", "stale", "held", "revoked", "banned", "key_used"]


class Change(TypedDict, total=False):
    """A row of the statement's input. Bytes are in hex, and what is left out is null."""

    match_id: UUID
    # What it was decided on. A writer that holds the row's lock has no need to say.
    digest: str
    roster: int
    # Who sent it, and their idempotency key.
    token_id: int
    player_id: UUID
    key: str
    fingerprint: str
    span: str
    sent_at: datetime
    # What it stores. With no `wake_at` the snapshot stays as it is.
    after: int
    bodies: str
    hashes: str
    version: int
    position: str
    ahead_ms: int
    wake_at: datetime
    deliveries: list[tuple[UUID, UUID | None, str, dict[str, Any]]]  # for webhooks and push


# It skips a row that is held, and soon gives up on any other lock, so that no change waits for
# another in its group. The advisory lock is the one that puts off the sender's erasure or ban.
_APPEND = f"""
    WITH judged AS MATERIALIZED (
        SELECT change.*, CASE
            WHEN token_id IS NOT NULL
                AND (SELECT id FROM players_token WHERE id = token_id) IS NULL THEN 'revoked'
            WHEN (
                SELECT true FROM players_sanction ban
                WHERE ban.player_id = change.player_id AND {BAN_IN_FORCE}
            ) THEN 'banned'
            WHEN NOT pg_try_advisory_xact_lock_shared(hashtextextended(player_id::text, 0))
                THEN 'held'
            ELSE coalesce((
                SELECT CASE
                    WHEN sha256(snapshot.position) <> decode(digest, 'hex') THEN 'stale'
                    WHEN roster <> (
                        SELECT {ROSTER} FROM matches_seat WHERE match_id = change.match_id
                    ) THEN 'stale'
                    ELSE 'sound' END
                FROM matches_snapshot snapshot WHERE match_id = change.match_id
                FOR UPDATE SKIP LOCKED
            ), 'held')
        END AS verdict
        FROM json_to_recordset(%(changes)s::json) AS change (
            match_id uuid, digest text, roster bigint,
            token_id bigint, player_id uuid, key text, fingerprint text, span text,
            sent_at timestamptz, after int, bodies text, hashes text,
            version int, position text, ahead_ms bigint, wake_at timestamptz, deliveries json
        )
        WHERE (SELECT NOT %(shared)s OR set_config('lock_timeout', '50ms', true) <> '')
    ), claimed AS (
        INSERT INTO players_answer (player_id, key, fingerprint, status, sealed_body, created_at)
        SELECT player_id, key, decode(fingerprint, 'hex'), 200, decode(span, 'hex'), sent_at
        FROM judged WHERE verdict = 'sound' AND key IS NOT NULL
        ON CONFLICT DO NOTHING RETURNING player_id, key, encode(fingerprint, 'hex')
    ), granted AS (
        SELECT * FROM judged WHERE verdict = 'sound'
            AND (key IS NULL OR (player_id, key, fingerprint) IN (SELECT * FROM claimed))
    ), appended AS (
        INSERT INTO matches_event (match_id, seq, body, hash)
        SELECT match_id, after + n, body, decode(hash, 'hex')
        FROM granted, ROWS FROM (string_to_table(bodies, E'\\n'), string_to_table(hashes, ' '))
            WITH ORDINALITY AS added (body, hash, n)
    ), queued AS (
        INSERT INTO matches_delivery (player_id, app_id, type, data, created_at, due_at)
        SELECT (alert->>0)::uuid, (alert->>1)::uuid, alert->>2, alert->3, %(now)s, %(now)s
        FROM granted, json_array_elements(deliveries) AS alert
        WHERE alert->>1 = '{BROWSERS}'
            OR (SELECT webhook_url <> '' FROM players_app WHERE owner_id = (alert->>1)::uuid)
    ), moved AS (
        UPDATE matches_snapshot snapshot
        SET version = granted.version, position = convert_to(granted.position, 'UTF8'),
            ahead_ms = granted.ahead_ms, wake_at = granted.wake_at, failures = 0
        FROM granted WHERE snapshot.match_id = granted.match_id AND granted.wake_at IS NOT NULL
    )
    SELECT match_id, CASE WHEN verdict = 'sound' THEN 'key_used' ELSE verdict END
    FROM judged WHERE match_id NOT IN (SELECT match_id FROM granted)
"""


def append_all(changes: list[Change]) -> list[Verdict]:
    """At most one change for each match."""
    values = {"changes": orjson.dumps(changes).decode(), "shared": not db.in_transaction()}
    refused = dict(db.query(_APPEND, values | {"now": clock.now()}))
    return [refused.get(change["match_id"], "stored") for change in changes]


append = Batch(append_all)
