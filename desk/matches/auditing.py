"""Checks one stored match: its rows as they lie in the database, its log, and its caches."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

import orjson

from finalcard.engine.state import PLAYING, State
from finalcard.matches import chain, integrity, log, position_bytes, snapshots
from finalcard.matches.position import Position
from replays.export import Export
from replays.verify import Failure, Verdict, verify

# Read with the log at one moment, so that a move stored meanwhile cannot look like damage.
_STORED = f"""
    SELECT match.seed, match.public_key, match.signature, snapshot.version, snapshot.position,
        (SELECT max(version) FROM matches_refusedcommand WHERE match_id = match.id),
        keyframes.versions, keyframes.positions,
        match.ruleset, match.practice, match.daily::text, match.status, match.ended_at,
        match.secret, {log.LAST_HASH}
    FROM matches_match match
    LEFT JOIN matches_snapshot snapshot ON snapshot.match_id = match.id,
    LATERAL (
        SELECT array_agg(version) AS versions, array_agg(position) AS positions
        FROM matches_keyframe WHERE match_id = match.id
    ) keyframes
    WHERE match.id = %(match)s
"""
_COLUMNS = ("ruleset", "practice", "daily", "status", "ended_at")


class _Stored(NamedTuple):
    seed: bytes
    public_key: bytes | None
    signature: bytes | None
    version: int | None
    snapshot: bytes | None
    refused_at: int | None
    rows: list[log.Stored]
    keyframes: dict[int, bytes]
    columns: dict[str, Any]
    secret: bytes | None
    last_hash: bytes | None


@dataclass(frozen=True, slots=True)
class Audit:
    verdict: Verdict
    stale_caches: list[str]  # only a sound log can say what its caches should hold
    failing_body: str | None  # unredacted

    @property
    def faults(self) -> list[str]:
        failure = self.verdict.failure
        return [str(failure)] if failure else self.stale_caches


def audit(match_id: UUID, keys: Collection[str]) -> Audit:
    """Trusts nothing that it reads, and changes nothing. `keys` are our own, in hex."""
    stored = _read(match_id)
    events, unreadable = _readable(str(match_id), stored)
    export = Export(
        str(match_id), stored.seed, stored.public_key, stored.signature, events, stored.secret
    )
    verdict = verify(export, keys)
    if unreadable and len(verdict.entries) == len(events):
        verdict = replace(verdict, checked=[], failure=unreadable)
    elif not verdict.failure and _was_longer(stored, verdict.position):
        cut = Failure("ending", len(events) + 1, "It is missing: the log is cut short.")
        verdict = replace(verdict, checked=[], failure=cut)
    elif not verdict.failure and stored.rows[-1].hash != stored.last_hash:
        replaced = Failure("chain", None, integrity.NOT_AS_PACKED)
        verdict = replace(verdict, checked=[], failure=replaced)
    if not verdict.failure:
        return Audit(verdict, list(_stale_caches(stored, verdict)), None)
    failing = (
        row.body.decode(errors="replace") for row in stored.rows if row.seq == verdict.failure.seq
    )
    return Audit(verdict, [], next(failing, None))


def _read(match_id: UUID) -> _Stored:
    rows, found = log.stored_with(match_id, _STORED)
    versions, positions = (values or [] for values in found[6:8])
    return _Stored._make(
        (
            *found[:6],
            rows,
            log.keyframes_in(zip(versions, positions, strict=True)),
            dict(zip(_COLUMNS, found[8:-2], strict=True)),
            *found[-2:],
        )
    )


def _readable(match_id: str, stored: _Stored) -> tuple[list[Any], Failure | None]:
    """The rows as an export's events, up to the first that is not as it was written."""
    events: list[Any] = []
    previous = chain.NO_HASH
    for seq, row in enumerate(stored.rows, 1):
        body = _parsed(row.body)
        if row.seq != seq:
            reason = "It is missing."
            if body.get("seq") == seq or row.seq < seq:
                reason = f"The row in its place is numbered {row.seq}."
        elif not body:
            reason = "Its stored text is not an event, so the log has been altered."
        elif body.get("seq") != seq:
            reason = "The row with this number holds another event."
        elif chain.link(stored.seed, previous, row.body) != row.hash.hex():
            reason = "It does not match its hash, so the log has been altered."
        elif body.pop("match", None) != match_id:
            reason = "It belongs to another match."
        else:
            previous = row.hash.hex()
            events.append(body | {"hash": previous})
            continue
        return events, Failure("chain", seq, reason)
    return events, None


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        body = orjson.loads(text)
    except orjson.JSONDecodeError:
        return {}
    return body if isinstance(body, dict) else {}


def _was_longer(stored: _Stored, end: Position) -> bool:
    """A running match has no signature yet, so other rows must witness how far its log went."""
    if end.state.status != PLAYING:
        return False
    reached = max(stored.version or 0, stored.refused_at or 0, *stored.keyframes)
    return reached > end.state.version or stored.columns["status"] != PLAYING


def _stale_caches(stored: _Stored, verdict: Verdict) -> Iterator[str]:
    end = verdict.position
    if stored.snapshot is None:
        yield "The snapshot is missing."
    elif stored.version != end.state.version or _differs(stored.snapshot, end):
        yield "The snapshot differs from the log."
    yield from _stale_keyframes(stored, verdict.entries)
    for name, value in snapshots.searchable(end).items():
        if name in stored.columns and stored.columns[name] != value:
            yield f"The match's `{name}` column differs from the log."


def _stale_keyframes(stored: _Stored, entries: Sequence[chain.Entry]) -> Iterator[str]:
    start = Position(State(stored.seed))
    expected = {at.state.version: at for at in log.keyframes(start, entries)}
    for version, packed in sorted(stored.keyframes.items()):
        if version not in expected or _differs(packed, expected[version]):
            yield f"The keyframe at event {version} differs from the log."


def _differs(packed: bytes, position: Position) -> bool:
    expected, seed = position_bytes.pack(position), position.state.seed
    try:
        shape = position_bytes.expanded(packed).partition(b"\n")[0]
    except ValueError:
        return True
    if not expected.startswith(shape) and re.fullmatch(rb"[0-9a-f]{8}", shape):
        return False  # written by another release, so it is never read
    return position_bytes.unpack(packed, seed) != position_bytes.unpack(expected, seed)
