"""Reading a match's log, and folding it into positions.

No other module reads the table, so how a log is stored can change here and in `appending` alone.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from uuid import UUID

import orjson

from finalcard.common import db
from finalcard.engine.state import State
from finalcard.matches import packing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position

KEYFRAME_EVERY = 200
_END = 2**31 - 1

# For a statement that calls a row of `matches_match` "match". Null if it has no log.
LAST_HASH = "(SELECT hash FROM matches_event WHERE match_id = match.id ORDER BY seq DESC LIMIT 1)"

# One value for the bodies and one for the hashes: parsing them row by row takes twice as long.
_ENTRIES = """
    SELECT convert_to('[' || string_agg(body, ',') || ']', 'UTF8'), string_agg(hash, '')
    FROM (
        SELECT body, hash FROM matches_event
        WHERE {which}
        ORDER BY seq
    ) events
"""
_RANGE = "match_id = %(match)s AND seq > %(after)s AND seq <= %(through)s"
_IN_RANGE = _ENTRIES.format(which=_RANGE)
_OF_TYPES = _ENTRIES.format(which=f"{_RANGE} AND body LIKE ANY(%(endings)s)")
_IN_RANGES = f"""
    SELECT found.* FROM json_array_elements(%(ranges)s::json) WITH ORDINALITY AS wanted (range, n),
    LATERAL ({_ENTRIES}) found ORDER BY n
""".format(
    which="match_id = (range->>0)::uuid AND seq > (range->>1)::int AND seq <= (range->>2)::int"
)
_HAVING = """
    SELECT id FROM unnest(%(matches)s::uuid[]) AS wanted (id), LATERAL (
        SELECT FROM matches_event WHERE match_id = wanted.id AND body LIKE %(ending)s LIMIT 1
    ) found
"""
_STORED = """
    SELECT array_agg(seq), array_agg(body), array_agg(hash)
    FROM (SELECT * FROM matches_event WHERE match_id = %(match)s ORDER BY seq) event
"""
_HASH_AT = "SELECT hash FROM matches_event WHERE match_id = %(match)s AND seq = %(seq)s"
_ORPHANS = "SELECT match_id FROM matches_event WHERE seq = 1 EXCEPT SELECT id FROM matches_match"
_KEYFRAME = """
    SELECT position FROM matches_keyframe
    WHERE match_id = %(match)s AND version <= %(seq)s ORDER BY version DESC LIMIT 1
"""


class Stored(NamedTuple):
    """An event as it is kept. Nothing has parsed it, so a damaged one can be read."""

    seq: int
    body: str  # the exact text that was hashed
    hash: bytes


def entries(
    match_id: UUID, after: int = 0, through: int = _END, types: Sequence[str] = ()
) -> list[Entry]:
    """Unredacted: whatever leaves the service goes through `viewing` first."""
    values: dict[str, object] = {"match": match_id, "after": after, "through": through}
    if types:
        values["endings"] = list(map(_ending, types))
    return _parsed(*db.query(_OF_TYPES if types else _IN_RANGE, values)[0])


def entries_in(ranges: Sequence[tuple[UUID, int, int]]) -> list[list[Entry]]:
    """`entries` for each (match, after, through), in one statement."""
    rows = db.query(_IN_RANGES, {"ranges": orjson.dumps(ranges).decode()}) if ranges else []
    return [_parsed(*row) for row in rows]


def having(match_ids: Sequence[UUID], kind: str) -> set[UUID]:
    """Those whose logs have an event of that type, in one statement."""
    values = {"matches": list(match_ids), "ending": _ending(kind)}
    return {row[0] for row in db.query(_HAVING, values)}


def stored(match_id: UUID) -> list[Stored]:
    return stored_with(match_id, "SELECT")[0]


def stored_with(match_id: UUID, sql: str) -> tuple[list[Stored], Sequence[Any]]:
    """The log, and the one row that `sql` finds for `%(match)s`, as both were at one moment."""
    [row] = db.query(f"SELECT * FROM ({_STORED}) log, ({sql}) other", {"match": match_id})
    return list(map(Stored, *(column or [] for column in row[:3]))), row[3:]


def hash_at(match_id: UUID, seq: int) -> str | None:
    rows = db.query(_HASH_AT, {"match": match_id, "seq": seq})
    return rows[0][0].hex() if rows else None


def orphans() -> set[UUID]:
    """The logs whose match has lost its own row."""
    return {row[0] for row in db.query(_ORPHANS)}


def _ending(kind: str) -> str:
    """`type` sorts last, so it ends every body."""
    return f'%"type":"{kind}"}}'


def _parsed(bodies: bytes | None, hashes: bytes) -> list[Entry]:
    if bodies is None:
        return []
    return [
        Entry(body["seq"], body["type"], body["at"], body["data"], hashed)
        for body, hashed in zip(orjson.loads(bodies), hashes.hex(" ", 32).split(), strict=True)
    ]


def replayed(match_id: UUID, seed: bytes) -> Position:
    """The end of the log, from the log alone."""
    return Position(State(seed)).after(entries(match_id))


def position_at(match_id: UUID, seed: bytes, seq: int) -> Position:
    rows = db.query(_KEYFRAME, {"match": match_id, "seq": seq})
    start = (packing.unpack(rows[0][0], seed) if rows else None) or Position(State(seed))
    if start.state.version == seq:
        return start
    return start.after(entries(match_id, start.state.version, seq))


def keyframes(start: Position, added: Sequence[Entry]) -> Iterator[Position]:
    """The positions worth keeping among those that `added` passes through."""
    first, done = KEYFRAME_EVERY - start.state.version % KEYFRAME_EVERY, 0
    for count in range(first, len(added) + 1, KEYFRAME_EVERY):
        start, done = start.after(added[done:count]), count
        yield start
