"""Reviews are shared fairly between those who ask. No worker runs here."""

import pytest

from finalcard.jobs import running
from finalcard.jobs.models import Job
from finalcard.matches import log, snapshots
from replays.review import review
from tests.api.test_reviews import ask
from tests.records.tables import finish, id_of
from tests.support.client import BOT, HUMAN, ok
from tests.support.jobs import due, run_jobs, run_next
from tests.support.matches import QUICK_DECK


def matches_of(keys):
    return [key.split()[0] for key in keys]


@pytest.fixture
def ended(ada, monkeypatch):
    monkeypatch.setattr("replays.review.MAX_DEALS", 24)
    matches = [
        ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"target_score": 0})
        for _ in range(5)
    ]
    for match in matches:
        finish(match)
    return matches


def test_an_askers_reviews_are_made_one_after_another_without_asking_again(api, ended):
    for match in ended:
        ok(ask(api, match, seat=0), 202)

    for match in ended:
        assert matches_of(due()) == [match["id"]]
        run_next()

    assert all(ok(ask(api, match, seat=0))["decisions"] for match in ended)
    assert not Job.objects.exists()


def test_many_guests_at_one_address_get_three_places(api, ended):
    for match in ended:
        ok(ask(api.guest(), match, seat=0), 202)

    assert len(due()) == 3


def test_a_review_in_one_askers_backlog_goes_ahead_for_another(api, ada, ended):
    for match in ended:
        ok(ask(api, match, seat=0), 202)

    ok(ask(ada, ended[-1]), 202)

    assert matches_of(due()) == [ended[0]["id"], ended[-1]["id"]]


def test_reviews_take_turns_and_come_out_the_same(api, ada, ended, monkeypatch):
    monkeypatch.setattr(running, "SLICE_SECONDS", 0)
    first, second, *_rest = ended
    ok(ask(api, first, seat=0), 202)
    ok(ask(ada, second), 202)

    turns = matches_of(run_jobs())

    assert turns[:4] == [first["id"], second["id"]] * 2
    seed = snapshots.load(id_of(first)).state.seed
    assert ok(ask(api, first, seat=0)) == review(log.entries(id_of(first)), seed, 0)
