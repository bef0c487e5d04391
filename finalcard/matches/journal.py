"""Reading a match's journal of refusals, whether its entries are rows or have been packed."""

from collections.abc import Sequence
from uuid import UUID

import orjson

from finalcard.common import clock
from finalcard.matches.compact import zstd
from finalcard.matches.models import PackedLog, RefusedCommand

_PACKED_FIELDS = ("seat", "version", "received_at", "command", "code", "detail")


def refusals(match_id: UUID) -> list[RefusedCommand]:
    """In the order that they were made. One that came after the packing is still a row."""
    # The rows are read first, so any that are packed meanwhile are found twice, and never missed.
    found = {row.id: row for row in RefusedCommand.objects.filter(match_id=match_id)}
    packed = PackedLog.objects.filter(match_id=match_id)
    for ids, frame in packed.exclude(refusals=None).values_list("refusal_ids", "refusals"):
        for id, values in zip(ids, orjson.loads(zstd.decompress(bytes(frame or b""))), strict=True):
            fields = dict(zip(_PACKED_FIELDS, values, strict=True))
            fields["received_at"] = clock.parse(fields["received_at"])
            found[id] = RefusedCommand(id=id, match_id=match_id, **fields)
    return [found[id] for id in sorted(found)]


def pack(rows: Sequence[RefusedCommand]) -> bytes | None:
    listed = [[getattr(row, name) for name in _PACKED_FIELDS] for row in rows]
    return zstd.compress(orjson.dumps(listed)) if rows else None
