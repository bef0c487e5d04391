"""Reviews are shared fairly between those who ask. No worker runs here."""

import pytest

from finalcard.matches import log, snapshots
from replays import reviews, tasks
from replays.models import Review
from replays.review import review
from tests.api.test_reviews import ask, queue  # noqa: F401
from tests.records.tables import finish, id_of
from tests.support.client import BOT, HUMAN, ok
from tests.support.matches import QUICK_DECK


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


def test_an_askers_reviews_are_made_one_after_another_without_asking_again(api, ended, queue):  # noqa: F811
    for match in ended:
        ok(ask(api, match, seat=0), 202)

    for match in ended:
        assert queue() == [[match["id"], 0]]
        tasks.review(match["id"], 0)

    assert all(ok(ask(api, match, seat=0))["decisions"] for match in ended)
    assert set(Review.objects.values_list("asker", "origin", "judged")) == {("", "", None)}


def test_many_guests_at_one_address_get_three_places(api, ended, queue):  # noqa: F811
    for match in ended:
        ok(ask(api.guest(), match, seat=0), 202)

    assert len(queue()) == 3


def test_a_review_in_one_askers_backlog_goes_ahead_for_another(api, ada, ended, queue):  # noqa: F811
    for match in ended:
        ok(ask(api, match, seat=0), 202)

    ok(ask(ada, ended[-1]), 202)

    assert queue() == [[ended[0]["id"], 0], [ended[-1]["id"], 0]]


def test_reviews_take_turns_and_come_out_the_same(api, ada, ended, queue, monkeypatch):  # noqa: F811
    monkeypatch.setattr(reviews, "TURN_SECONDS", 0)
    first, second, *_rest = ended
    ok(ask(api, first, seat=0), 202)
    ok(ask(ada, second), 202)

    turns = []
    while waiting := queue():
        for task in waiting:
            turns.append(task[0])
            tasks.review(*task)

    assert turns[:4] == [first["id"], second["id"]] * 2
    seed = snapshots.load(id_of(first)).state.seed
    assert ok(ask(api, first, seat=0)) == review(log.entries(id_of(first)), seed, 0)
