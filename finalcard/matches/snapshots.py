"""Loading a match from its snapshot, and rebuilding its caches from its log."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple
from uuid import UUID

import orjson
from django.db import transaction

from finalcard.common import clock, db, problems
from finalcard.common.batching import Batch
from finalcard.common.storage import Payer
from finalcard.engine import seating
from finalcard.engine.state import PLAYING, State
from finalcard.matches import log, position_bytes
from finalcard.matches.chain import Entry
from finalcard.matches.models import PACKED, Keyframe, Match, Seat, Snapshot
from finalcard.matches.position import Position
from finalcard.matches.stored import Basis, Details, Mark, StoredMatch
from finalcard.players.models import hidden_username

ROSTER = """bit_xor(hashtextextended(concat(number, player_id, (
    SELECT concat(user_id, username_hidden, program, app_id, has_push)
    FROM players_player WHERE id = player_id
), ' ', name), 0))"""
_DETAILS = """json_object_agg(number, (
    SELECT json_build_array(
        (SELECT username FROM auth_user WHERE id = user_id), CASE WHEN username_hidden THEN id END,
        program, app_id, ref, has_push
    )
    FROM players_player
    WHERE id = player_id AND (user_id IS NOT NULL OR program OR app_id IS NOT NULL OR has_push)
)) FILTER (WHERE player_id IS NOT NULL)::text"""

_ONE = f"""
    SELECT snapshot.match_id, snapshot.position, match.seed, seats.holders, seats.names,
        match.sealed_until, match.voided, seats.seen_at, snapshot.ahead_ms,
        match.creator_id, match.origin, seats.roster, seats.details
    FROM matches_snapshot snapshot
    JOIN matches_match match ON match.id = snapshot.match_id,
    LATERAL (
        SELECT array_agg(player_id) AS holders, array_agg(name) AS names,
            array_agg(seen_at) AS seen_at, {ROSTER} AS roster, {_DETAILS} AS details
        FROM (SELECT * FROM matches_seat WHERE match_id = match.id ORDER BY number) seat
    ) seats
    WHERE snapshot.match_id ="""
_LOCK = f"{_ONE} %(match)s FOR UPDATE OF snapshot"
# Here and below, the list is text and each match is found alone, so that one plan suits any list.
_LOAD = f"""
    SELECT found.* FROM string_to_table(%(matches)s, ' ') AS wanted (id),
        LATERAL ({_ONE} wanted.id::uuid OFFSET 0) found
"""
_MARKS = f"""
    SELECT found.* FROM string_to_table(%(matches)s, ' ') AS wanted (id), LATERAL (
        SELECT match_id, version, (SELECT {ROSTER} FROM matches_seat WHERE match_id = id::uuid),
            ahead_ms * interval '1 millisecond'
        FROM matches_snapshot WHERE match_id = id::uuid OFFSET 0
    ) found
"""


class LogCutShort(Exception):
    pass


DAMAGED_LOG = (LogCutShort, ValueError, LookupError, TypeError)  # what folding one can raise


def load(match_id: UUID, *, lock: bool = False) -> StoredMatch:
    """Raises 404 if there is no such match. A missing or unreadable snapshot is rebuilt."""
    read = _locked if lock else _latest
    match = read(match_id)
    if match is None and db.blocking(_rebuilt, match_id):
        match = read(match_id)
    if match is None:
        raise problems.not_found("match")
    return match


def load_all(match_ids: Collection[UUID]) -> dict[UUID, StoredMatch]:
    """As `load`, in one statement."""
    wanted = list(match_ids)
    found = read_all(wanted)
    return {id: match or load(id) for id, match in zip(wanted, found, strict=True)}


def read_all(match_ids: list[UUID]) -> list[StoredMatch | None]:
    """None for each match that has no snapshot that can be read."""
    rows = db.query(_LOAD, {"matches": _listed(match_ids)}) if match_ids else []
    found = {row[0]: _unpacked(row) for row in rows}
    return [found.get(match_id) for match_id in match_ids]


_latest = Batch(read_all)


def _locked(match_id: UUID) -> StoredMatch | None:
    rows = db.query(_LOCK, {"match": match_id})
    match = _unpacked(rows[0]) if rows else None
    return match and replace(match, basis=None)


def _unpacked(row: Sequence[Any]) -> StoredMatch | None:
    match_id, packed, seed, holders, names, sealed_until, voided, seen_at, *rest = row
    ahead_ms, creator, origin, roster, details = rest
    if not (position := position_bytes.unpack(packed, seed)):
        return None
    return StoredMatch(
        *(match_id, position, holders, names, sealed_until, voided, seen_at),
        details=_parsed(details),
        ahead=timedelta(milliseconds=ahead_ms),
        creator=creator,
        payer=Payer.of(creator, origin),
        basis=Basis(hashlib.sha256(packed).hexdigest(), roster),
    )


def details_of(match_id: UUID) -> dict[int, Details]:
    sql = f"SELECT {_DETAILS} FROM matches_seat WHERE match_id = %(match)s"
    return _parsed(db.query(sql, {"match": match_id})[0][0])


def _parsed(details: str | None) -> dict[int, Details]:
    parsed = {}
    for seat, found in orjson.loads(details or "{}").items():
        if found:
            username, hidden_id, program, app, ref, has_push = found
            if username and hidden_id:
                username = hidden_username(UUID(hidden_id))
            parsed[int(seat)] = Details(username, program, app and UUID(app), ref, has_push)
    return parsed


def _listed(match_ids: Iterable[UUID]) -> str:
    return " ".join([match_id.hex for match_id in match_ids])


def _rebuilt(match_id: UUID) -> bool:
    if exists := Match.objects.filter(id=match_id).exists():
        rebuild(match_id)
    return exists


class Caches(NamedTuple):
    end: Position
    snapshot: bytes
    keyframes: dict[int, bytes]  # by version


def caches_of(seed: bytes, entries: Sequence[Entry], *, packed: bool) -> Caches:
    start = Position(State(seed))
    kept = list(log.keyframes(start, entries))
    end = (kept[-1] if kept else start).after(entries[len(kept) * log.KEYFRAME_EVERY :])
    if packed:
        return Caches(
            end,
            position_bytes.bundle([end]),
            {log.BUNDLE: position_bytes.bundle(kept)} if kept else {},
        )
    return Caches(
        end, position_bytes.pack(end), {at.state.version: position_bytes.pack(at) for at in kept}
    )


@transaction.atomic
def rebuild(match_id: UUID) -> None:
    """Mends every cache of one match. If it may need a worker, it is left due."""
    _locked_row, created = Snapshot.objects.select_for_update().get_or_create(
        match_id=match_id, defaults={"version": 0, "has_people": False}
    )
    match, entries = Match.objects.get(id=match_id), log.entries(match_id)
    caches = caches_of(bytes(match.seed), entries, packed=match.packing == PACKED)
    is_running = caches.end.state.status == PLAYING
    if not entries or (match.signature and is_running):
        raise LogCutShort(f"The log of match {match_id} has lost its end.")
    keep(match_id, caches)
    if created or is_running:
        Snapshot.objects.filter(match_id=match_id).update(wake_at=clock.now(), failures=0)


def keep(match_id: UUID, caches: Caches) -> None:
    """Call it with the match locked. Only what differs is written, so the tables do not swell."""
    state = caches.end.state
    stored = Keyframe.objects.filter(match_id=match_id)
    if {
        at: bytes(kept) for at, kept in stored.values_list("version", "position")
    } != caches.keyframes:
        stored.delete()
        Keyframe.objects.bulk_create(
            Keyframe(match_id=match_id, version=version, position=position)
            for version, position in caches.keyframes.items()
        )
    keep_searchable(match_id, caches.end)
    now = {"version": state.version, "position": caches.snapshot}
    now["has_people"] = bool(seating.people(state))
    Snapshot.objects.filter(match_id=match_id).exclude(**now).update(**now)


def keep_keyframes(match_id: UUID, start: Position, added: Sequence[Entry]) -> None:
    if kept := list(log.keyframes(start, added)):
        Keyframe.objects.bulk_create(
            (
                Keyframe(
                    match_id=match_id, version=at.state.version, position=position_bytes.pack(at)
                )
                for at in kept
            ),
            ignore_conflicts=True,
        )


def keep_searchable(match_id: UUID, position: Position, **others: object) -> None:
    columns = searchable(position) | others
    Match.objects.filter(id=match_id).exclude(**columns).update(**columns)
    if position.state.status != PLAYING:
        ended_at = clock.parse(position.at)
        seats = Seat.objects.filter(match_id=match_id, player__isnull=False)
        seats.exclude(ended_at=ended_at).update(ended_at=ended_at)


def searchable(position: Position) -> dict[str, object]:
    """The columns of `Match` that repeat its log."""
    state = position.state
    return {
        "ruleset": state.setup.ruleset,
        "practice": state.setup.practice,
        "daily": state.setup.daily,
        "status": state.status,
        "ended_at": None if state.status == PLAYING else clock.parse(position.at),
    }


def marks(match_ids: Iterable[UUID]) -> dict[UUID, Mark]:
    rows = db.query(_MARKS, {"matches": _listed(match_ids)})
    return {match_id: Mark(*mark) for match_id, *mark in rows}
