"""Reading a match's log, as rows or in its packed form, and folding it into positions.

No other module reads either table. Each read is one statement, and so sees one form or the other.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

import orjson

from finalcard.common import db
from finalcard.engine.state import State
from finalcard.matches import position_bytes
from finalcard.matches.chain import Entry
from finalcard.matches.compact import blocks
from finalcard.matches.compact.blocks import Packed, Stored
from finalcard.matches.position import Position

KEYFRAME_EVERY = 200
BUNDLE = 0  # the version of the one row that holds all of a compacted match's keyframes
_END = 2**31 - 1

# For a statement that calls a row of `matches_match` "match". Null if it has no log.
LAST_HASH = """coalesce(
    (SELECT hash FROM matches_event WHERE match_id = match.id ORDER BY seq DESC LIMIT 1),
    (SELECT last_hash FROM matches_packedlog WHERE match_id = match.id)
)"""

# The packed form is looked for only if there is no row, so a running match pays nothing for it.
_OR_PACKED = """
    SELECT rows.*, packed.* FROM ({rows}) rows LEFT JOIN LATERAL (
        SELECT format, (SELECT seed FROM matches_match WHERE id = match_id), blocks
        FROM matches_packedlog WHERE match_id = {match} AND rows.found IS NULL OFFSET 0
    ) packed ON true
"""
# One value for the bodies and one for the hashes: parsing them row by row takes twice as long.
_ROWS = """
    SELECT convert_to('[' || string_agg(body, ',') || ']', 'UTF8') AS found, string_agg(hash, '')
    FROM (
        SELECT body, hash FROM matches_event
        WHERE match_id = {match} AND seq > {after} AND seq <= {through} {also}
        ORDER BY seq
    ) events
"""


def _entries(match: str, after: str, through: str, also: str = "") -> str:
    rows = _ROWS.format(match=match, after=after, through=through, also=also)
    return _OR_PACKED.format(rows=rows, match=match)


_IN_RANGE = _entries("%(match)s", "%(after)s", "%(through)s")
_OF_TYPES = _entries("%(match)s", "%(after)s", "%(through)s", "AND body LIKE ANY(%(endings)s)")
_IN_RANGES = f"""
    SELECT found.* FROM json_array_elements(%(ranges)s::json) WITH ORDINALITY AS wanted (range, n),
    LATERAL ({_entries("(range->>0)::uuid", "(range->>1)::int", "(range->>2)::int")}) found
    ORDER BY n
"""
_FIRST_OF_TYPE = """
    SELECT (SELECT true FROM matches_event WHERE match_id = id AND body LIKE %(ending)s LIMIT 1)
        AS found
"""
_HAVING = f"""
    SELECT id, log.* FROM unnest(%(matches)s::uuid[]) AS wanted (id),
    LATERAL ({_OR_PACKED.format(rows=_FIRST_OF_TYPE, match="wanted.id")}) log
"""
_STORED_ROWS = """
    SELECT array_agg(seq) AS found, array_agg(convert_to(body, 'UTF8')), array_agg(hash)
    FROM (
        SELECT * FROM matches_event
        WHERE match_id = %(match)s AND seq > %(after)s AND seq <= %(through)s ORDER BY seq
    ) event
"""
_STORED = _OR_PACKED.format(rows=_STORED_ROWS, match="%(match)s")
_ORPHANS = """
    SELECT match_id FROM matches_event WHERE seq = 1 UNION SELECT match_id FROM matches_packedlog
    EXCEPT SELECT id FROM matches_match
"""
_KEYFRAME = """
    SELECT version, position FROM matches_keyframe
    WHERE match_id = %(match)s AND version <= %(seq)s ORDER BY version DESC LIMIT 1
"""


def entries(
    match_id: UUID, after: int = 0, through: int = _END, types: Sequence[str] = ()
) -> list[Entry]:
    """Unredacted: whatever leaves the service goes through `viewing` first."""
    values: dict[str, object] = {"match": match_id, "after": after, "through": through}
    if types:
        values["endings"] = list(map(_ending, types))
    [row] = db.query(_OF_TYPES if types else _IN_RANGE, values)
    found = _entries_of(row, match_id, after, through)
    return [entry for entry in found if entry.type in types] if types else found


def entries_in(ranges: Sequence[tuple[UUID, int, int]]) -> list[list[Entry]]:
    """`entries` for each (match, after, through), in one statement."""
    rows = db.query(_IN_RANGES, {"ranges": orjson.dumps(ranges).decode()}) if ranges else []
    return [_entries_of(row, *wanted) for row, wanted in zip(rows, ranges, strict=True)]


def having(match_ids: Sequence[UUID], kind: str) -> set[UUID]:
    """Those whose logs have an event of that type, in one statement."""
    rows = db.query(_HAVING, {"matches": list(match_ids), "ending": _ending(kind)})
    return {id for id, found, *rest in rows if found or (rest[0] and blocks.has(rest[-1], kind))}


def stored(match_id: UUID) -> list[Stored]:
    """Of a packed log that is damaged, as much as can be read."""
    return stored_with(match_id, "SELECT")[0]


def stored_with(
    match_id: UUID, sql: str, after: int = -_END, through: int = _END
) -> tuple[list[Stored], Sequence[Any]]:
    """The log, and the one row that `sql` finds for `%(match)s`, as both were at one moment."""
    values = {"match": match_id, "after": after, "through": through}
    [row] = db.query(f"SELECT * FROM ({_STORED}) log, ({sql}) other", values)
    events = list(map(Stored, *(column or [] for column in row[:3])))
    if row[3] is not None:
        with suppress(ValueError, LookupError, OverflowError):
            events.extend(blocks.unpack(match_id, Packed(*row[3:6]), after, through))
    return events, row[6:]


def hash_at(match_id: UUID, seq: int) -> str | None:
    found, _ = stored_with(match_id, "SELECT", seq - 1, seq)
    return found[0].hash.hex() if found else None


def orphans() -> set[UUID]:
    """The logs whose match has lost its own row."""
    return {row[0] for row in db.query(_ORPHANS)}


def parsed(events: Sequence[Stored]) -> list[Entry]:
    bodies, hashes = [event.body for event in events], [event.hash for event in events]
    return _parsed(b"[%s]" % b",".join(bodies), b"".join(hashes))


def _ending(kind: str) -> str:
    """`type` sorts last, so it ends every body."""
    return f'%"type":"{kind}"}}'


def _entries_of(row: Sequence[Any], match_id: UUID, after: int, through: int) -> list[Entry]:
    bodies, hashes, *packed = row
    if packed[0] is not None:
        return parsed(list(blocks.unpack(match_id, Packed(*packed), after, through)))
    return [] if bodies is None else _parsed(bodies, hashes)


def _parsed(bodies: bytes, hashes: bytes) -> list[Entry]:
    return [
        Entry(body["seq"], body["type"], body["at"], body["data"], hashed)
        for body, hashed in zip(orjson.loads(bodies), hashes.hex(" ", 32).split(), strict=True)
    ]


def replayed(match_id: UUID, seed: bytes) -> Position:
    """The end of the log, from the log alone."""
    return Position(State(seed)).after(entries(match_id))


def position_at(match_id: UUID, seed: bytes, seq: int) -> Position:
    kept = keyframes_in(db.query(_KEYFRAME, {"match": match_id, "seq": seq}))
    nearest = max((version for version in kept if version <= seq), default=None)
    keyframe = position_bytes.unpack(kept[nearest], seed) if nearest else None
    start = keyframe or Position(State(seed))
    if start.state.version == seq:
        return start
    return start.after(entries(match_id, start.state.version, seq))


def keyframes_in(rows: Iterable[tuple[int, bytes]]) -> dict[int, bytes]:
    """By version, from rows of the table."""
    kept = dict(rows)
    bundled = position_bytes.unbundled(kept.pop(BUNDLE)) if BUNDLE in kept else []
    return kept | {number * KEYFRAME_EVERY: each for number, each in enumerate(bundled, 1)}


def keyframes(start: Position, added: Sequence[Entry]) -> Iterator[Position]:
    """The positions worth keeping among those that `added` passes through."""
    first, done = KEYFRAME_EVERY - start.state.version % KEYFRAME_EVERY, 0
    for count in range(first, len(added) + 1, KEYFRAME_EVERY):
        start, done = start.after(added[done:count]), count
        yield start
