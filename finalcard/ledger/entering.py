"""Entering whatever has ended, been ruled on or been drawn. No move waits for it."""

import time
from collections import defaultdict
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from finalcard.common import db
from finalcard.engine.shuffle import seed_hash
from finalcard.ledger import leaves, origins, tree
from finalcard.matches import log
from finalcard.matches.models import Match

MATCHES_AT_A_TIME, MOST_SECONDS = 500, 1.0

_TAKE_TURN = "SELECT pg_try_advisory_xact_lock(hashtext('finalcard ledger'))"
_WAITING = f"""
    SELECT id, entered, reinstatements, voided, {log.LAST_HASH}
    FROM matches_match match
    WHERE status <> 'playing'
        AND (entered <= 2 * reinstatements OR voided AND entered = 2 * reinstatements + 1)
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
    reinstatements: int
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
    origins.current()
    waiting = [_Waiting(*row) for row in db.query(_WAITING, {"limit": MATCHES_AT_A_TIME})]
    # Read after the matches and entered before them, so that no attempt comes ahead of its day.
    added = [(leaves.of_day(day, seed_hash(seed)), day) for day, seed in db.query(_NEW_DAYS)]
    by_count = defaultdict(list)
    for match in waiting:
        due = leaves.of_history(match.last_hash.hex(), match.reinstatements, match.voided)
        added += [(text, str(match.id)) for text in due[match.entered :]]
        by_count[len(due)].append(match.id)
    if added:
        tree.append(added)
    for entered, ids in by_count.items():
        Match.objects.filter(id__in=ids).update(entered=entered)
    return len(waiting)
