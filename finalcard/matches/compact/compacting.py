"""Packs an ended match's log and refusals, and shrinks its caches."""

import logging
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from finalcard.matches import integrity, journal, log, snapshots
from finalcard.matches.compact import blocks
from finalcard.matches.compact.blocks import Packed, Stored
from finalcard.matches.models import (
    DAMAGED,
    NOT_PACKED,
    PACKED,
    Match,
    PackedLog,
    RefusedCommand,
    Snapshot,
)

logger = logging.getLogger(__name__)


class Damaged(Exception):
    pass


def waiting(*, damaged_too: bool = False) -> QuerySet[Match]:
    """Ended and settled. One that has lost its snapshot is settled again when it gets another."""
    marks = (NOT_PACKED, DAMAGED) if damaged_too else (NOT_PACKED,)
    ended = Match.objects.filter(packing__in=marks, ended_at__isnull=False)
    return ended.filter(snapshot__version__gt=0, snapshot__wake_at__isnull=True)


def compact(match_id: UUID) -> bool:
    """False if it is packed already, or busy. Raises `Damaged`, having left its log as it was."""
    seed, mark = Match.objects.values_list("seed", "packing").get(id=match_id)
    if mark == PACKED:
        return False
    try:
        events, made = _checked_blocks(match_id, bytes(seed))
        caches = snapshots.caches_of(bytes(seed), log.parsed(events), packed=True)
    except (Damaged, *snapshots.DAMAGED_LOG) as error:
        Match.objects.filter(id=match_id, packing=NOT_PACKED).update(packing=DAMAGED)
        logger.error("A log is damaged, and was not compacted", extra={"match": str(match_id)})
        raise Damaged(str(error)) from error
    with transaction.atomic():
        settled = Snapshot.objects.filter(match_id=match_id, wake_at__isnull=True)
        snapshot = settled.select_for_update(skip_locked=True).first()
        unpacked = Match.objects.filter(id=match_id).exclude(packing=PACKED)
        if not (snapshot and unpacked.update(packing=PACKED)):
            return False
        refusals = list(RefusedCommand.objects.filter(match_id=match_id).order_by("id"))
        # The database checks this row against the log, and itself removes what it replaces.
        PackedLog.objects.create(
            match_id=match_id,
            format=blocks.FORMAT,
            events=len(events),
            last_hash=events[-1].hash,
            blocks=made,
            refusals=journal.pack(refusals),
            refusal_ids=[refusal.id for refusal in refusals],
        )
        snapshots.keep(match_id, caches)
    return True


def _checked_blocks(match_id: UUID, seed: bytes) -> tuple[list[Stored], list[bytes]]:
    events, fault = integrity.check(match_id)
    if fault:
        raise Damaged(fault)
    made = blocks.pack(events)
    if list(blocks.unpack(match_id, Packed(blocks.FORMAT, seed, made), 0, len(events))) != events:
        raise Damaged("Its packed form does not give back the same bytes.")
    return events, made
