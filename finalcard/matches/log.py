"""Reading a match's log, and folding it into positions."""

from collections.abc import Iterator, Sequence
from uuid import UUID

import orjson

from finalcard.common import db
from finalcard.engine.state import State
from finalcard.matches import packing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position

CHECKPOINT_EVERY = 200
_END = 2**31 - 1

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
_CHECKPOINT = """
    SELECT position FROM matches_checkpoint
    WHERE match_id = %(match)s AND version <= %(seq)s ORDER BY version DESC LIMIT 1
"""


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
    rows = db.query(_CHECKPOINT, {"match": match_id, "seq": seq})
    start = (packing.unpack(rows[0][0], seed) if rows else None) or Position(State(seed))
    if start.state.version == seq:
        return start
    return start.after(entries(match_id, start.state.version, seq))


def checkpoints(start: Position, added: Sequence[Entry]) -> Iterator[Position]:
    """The positions worth keeping among those that `added` passes through."""
    first, done = CHECKPOINT_EVERY - start.state.version % CHECKPOINT_EVERY, 0
    for count in range(first, len(added) + 1, CHECKPOINT_EVERY):
        start, done = start.after(added[done:count]), count
        yield start
