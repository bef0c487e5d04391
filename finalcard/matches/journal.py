"""Reading a match's journal of refusals, whether its entries are rows or have been packed."""

from collections.abc import Sequence
from uuid import UUID

import orjson
from django.db.models import Q, QuerySet

from finalcard.common import clock
from finalcard.matches.compact import zstd
from finalcard.matches.models import PackedLog, RefusedCommand, Seat

_PACKED_FIELDS = ("seat", "version", "received_at", "command", "code", "detail")


def refusals(match_id: UUID) -> list[RefusedCommand]:
    """In the order that they were made. One that came after the packing is still a row."""
    return _where(Q(match_id=match_id))


def sent_from(seats: QuerySet[Seat]) -> list[RefusedCommand]:
    """As `refusals`, for those seats alone."""
    held = set(seats.values_list("match_id", "number"))
    found = _where(Q(match_id__in=seats.values("match_id")))
    return [each for each in found if (each.match_id, each.seat) in held]


def _where(of_matches: Q) -> list[RefusedCommand]:
    # The rows are read first, so any that are packed meanwhile are found twice, and never missed.
    found = {row.id: row for row in RefusedCommand.objects.filter(of_matches)}
    packed = PackedLog.objects.filter(of_matches).exclude(refusals=None)
    for match_id, ids, frame in packed.values_list("match_id", "refusal_ids", "refusals"):
        for id, values in zip(ids, orjson.loads(zstd.decompress(bytes(frame or b""))), strict=True):
            fields = dict(zip(_PACKED_FIELDS, values, strict=True))
            fields["received_at"] = clock.parse(fields["received_at"])
            found[id] = RefusedCommand(id=id, match_id=match_id, **fields)
    return [found[id] for id in sorted(found)]


def pack(rows: Sequence[RefusedCommand]) -> bytes | None:
    listed = [[getattr(row, name) for name in _PACKED_FIELDS] for row in rows]
    return zstd.compress(orjson.dumps(listed)) if rows else None
