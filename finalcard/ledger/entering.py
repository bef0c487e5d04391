"""Entering whatever has ended, been voided or been drawn. Nothing on a move's path waits for it."""

import time
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from finalcard.common import db
from finalcard.engine.shuffle import seed_hash
from finalcard.ledger import leaves, tree
from finalcard.matches import log
from finalcard.matches.models import END_ENTERED, VOID_ENTERED, Match

MATCHES_AT_A_TIME, MOST_SECONDS = 500, 1.0

_TAKE_TURN = "SELECT pg_try_advisory_xact_lock(hashtext('finalcard ledger'))"
_WAITING = f"""
    SELECT id, entered, voided, {log.LAST_HASH}
    FROM matches_match match
    WHERE status <> 'playing' AND (entered = 0 OR voided AND entered = 1)
        AND {log.LAST_HASH} IS NOT NULL
    ORDER BY ended_at LIMIT %(limit)s::int FOR NO KEY UPDATE SKIP LOCKED
"""
_NEW_DAYS = """
    SELECT date::text, seed FROM daily_day day
    WHERE NOT EXISTS (SELECT FROM ledger_leaf WHERE subject = day.date::text OFFSET 0)
    ORDER BY date
"""


class _Waiting(NamedTuple):
    id: UUID
    entered: int
    voided: bool
    last_hash: bytes


def catch_up() -> None:
    """Stops after about a second, so that even a long backlog is short work."""
    until = time.monotonic() + MOST_SECONDS
    while _enter_some() == MATCHES_AT_A_TIME and time.monotonic() < until:
        pass


@transaction.atomic
def _enter_some() -> int:
    if not db.query(_TAKE_TURN)[0][0]:
        return 0
    waiting = [_Waiting(*row) for row in db.query(_WAITING, {"limit": MATCHES_AT_A_TIME})]
    # Read after the matches and entered before them, so that no attempt comes ahead of its day.
    added = [(leaves.of_day(day, seed_hash(seed)), day) for day, seed in db.query(_NEW_DAYS)]
    for match in waiting:
        if not match.entered:
            added.append((leaves.of_match(match.last_hash.hex()), str(match.id)))
        if match.voided:
            added.append((leaves.of_void(match.last_hash.hex()), str(match.id)))
    if added:
        tree.append(added)
    for voided, entered in ((False, END_ENTERED), (True, VOID_ENTERED)):
        ids = [match.id for match in waiting if match.voided == voided]
        Match.objects.filter(id__in=ids).update(entered=entered)
    return len(waiting)
