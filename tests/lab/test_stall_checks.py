"""Each check on stalls and rooms passes sound evidence, and fails what it guards against."""

import io
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from finalcard.common import clock
from lab.faults import checks, names, outages, stall_checks
from lab.faults.evidence import (
    NO_ANSWER,
    Evidence,
    Gathering,
    Outage,
    Played,
    Probe,
    Setback,
    Timed,
)

BEGAN = {fault: 100.0 * number for number, fault in enumerate(names.CAUSES, 1)}
MOVE = "POST /matches/1/commands"
JUDGES = {
    *stall_checks.STALL_CHECKS.values(),
    *(checks.nothing_lost, checks.nothing_doubled),
    *(checks.whole_streams, checks.only_clean_refusals),
}


@pytest.fixture
def evidence():
    """A long stall of each kind, each met as it should be, and a room."""
    chat = [(2, "Hello"), (3, "Goodbye")]
    room = Gathering("ABCDE", "", chat, [1, 2, 3], list(chat))
    made = Evidence(matches=[Played("1")], stored_matches={"1"}, rooms=[room])
    for fault, began in BEGAN.items():
        victim = "Victim" if fault in names.HELD_ROWS else None
        health = 503 if fault in names.UNWRITABLE else 200
        probes = (
            Probe("/", began + 6, began + 6.1, 200),
            Probe("/healthz", began + 1, began + 1.1, 200),
            Probe("/healthz", began + 6, began + 6.1, health),
        )
        causes = frozenset([names.CAUSES[fault]])
        made.outages.append(
            Outage(fault, began, began + 10, began + 11, False, True, victim, probes, causes)
        )
        made.requests += [Timed(MOVE, began + 1, 0.01, "Other"), Timed(MOVE, began, 5, "Victim")]
        if fault != names.CLOCK:
            made.setbacks.append(Setback(MOVE, began, began + 5, 503, "1", "Victim"))
        made.matches[0].events += [bots_move(began + second) for second in range(10)]
    return made


def bots_move(at):
    return {"at": clock.stamp(datetime.fromtimestamp(at, UTC)), "data": {"by": "bot"}}


def stall_with(fault, **changes):
    def harm(evidence):
        number = list(BEGAN).index(fault)
        evidence.outages[number] = evidence.outages[number]._replace(**changes)

    return harm


def probe(fault, path, status, seconds=0.1):
    sent = BEGAN[fault] + 6
    return stall_with(fault, probes=(Probe(path, sent, sent + seconds, status),))


def request(fault, seconds, who):
    return lambda evidence: evidence.requests.append(Timed(MOVE, BEGAN[fault] + 1, seconds, who))


def setback(fault, status, who, after=1):
    sent = BEGAN[fault] + after
    return lambda evidence: evidence.setbacks.append(Setback(MOVE, sent, sent, status, "1", who))


def stop_the_bots(evidence):
    del evidence.matches[0].events[13:17]


HARMS = {
    stall_checks.answers_in_time: {
        "a request hangs": request(names.STOP, 9, "Other"),
        "a stall is not felt": lambda evidence: evidence.setbacks.pop(),
    },
    stall_checks.others_go_on: {
        "another table waits": request(names.HELD_MATCH, 1, "Other"),
        "the workers wait": stop_the_bots,
    },
    stall_checks.pages_answer: {
        "a page waits": probe(names.HELD_MATCH, "/", 200, seconds=3),
        "a file fails": probe(names.STOP, "/static/base.css", 503),
    },
    stall_checks.health_is_true: {
        "healthy on a full disk": probe(names.FULL_DISK, "/healthz", 200),
        "unhealthy for one row": probe(names.HELD_PLAYER, "/healthz", 503),
        "no word on health": probe(names.SILENCE, "/healthz", 503, seconds=9),
        "health fails": probe(names.CLOCK, "/healthz", 500),
    },
    stall_checks.cause_is_logged: {
        "only away": stall_with(names.FULL_DISK, causes=frozenset(["OperationalError"])),
        "no alarm": stall_with(names.CLOCK, causes=frozenset()),
    },
    stall_checks.mends_itself: {
        "frozen": stall_with(names.CLOCK, recovered=None),
        "slow to mend": stall_with(names.SILENCE, recovered=BEGAN[names.SILENCE] + 40),
    },
    checks.only_clean_refusals: {
        "a bystander is refused": setback(names.HELD_MATCH, 503, "Other"),
        "read-only is a 500": setback(names.READ_ONLY, 500, "Other"),
        "a read-only session lives on": setback(names.READ_ONLY, 503, "Other", after=20),
        "a request is cut off": setback(names.STOP, NO_ANSWER, "Other"),
        "refused for the clock": setback(names.CLOCK, 503, "Other"),
    },
    checks.nothing_lost: {"chat is lost": lambda evidence: evidence.rooms[0].kept.pop()},
    checks.nothing_doubled: {
        "chat is doubled": lambda evidence: evidence.rooms[0].kept.append((4, "Goodbye")),
        "a room is doubled": lambda evidence: evidence.stored_rooms.add("FGHJK"),
    },
    checks.whole_streams: {"a room's stream skips": lambda e: e.rooms[0].streamed.remove(2)},
}


def failing(evidence):
    return {check for check in JUDGES if check(evidence).wrong}


def test_sound_evidence_passes_and_every_check_has_a_harm(evidence):
    assert failing(evidence) == set()
    assert HARMS.keys() == JUDGES


@pytest.mark.parametrize(
    ("check", "harm"),
    [pytest.param(c, harm, id=name) for c, harms in HARMS.items() for name, harm in harms.items()],
)
def test_a_harm_fails_its_own_check_alone(evidence, check, harm):
    harm(evidence)

    assert failing(evidence) == {check}


def test_the_command_judges_stalls_and_shows_a_skipped_one_as_skipped(evidence, monkeypatch):
    evidence.outages = [evidence.outages[0]._replace(causes=frozenset())]
    evidence.matches, evidence.stored_matches, evidence.setbacks = [], set(), []
    evidence.skipped[names.FULL_DISK] = "unshare is refused"
    monkeypatch.setattr("lab.management.commands.faults.run", lambda *_: evidence)

    with pytest.raises(CommandError):
        call_command("faults", stdout=(output := io.StringIO()))

    assert "FAILED The log named the cause" in output.getvalue()
    assert "| full disk | skipped |" in output.getvalue()
    assert "skip   full disk cannot be made here: unshare is refused" in output.getvalue()


def test_a_plan_keeps_to_its_kinds_and_begins_each_stall_with_a_long_one():
    kinds = [names.STOP, outages.WEB, names.CLOCK]
    plan = outages.plan(9, "0", kinds)

    assert [planned.fault for planned in plan] == kinds * 3
    assert [planned.is_long for planned in plan[:3]] == [True, False, True]
    assert plan[0].for_seconds > stall_checks.ANSWER_SECONDS
