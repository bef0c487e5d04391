"""A run of short stalls loses nothing. How soon the service answers is left to the full run."""

import pytest

from finalcard.bench.faults import checks, client, names, outages
from finalcard.bench.faults.run import run
from finalcard.bench.faults.stalls import STALLS


@pytest.fixture(scope="module")
def gathered():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outages, "LONG_STALL_SECONDS", 0.7)
        patch.setattr(outages, "LONG_CLOCK_SECONDS", 1.5)
        patch.setattr(client, "TIMEOUT_SECONDS", 200)  # a busy machine is no fault
        return run(len(STALLS), "0", list(STALLS))


@pytest.mark.parametrize("claim", checks.CHECKS)
def test_each_stall_once_harms_nothing(gathered, claim):
    assert checks.CHECKS[claim](gathered).wrong == []


def test_the_stalls_were_felt_by_rooms_and_daily_matches_too(gathered):
    made = {outage.fault for outage in gathered.outages}
    logged = {cause for outage in gathered.outages for cause in outage.causes}

    assert made == STALLS.keys() - gathered.skipped.keys()
    assert logged >= {names.CAUSES[names.READ_ONLY], names.CAUSES[names.CLOCK]}
    assert gathered.rooms[0].kept
    assert gathered.records["daily_standing"]
