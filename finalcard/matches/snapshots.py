"""Loading a match from its snapshot, and rebuilding its caches from its log."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db import transaction

from finalcard.common import clock, db, problems
from finalcard.engine import seating
from finalcard.engine.state import PLAYING, State
from finalcard.matches import log, packing
from finalcard.matches.chain import Entry
from finalcard.matches.models import Checkpoint, Match, Snapshot
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch

_LOAD = """
    SELECT snapshot.position, match.seed, seats.holders, seats.names, match.sealed_until,
        match.voided, seats.seen_at
    FROM matches_snapshot snapshot
    JOIN matches_match match ON match.id = snapshot.match_id,
    LATERAL (
        SELECT array_agg(player_id) AS holders, array_agg(name) AS names,
            array_agg(seen_at) AS seen_at
        FROM (SELECT * FROM matches_seat WHERE match_id = match.id ORDER BY number) seat
    ) seats
    WHERE snapshot.match_id = %(match)s
"""
_LOCK = _LOAD + "FOR UPDATE OF snapshot"


class LogCutShort(Exception):
    pass


DAMAGED_LOG = (LogCutShort, ValueError, LookupError, TypeError)  # what folding one can raise


def load(match_id: UUID, *, lock: bool = False) -> StoredMatch:
    """Raises 404 if there is no such match. A missing or unreadable snapshot is rebuilt."""
    match = _from_snapshot(match_id, lock)
    if match is None and Match.objects.filter(id=match_id).exists():
        rebuild(match_id)
        match = _from_snapshot(match_id, lock)
    if match is None:
        raise problems.not_found("match")
    return match


def _from_snapshot(match_id: UUID, lock: bool) -> StoredMatch | None:
    for packed, seed, *rest in db.query(_LOCK if lock else _LOAD, {"match": match_id}):
        if position := packing.unpack(packed, seed):
            return StoredMatch(match_id, position, *rest)
    return None


@transaction.atomic
def rebuild(match_id: UUID) -> None:
    """Replaces every cache of one match, and leaves it due, for a worker to work out the rest."""
    snapshot, _created = Snapshot.objects.select_for_update().get_or_create(
        match_id=match_id, defaults={"version": 0, "has_people": False}
    )
    match = Match.objects.get(id=match_id)
    start, entries = Position(State(bytes(match.seed))), log.entries(match_id)
    end = start.after(entries)
    if not entries or (match.signature and end.state.status == PLAYING):
        raise LogCutShort(f"The log of match {match_id} has lost its end.")
    Checkpoint.objects.filter(match_id=match_id).delete()
    keep_checkpoints(match_id, start, entries)
    Match.objects.filter(id=match_id).update(**searchable(end))
    snapshot.version, snapshot.position = end.state.version, packing.pack(end)
    snapshot.has_people = bool(seating.people(end.state))
    snapshot.wake_at, snapshot.failures = clock.now(), 0
    snapshot.save()


def keep_checkpoints(match_id: UUID, start: Position, added: Sequence[Entry]) -> None:
    if kept := list(log.checkpoints(start, added)):
        Checkpoint.objects.bulk_create(
            (
                Checkpoint(match_id=match_id, version=at.state.version, position=packing.pack(at))
                for at in kept
            ),
            ignore_conflicts=True,
        )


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


def versions(match_ids: Collection[UUID]) -> dict[UUID, int]:
    sql = "SELECT match_id, version FROM matches_snapshot WHERE match_id = ANY(%(ids)b)"
    return dict(db.query(sql, {"ids": list(match_ids)}))
