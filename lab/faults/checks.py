"""Judges a fault run's evidence. Each check says how much it looked at, and lists what is wrong."""

from collections import Counter
from collections.abc import Callable, Iterable
from http import HTTPStatus
from itertools import pairwise
from typing import NamedTuple

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.commands import PLAYER, TIMER
from finalcard.engine.state import FINISHED
from finalcard.ledger import checkpoints
from finalcard.ledger.merkle import Frontier
from lab.faults import names, outages
from lab.faults.evidence import NO_ANSWER, Evidence, Json, Outage, Played, Setback
from replays import export
from replays.verify import Receipt, verify

UNAVAILABLE = HTTPStatus.SERVICE_UNAVAILABLE
OTHER_PROCESS_SECONDS = 2  # one web process may find a stall over before the other does
LINGERING_SECONDS = 6  # a silenced session keeps its rows until Postgres gives up on it


class Finding(NamedTuple):
    extent: str
    wrong: list[str]


def recovery(evidence: Evidence) -> Finding:
    wrong = [f"no recovery from {o.fault}" for o in evidence.outages if o.recovered is None]
    wrong += [
        f"/healthz was 200 during {outage.fault}"
        for outage in evidence.outages
        if outage.fault in (outages.POSTGRES, outages.FAILOVER, outages.VALKEY, outages.HANG)
        and outage.seemed_healthy
    ]
    return Finding(f"{len(evidence.outages):,} faults", wrong + evidence.mishaps)


def nothing_lost(evidence: Evidence) -> Finding:
    wrong = [
        f"{match.id}: event {receipt.seq} is not the one that its client was shown"
        for match in evidence.matches
        for receipt in sorted({*match.views, *(move.receipt for move in match.acknowledged)})
        if not _is_kept(match, receipt)
    ]
    wrong += [f"{lost}: the match is gone" for lost in _ids(evidence) - evidence.stored_matches]
    wrong += [
        f"room {room.code}: chat message {seq} is gone"
        for room in evidence.rooms
        for seq, _text in set(room.said) - set(room.kept)
    ]
    moves = sum(len(match.acknowledged) for match in evidence.matches)
    views = sum(len(match.views) for match in evidence.matches)
    said = sum(len(room.said) for room in evidence.rooms)
    return Finding(f"{moves:,} acknowledged moves, {views:,} receipts, {said:,} chat lines", wrong)


def nothing_doubled(evidence: Evidence) -> Finding:
    known = _ids(evidence) | {room.code for room in evidence.rooms}
    stored = evidence.stored_matches | evidence.stored_rooms
    wrong = [f"{extra}: no client was given it" for extra in stored - known]
    wrong += [
        f"room {room.code}: chat message {seq} was not acknowledged"
        for room in evidence.rooms
        for seq, _text in set(room.kept) - set(room.said)
    ]
    for match in evidence.matches:
        told = {move.first_seq: move.command for move in match.acknowledged}
        wrong += [
            f"{match.id}: event {event['seq']} is a move that was not acknowledged"
            for event in match.events[1:]
            if event["data"].get("by") == PLAYER
            and told.get(event["seq"]) != event["data"]["command"]
        ]
        wrong += [
            f"{match.id}: a repeat of the move up to event {first.seq} got another answer"
            for first, again in match.repeats
            if first != again
        ]
    repeats = sum(len(match.repeats) for match in evidence.matches)
    extent = f"{len(evidence.recovered_answers):,} answers lost after the commit"
    return Finding(f"{extent}, {repeats:,} repeats on purpose", wrong)


def whole_streams(evidence: Evidence) -> Finding:
    followed = [match for match in evidence.matches if match.streamed is not None]
    wrong = [
        f"{match.id}: the stream parts from the log at event {_first_difference(match)}"
        for match in followed
        if match.streamed != match.events
    ]
    wrong += [
        f"room {room.code}: the stream did not give each event once"
        for room in evidence.rooms
        if room.said and room.streamed != list(range(1, room.said[-1][0] + 1))
    ]
    streams = len(followed) + len(evidence.rooms)
    events = sum(len(match.streamed or ()) for match in followed)
    resumptions = sum(match.resumptions for match in followed)
    return Finding(f"{streams:,} streams, {events:,} events, {resumptions:,} resumed", wrong)


def every_match_ended(evidence: Evidence) -> Finding:
    wrong = [f"{m.id}: it is {m.status}" for m in evidence.matches if m.status != FINISHED]
    wrong += [f"{match_id}: it was never settled" for match_id in evidence.unsettled]
    return Finding(f"{len(evidence.matches):,} matches, {len(evidence.rooms):,} rooms", wrong)


def every_log_verifies(evidence: Evidence) -> Finding:
    wrong = []
    for match in evidence.matches:
        try:
            if failure := verify(export.read(match.export), evidence.keys).failure:
                wrong.append(f"{match.id}: {failure}")
        except export.Unreadable:
            wrong.append(f"{match.id}: it has no export")
    return Finding(f"{sum(len(match.events) for match in evidence.matches):,} events", wrong)


def compaction_changed_nothing(evidence: Evidence) -> Finding:
    compared = [match for match in evidence.matches if match.export_before]
    wrong = [f"{match_id}: it was never compacted" for match_id in evidence.unpacked]
    wrong += [f"{m.id}: its export has changed" for m in compared if m.export != m.export_before]
    wrong += ["no export was read before its match was compacted"] * (not compared)
    packed = len(evidence.stored_matches - evidence.unpacked)
    extent = f"{packed:,} matches, {evidence.packed_in_play:,} of them by the worker"
    return Finding(f"{extent}, {len(compared):,} exports compared", wrong)


def no_fork_signed(evidence: Evidence) -> Finding:
    signed = [checkpoints.opened(note, evidence.keys)[0] for note in evidence.checkpoints]
    tree = Frontier()
    roots = [tree.root]
    for leaf in evidence.leaves:
        tree.add(leaf.encode())
        roots.append(tree.root)
    wrong = [
        f"the ledger no longer begins with the {size:,} leaves that {origin} signed"
        for origin, size, root in signed
        if roots[size : size + 1] != [root]
    ]
    wrong += [
        f"the origin {'stayed' if then.origin == now.origin else 'changed'} in {outage.fault}"
        for outage, (then, now) in zip(evidence.outages, pairwise(signed), strict=False)
        if (then.origin != now.origin) != (outage.fault == outages.FAILOVER)
    ]
    origins = len({each.origin for each in signed})
    return Finding(f"{len(signed):,} checkpoints, {origins:,} origins, {tree.size:,} leaves", wrong)


def records_equal_a_rebuild(evidence: Evidence) -> Finding:
    wrong = []
    for table, rows in evidence.records.items():
        before, after = Counter(rows), Counter(evidence.rebuilt[table])
        wrong += [f"{table}: only before the rebuild, {row}" for row in before - after]
        wrong += [f"{table}: only after the rebuild, {row}" for row in after - before]
    sizes = {table: len(rows) for table, rows in evidence.records.items()}
    records = sum(size for table, size in sizes.items() if table.startswith("records_"))
    return Finding(f"{records:,} rows of records, {sum(sizes.values()) - records:,} others", wrong)


def only_clean_refusals(evidence: Evidence) -> Finding:
    wrong = [
        f"{setback.request}: {setback.status or 'no answer'}, Retry-After {setback.retry_after}"
        + _whereabouts(setback, evidence)
        for setback in evidence.setbacks
        if not _is_excused(setback, evidence)
    ]
    statuses = Counter(setback.status for setback in evidence.setbacks)
    extent = f"{statuses[UNAVAILABLE]:,} answers of 503, {statuses[NO_ANSWER]:,} failed connections"
    return Finding(extent, wrong)


def no_turn_lost(evidence: Evidence) -> Finding:
    """Every person tries to move in time, so only an outage can bring in the timer or a bot."""
    wrong = [
        f"{match.id}: event {event['seq']} took a turn or a seat from its player,"
        f" {_lately(evidence, event)}"
        for match in evidence.matches
        for event in match.events
        if event["data"].get("by") == TIMER or event["type"] == ev.SEAT_LEFT
    ]
    restarts = sum(event["type"] == ev.CLOCK_RESTARTED for event in _events(evidence))
    saved = sum(move.overtime for match in evidence.matches for move in match.acknowledged)
    return Finding(
        f"{restarts:,} clocks restarted, {saved:,} moves past their first deadline", wrong
    )


def _lately(evidence: Evidence, event: Json) -> str:
    at = clock.parse(event["at"]).timestamp()
    before = [outage for outage in evidence.outages if outage.began <= at][-3:]
    spans = (f"{o.fault} ({at - o.began:.1f} to {at - o.mended:.1f} s before)" for o in before)
    return f"after {', '.join(spans) or 'no fault'}"


CHECKS: dict[str, Callable[[Evidence], Finding]] = {
    "The service recovered from every fault": recovery,
    "No acknowledged move was lost": nothing_lost,
    "No move or match was doubled": nothing_doubled,
    "No stream had a gap or a repeat": whole_streams,
    "Every match finished and was settled": every_match_ended,
    "Every log verifies": every_log_verifies,
    "Every match was compacted, and reads the same": compaction_changed_nothing,
    "The ledger signed no fork": no_fork_signed,
    "The records equal a rebuild": records_equal_a_rebuild,
    "Without the database, only 503 with Retry-After": only_clean_refusals,
    "No turn was lost to an outage": no_turn_lost,
}


def _ids(evidence: Evidence) -> set[str]:
    return {match.id for match in evidence.matches}


def _events(evidence: Evidence) -> Iterable[Json]:
    return (event for match in evidence.matches for event in match.events)


def _is_kept(match: Played, receipt: Receipt) -> bool:
    if not match.hashes:  # it never ended, which is another check's finding
        return receipt.seq <= len(match.events)
    return match.hashes[receipt.seq - 1 : receipt.seq] == [receipt.hash]


def _first_difference(match: Played) -> int:
    pairs = list(zip(match.streamed or (), match.events, strict=False))
    return next((n for n, (got, kept) in enumerate(pairs) if got != kept), len(pairs)) + 1


def _whereabouts(setback: Setback, evidence: Evidence) -> str:
    for outage in reversed(evidence.outages):
        if outage.began <= setback.ended:
            return f", {setback.ended - outage.began:.1f} s after the start of {outage.fault}"
    return ""


def _is_excused(setback: Setback, evidence: Evidence) -> bool:
    if setback.status != NO_ANSWER and not (setback.retry_after or "").isdigit():
        return False
    return setback.status == HTTPStatus.TOO_MANY_REQUESTS or any(
        _may_cause(outage, setback) and _overlap(outage, setback) for outage in evidence.outages
    )


def _may_cause(outage: Outage, setback: Setback) -> bool:
    """Only the web process's death may cut a request off, and only the database fail one."""
    if setback.status == NO_ANSWER:
        return outage.fault == outages.WEB
    is_touched = outage.fault in (outages.POSTGRES, outages.FAILOVER, *names.UNWRITABLE)
    return setback.status == UNAVAILABLE and (is_touched or outage.victim == setback.who)


def _overlap(outage: Outage, setback: Setback) -> bool:
    lag = OTHER_PROCESS_SECONDS if outage.fault in names.UNWRITABLE else 0
    if outage.fault == names.SILENCE:
        lag = LINGERING_SECONDS
    return (
        outage.began <= setback.ended and setback.sent <= (outage.recovered or setback.sent) + lag
    )
