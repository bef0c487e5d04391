"""A short fault run passes, and each of its checks fails when what it guards against happens."""

import copy
import io
import math
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from lab.faults import checks, client, outages
from lab.faults.evidence import NO_ANSWER, Setback
from lab.faults.run import run


@pytest.fixture(scope="module")
def faults():
    """`every_fault.py` makes the others too."""
    return (outages.WEB, outages.VALKEY, outages.POSTGRES, outages.HANG)


@pytest.fixture(scope="module")
def gathered(faults):
    """Its stalls are short. How soon the service answers is left to the full run."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outages, "LONG_STALL_SECONDS", 0.7)
        patch.setattr(outages, "LONG_CLOCK_SECONDS", 1.5)
        patch.setattr("lab.faults.run.EXPORT_EVERY_SECONDS", math.inf)  # only once play is ending
        patch.setattr(client, "TIMEOUT_SECONDS", 200)  # a busy machine is no fault
        return run(len(faults), "0", faults)


@pytest.fixture
def evidence(gathered):
    """A copy to spoil, cut down to one followed match of a person's."""
    match = next(m for m in gathered.matches if m.streamed and len(m.acknowledged) > 2)
    kept = copy.copy(gathered)
    kept.matches = [replace(match, export_before=match.export)]
    kept.stored_matches = {match.id}
    return copy.deepcopy(kept)


@pytest.fixture
def command(monkeypatch):
    def run_on(evidence, output):
        monkeypatch.setattr("lab.management.commands.faults.run", lambda *_: evidence)
        monkeypatch.setattr("lab.management.commands.faults.STALL_CHECKS", {})
        call_command("faults", stdout=output)

    return run_on


def outage(evidence, fault):
    return next(found for found in evidence.outages if found.fault == fault)


def test_each_fault_once_harms_nothing(gathered, command):
    output = io.StringIO()
    try:
        command(gathered, output)
    except CommandError:
        pytest.fail(output.getvalue())

    assert output.getvalue().count("\nok ") == len(checks.CHECKS)


def test_the_faults_were_felt(gathered, faults):
    kinds = {event["type"] for match in gathered.matches for event in match.events}
    possible = [fault for fault in faults if fault not in gathered.skipped]

    assert [found.fault for found in gathered.outages][: len(possible)] == possible
    assert gathered.skipped.keys().isdisjoint(outages.FAULTS)
    assert {setback.status for setback in gathered.setbacks} >= {NO_ANSWER, 503}
    assert "clock_restarted" in kinds
    assert any(match.resumptions for match in gathered.matches)
    assert any(rows for table, rows in gathered.records.items() if table.startswith("records_"))


def test_the_seed_fixes_the_plan():
    assert outages.plan(100, "a") == outages.plan(100, "a") != outages.plan(100, "b")


def rewrite_an_acknowledged_move(evidence, match):
    match.hashes[match.acknowledged[1].receipt.seq - 1] = "00" * 32


def lose_a_match(evidence, match):
    evidence.stored_matches.clear()


def store_an_unacknowledged_move(evidence, match):
    del match.acknowledged[1]


def store_a_match_twice(evidence, match):
    evidence.stored_matches.add("its twin")


def forget_a_key(evidence, match):
    match.repeats.append((match.acknowledged[0].receipt, None))


def skip_in_a_stream(evidence, match):
    del match.streamed[5]


def repeat_in_a_stream(evidence, match):
    match.streamed.insert(5, match.streamed[5])


def strand_a_match(evidence, match):
    match.status = "playing"


def leave_a_match_unsettled(evidence, match):
    evidence.unsettled.add(match.id)


def alter_a_log(evidence, match):
    match.export = match.export_before = match.export.replace(b'"seat":0', b'"seat":1', 1)


def sign_with_a_strange_key(evidence, match):
    evidence.keys, evidence.checkpoints = ["00" * 32], []


def skip_a_compaction(evidence, match):
    evidence.unpacked.add(match.id)


def respell_an_export(evidence, match):
    match.export += b" "


def compare_no_export(evidence, match):
    match.export_before = b""


def lose_a_signed_leaf(evidence, match):
    del evidence.leaves[0]


def keep_the_origin_in_a_failover(evidence, match):
    at = evidence.outages.index(away := outage(evidence, outages.POSTGRES))
    evidence.outages[at] = away._replace(fault=outages.FAILOVER)


def count_a_result_twice(evidence, match):
    rows = max(evidence.records.values(), key=len)
    rows.append(rows[0])


def answer_500(evidence, match):
    away = outage(evidence, outages.POSTGRES)
    evidence.setbacks.append(Setback("GET /", away.began, away.mended, 500, "1"))


def omit_retry_after(evidence, match):
    away = outage(evidence, outages.POSTGRES)
    evidence.setbacks.append(Setback("GET /", away.began, away.mended, 503))


def fail_for_want_of_the_broker(evidence, match):
    away = outage(evidence, outages.VALKEY)
    evidence.setbacks.append(Setback("GET /", away.began, away.mended, 503, "1"))


def hang_up_without_the_database(evidence, match):
    away = outage(evidence, outages.POSTGRES)
    evidence.setbacks.append(Setback("GET /", away.began, away.mended, NO_ANSWER))


def let_the_timer_move(evidence, match):
    match.streamed = None
    match.events[match.acknowledged[0].first_seq - 1]["data"]["by"] = "timer"


def never_recover(evidence, match):
    evidence.outages.append(outage(evidence, outages.HANG)._replace(recovered=None))


def claim_health_without_the_broker(evidence, match):
    evidence.outages.append(outage(evidence, outages.HANG)._replace(seemed_healthy=True))


HARMS = {
    checks.recovery: (never_recover, claim_health_without_the_broker),
    checks.nothing_lost: (rewrite_an_acknowledged_move, lose_a_match),
    checks.nothing_doubled: (store_an_unacknowledged_move, store_a_match_twice, forget_a_key),
    checks.whole_streams: (skip_in_a_stream, repeat_in_a_stream),
    checks.every_match_ended: (strand_a_match, leave_a_match_unsettled),
    checks.every_log_verifies: (alter_a_log, sign_with_a_strange_key),
    checks.compaction_changed_nothing: (
        skip_a_compaction,
        respell_an_export,
        compare_no_export,
    ),
    checks.no_fork_signed: (lose_a_signed_leaf, keep_the_origin_in_a_failover),
    checks.records_equal_a_rebuild: (count_a_result_twice,),
    checks.only_clean_refusals: (
        *(answer_500, omit_retry_after),
        *(fail_for_want_of_the_broker, hang_up_without_the_database),
    ),
    checks.no_turn_lost: (let_the_timer_move,),
}


@pytest.mark.parametrize(
    ("claim", "harm"),
    [
        pytest.param(claim, harm, id=harm.__name__)
        for claim, check in checks.CHECKS.items()
        for harm in HARMS[check]
    ],
)
def test_a_harm_fails_its_own_check_and_so_the_command(evidence, command, claim, harm):
    harm(evidence, evidence.matches[0])

    with pytest.raises(CommandError, match="1 of"):
        command(evidence, output := io.StringIO())

    assert f"FAILED {claim}" in output.getvalue()
