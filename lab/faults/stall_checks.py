"""Judges what the service promises of a stall, beyond losing nothing."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from itertools import pairwise
from statistics import median

from finalcard.common import clock
from finalcard.engine.commands import BOT
from lab.bench.figures import ms, percentile
from lab.faults import names
from lab.faults.checks import OTHER_PROCESS_SECONDS, UNAVAILABLE, Finding
from lab.faults.evidence import Evidence, Outage, Probe, Timed
from lab.faults.watch import HEALTH

ANSWER_SECONDS, PAGE_SECONDS = 8, 2
NOTICE_SECONDS = 5  # for /healthz to change its mind
BYSTANDER_SECONDS, BOTS_PAUSE_SECONDS = 0.5, 2
MENDING_SECONDS = 20


def answers_in_time(evidence: Evidence) -> Finding:
    stalls = _stalls(evidence)
    waits = [(o, request) for o in stalls for request in evidence.requests_during(o)]
    wrong = [
        f"{outage.fault}: {request.request} waited {request.seconds:.1f} s"
        for outage, request in waits
        if request.seconds > ANSWER_SECONDS
    ]
    wrong += [
        f"{outage.fault}: nobody was told 503"
        for outage in stalls
        if outage.is_long and outage.fault != names.CLOCK and not evidence.refusals_during(outage)
    ]
    slowest = max((request.seconds for _outage, request in waits), default=0)
    return Finding(f"{len(waits):,} requests, the slowest {slowest:.1f} s", wrong)


def others_go_on(evidence: Evidence) -> Finding:
    held = [outage for outage in _stalls(evidence, names.HELD_ROWS) if outage.is_long]
    bots_moved = sorted(
        clock.parse(event["at"]).timestamp()
        for match in evidence.matches
        for event in match.events
        if event["data"].get("by") == BOT
    )
    wrong, all_moves = [], []
    for outage in held:
        moves = _moves_of_others(evidence.requests_during(outage), outage)
        all_moves += moves
        if not moves or percentile(moves, 0.9) > BYSTANDER_SECONDS:
            wrong.append(f"{outage.fault}: other people's moves were held up")
        times = [outage.began, *(at for at in bots_moved if outage.covers(at)), outage.mended]
        if (pause := max(b - a for a, b in pairwise(times))) > BOTS_PAUSE_SECONDS:
            wrong.append(f"{outage.fault}: no bot moved for {pause:.1f} s")
    extent = f"{len(held):,} long holds, {len(all_moves):,} moves at other tables"
    return Finding(f"{extent}, median {ms(median(all_moves))}" if all_moves else extent, wrong)


def pages_answer(evidence: Evidence) -> Finding:
    probes = [(o, p) for o in _stalls(evidence) for p in o.probes if p.path != HEALTH]
    wrong = [
        _described(outage, probe)
        for outage, probe in probes
        if probe.status != HTTPStatus.OK or probe.ended - probe.sent > PAGE_SECONDS
    ]
    return Finding(f"{len(probes):,} requests", wrong)


def health_is_true(evidence: Evidence) -> Finding:
    probes = [(o, p) for o in _stalls(evidence) for p in o.probes if p.path == HEALTH]
    wrong = [_described(outage, probe) for outage, probe in probes if not _is_true(outage, probe)]
    refusals = sum(probe.status == UNAVAILABLE for _outage, probe in probes)
    return Finding(f"{len(probes):,} answers, {refusals:,} of them 503", wrong)


def cause_is_logged(evidence: Evidence) -> Finding:
    felt = [outage for outage in _stalls(evidence) if outage.is_long]
    wrong = [
        f"{outage.fault}: no {names.CAUSES[outage.fault]} among {sorted(outage.causes)}"
        for outage in felt
        if names.CAUSES[outage.fault] not in outage.causes
    ]
    return Finding(f"{len(felt):,} long stalls", wrong)


def mends_itself(evidence: Evidence) -> Finding:
    mendings = [(o, o.recovered - o.mended) for o in _stalls(evidence) if o.recovered]
    wrong = [f"{o.fault}: it took {s:.0f} s" for o, s in mendings if s > MENDING_SECONDS]
    wrong += [f"{o.fault}: it never did" for o in _stalls(evidence) if not o.recovered]
    return Finding(f"{len(_stalls(evidence)):,} stalls", wrong)


STALL_CHECKS: dict[str, Callable[[Evidence], Finding]] = {
    f"In a stall, every request was answered within {ANSWER_SECONDS} s": answers_in_time,
    "A held row held up no other table": others_go_on,
    "Pages and static files kept answering": pages_answer,
    "/healthz told the truth": health_is_true,
    "The log named the cause": cause_is_logged,
    f"The service mended itself within {MENDING_SECONDS} s": mends_itself,
}


def _stalls(evidence: Evidence, kinds: Iterable[str] = names.CAUSES) -> list[Outage]:
    return [outage for outage in evidence.outages if outage.fault in kinds]


def _moves_of_others(requests: Iterable[Timed], outage: Outage) -> list[float]:
    return [
        request.seconds
        for request in requests
        if request.who != outage.victim and request.request.endswith("/commands")
    ]


def _is_true(outage: Outage, probe: Probe) -> bool:
    if probe.ended - probe.sent > ANSWER_SECONDS:
        return False
    last_fault_is_over = outage.began + OTHER_PROCESS_SECONDS <= probe.sent
    if outage.fault in names.HELD_ROWS and last_fault_is_over:
        return probe.status == HTTPStatus.OK
    must_know = outage.began + NOTICE_SECONDS <= probe.sent and probe.ended < outage.mended
    if outage.fault in names.UNWRITABLE and must_know:
        return probe.status == UNAVAILABLE
    return probe.status in (HTTPStatus.OK, UNAVAILABLE)


def _described(outage: Outage, probe: Probe) -> str:
    return (
        f"{outage.fault}, {probe.sent - outage.began:.1f} s in: {probe.path} gave"
        f" {probe.status or 'no answer'} after {probe.ended - probe.sent:.1f} s"
    )
