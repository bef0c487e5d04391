"""What one caller can add to the database in a day."""

from itertools import count

import pytest

from finalcard.common import limits, storage
from finalcard.matches.models import Match
from tests.records.tables import finish
from tests.support.client import BOT, ok, problem
from tests.support.matches import work


@pytest.fixture
def budget(settings, monkeypatch):
    def set_to(player, address=10**9):
        settings.THROTTLE = True
        monkeypatch.setattr(limits, "STORED", limits.STORED._replace(most=player))
        monkeypatch.setattr(limits, "ADDRESS_STORED", limits.ADDRESS_STORED._replace(most=address))

    return set_to


def come_back(player, match, key):
    return player.post(f"/matches/{match['id']}/return", headers={"Idempotency-Key": str(key)})


@pytest.mark.parametrize(("sizes", "whose"), [((2000,), "player"), ((10**9, 2000), "address")])
def test_fresh_keys_that_change_nothing_run_out(ada, duel, budget, sizes, whose):
    budget(*sizes)

    stored = next(n for n in count() if n > 20 or come_back(ada, duel, n).status_code != 200)

    assert stored == 2000 // (storage.ROW_BYTES + 1) + 1
    refusal = come_back(ada, duel, "another")
    assert whose in problem(refusal, 429, "throttled")["detail"]
    assert int(refusal.headers["Retry-After"]) > 3600
    assert come_back(ada, duel, 0).headers["Idempotent-Replayed"] == "true"


def test_a_neighbour_who_spends_the_address_stops_no_running_match(api, ada, duel, budget):
    bob = api.guest("Bob")
    budget(10**9, 1000)
    bob.start()

    problem(ada.post("/matches"), 429, "throttled")
    ok(ada.command(duel, "play", "k", card="gold-skip"))


def test_whoever_starts_a_table_of_bots_pays_for_it(api, ada, budget):
    budget(20_000)

    work(ada.start(seats=[BOT] * 4, options={"target_score": 0}, seed="11" * 32))

    problem(ada.post("/matches"), 429, "throttled")
    api.guest("Bob").start()


def test_a_branch_is_charged_by_its_events_before_it_is_made(ada, budget):
    finish(match := ada.start(seats=[BOT] * 4, options={"target_score": 200}, seed="11" * 32))
    path = f"/matches/{match['id']}/branches"
    budget(200 * storage.EVENT_BYTES)

    problem(ada.post(path, json={"at": 170}), 429, "throttled")
    ok(ada.post(path, json={"at": 100}), 201)
    problem(ada.post(path, json={"at": 100}), 429, "throttled")
    ok(ada.post(path, json={"at": 10}), 201)
    assert Match.objects.count() == 3
