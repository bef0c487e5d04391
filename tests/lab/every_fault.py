"""A fault run with each kind of fault once. It is too long for the suite, so name it to run it."""

import pytest

from lab.faults import checks, names, outages, run, standby
from tests.lab import test_faults as short_run

gathered, command = short_run.gathered, short_run.command
test_each_fault_once_harms_nothing = short_run.test_each_fault_once_harms_nothing
test_the_faults_were_felt = short_run.test_the_faults_were_felt


@pytest.fixture(scope="module")
def faults():
    return outages.EVERY_KIND


def test_the_stalls_were_felt_by_rooms_and_daily_matches_too(gathered):
    logged = {cause for outage in gathered.outages for cause in outage.causes}

    assert logged >= {names.CAUSES[names.READ_ONLY], names.CAUSES[names.CLOCK]}
    assert gathered.rooms[0].kept
    assert gathered.records["daily_standing"]


def test_a_failover_loses_moves_unless_the_standby_is_synchronous(monkeypatch):
    monkeypatch.setattr(standby.Standby, "make_synchronous", lambda _self: None)
    monkeypatch.setattr(standby, "LAG_SECONDS", 2)
    monkeypatch.setattr(run, "FINISHING_SECONDS", 15)  # a client may wait for a lost event

    assert checks.nothing_lost(run.run(1, "0", [outages.FAILOVER])).wrong
