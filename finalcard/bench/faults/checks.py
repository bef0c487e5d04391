"""Judges a fault run's evidence. Each check says how much it looked at, and lists what is wrong."""

from collections import Counter
from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import NamedTuple

from finalcard.bench.faults import outages
from finalcard.bench.faults.evidence import NO_ANSWER, Evidence, Json, Played, Setback
from finalcard.engine import events as ev
from finalcard.engine.commands import PLAYER, TIMER
from finalcard.engine.state import FINISHED
from replays import export
from replays.verify import Receipt, verify

UNAVAILABLE = HTTPStatus.SERVICE_UNAVAILABLE


class Finding(NamedTuple):
    extent: str
    wrong: list[str]


def recovery(evidence: Evidence) -> Finding:
    wrong = [f"no recovery from {o.fault}" for o in evidence.outages if o.recovered is None]
    wrong += [
        f"/healthz was 200 during {outage.fault}"
        for outage in evidence.outages
        if outage.fault in (outages.POSTGRES, outages.VALKEY, outages.HANG)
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
    moves = sum(len(match.acknowledged) for match in evidence.matches)
    views = sum(len(match.views) for match in evidence.matches)
    return Finding(f"{moves:,} acknowledged moves, {views:,} receipts", wrong)


def nothing_doubled(evidence: Evidence) -> Finding:
    wrong = [
        f"{extra}: no client was given it" for extra in evidence.stored_matches - _ids(evidence)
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
    events = sum(len(match.streamed or ()) for match in followed)
    resumptions = sum(match.resumptions for match in followed)
    return Finding(f"{len(followed):,} streams, {events:,} events, {resumptions:,} resumed", wrong)


def every_match_ended(evidence: Evidence) -> Finding:
    wrong = [f"{m.id}: it is {m.status}" for m in evidence.matches if m.status != FINISHED]
    wrong += [f"{match_id}: it was never settled" for match_id in evidence.unsettled]
    return Finding(f"{len(evidence.matches):,} matches", wrong)


def every_log_verifies(evidence: Evidence) -> Finding:
    wrong = []
    for match in evidence.matches:
        try:
            if failure := verify(export.read(match.export), evidence.keys).failure:
                wrong.append(f"{match.id}: {failure}")
        except export.Unreadable:
            wrong.append(f"{match.id}: it has no export")
    return Finding(f"{sum(len(match.events) for match in evidence.matches):,} events", wrong)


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
        for setback in evidence.setbacks
        if not _is_excused(setback, evidence)
    ]
    statuses = Counter(setback.status for setback in evidence.setbacks)
    extent = f"{statuses[UNAVAILABLE]:,} answers of 503, {statuses[NO_ANSWER]:,} failed connections"
    return Finding(extent, wrong)


def no_turn_lost(evidence: Evidence) -> Finding:
    """Every person tries to move in time, so only an outage can bring in the timer or a bot."""
    wrong = [
        f"{match.id}: event {event['seq']} took a turn or a seat from its player"
        for match in evidence.matches
        for event in match.events
        if event["data"].get("by") == TIMER or event["type"] == ev.SEAT_LEFT
    ]
    restarts = sum(event["type"] == ev.CLOCK_RESTARTED for event in _events(evidence))
    saved = sum(move.overtime for match in evidence.matches for move in match.acknowledged)
    return Finding(
        f"{restarts:,} clocks restarted, {saved:,} moves past their first deadline", wrong
    )


CHECKS: dict[str, Callable[[Evidence], Finding]] = {
    "The service recovered from every fault": recovery,
    "No acknowledged move was lost": nothing_lost,
    "No move or match was doubled": nothing_doubled,
    "No stream had a gap or a repeat": whole_streams,
    "Every match finished and was settled": every_match_ended,
    "Every log verifies": every_log_verifies,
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


def _is_excused(setback: Setback, evidence: Evidence) -> bool:
    """Only the web process's death may cut a request off, and only the database's fail one."""
    if setback.status != NO_ANSWER and not (setback.retry_after or "").isdigit():
        return False
    cause = {NO_ANSWER: outages.WEB, UNAVAILABLE: outages.POSTGRES}.get(setback.status)
    return setback.status == HTTPStatus.TOO_MANY_REQUESTS or any(
        outage.fault == cause
        and outage.began <= setback.ended
        and setback.sent <= (outage.recovered or setback.sent)
        for outage in evidence.outages
    )
