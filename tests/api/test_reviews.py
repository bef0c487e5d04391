"""Asking for a review: its queue, its cache and who may have one. No worker runs here."""

import base64
import json

import pytest
from django.test import override_settings

from finalcard import celery
from finalcard.common import broker, limits
from finalcard.matches import log, snapshots
from replays import reviews, tasks
from replays.review import review
from tests.records.tables import finish, id_of, order
from tests.support.client import ok, problem
from tests.support.replays import assert_shape


@pytest.fixture(autouse=True)
def queue(db, monkeypatch):
    """`queue()` empties the broker's queue of reviews, and gives each task's arguments."""
    monkeypatch.setitem(celery.app.conf, "broker_write_url", celery._broker_url())
    monkeypatch.setattr(broker, "REST_SECONDS", 0)
    valkey = broker.client()

    def taken():
        messages = map(json.loads, valkey.rpop(celery.REVIEW_QUEUE, 100) or ())
        return [json.loads(base64.b64decode(message["body"]))[0] for message in messages]

    taken()
    return taken


@pytest.fixture
def ended(duel):
    finish(duel)
    return duel


def ask(client, match, **query):
    return client.get(f"/matches/{match['id']}/review", params=query)


def test_a_review_is_queued_once_made_by_the_task_and_kept(api, ada, ended, queue, monkeypatch):
    waiting = [ask(ada, ended) for _ in range(3)]
    assert [ok(response, 202) for response in waiting] == [{"seat": 0, "status": "pending"}] * 3
    assert waiting[0].headers["Retry-After"] == "1"
    [task] = queue()

    tasks.review(*task)

    made = ok(ask(api, ended, seat=0))
    seed = snapshots.load(id_of(ended)).state.seed
    assert made["decisions"]
    assert made == review(log.entries(id_of(ended)), seed, 0)
    assert_shape("Review", made)
    monkeypatch.setattr(reviews, "review", lambda *_: pytest.fail("It was made twice."))
    tasks.review(*task)
    assert (ok(ask(ada, ended)), queue()) == (made, [])


def test_each_seat_and_each_method_has_a_review_of_its_own(api, ended, queue, monkeypatch):
    def make_afresh():
        ok(ask(api, ended, seat=1), 202)
        [task] = queue()
        tasks.review(*task)
        assert ok(ask(api, ended, seat=1))["seat"] == 1

    make_afresh()
    monkeypatch.setattr(reviews, "REVIEW_VERSION", reviews.REVIEW_VERSION + 1)
    make_afresh()
    assert reviews.drop_cache() == 2
    make_afresh()
    ok(ask(api, ended, seat=0), 202)


def test_a_lost_task_is_sent_again_ever_more_rarely(ada, ended, queue, time_machine):
    time_machine.move_to("2031-03-05T12:00:00Z", tick=False)
    sent_at = []
    for second in range(0, 820, 10):
        ok(ask(ada, ended), 202)
        sent_at += [second for _task in queue()]
        time_machine.shift(10)
    assert sent_at == [0, 30, 90, 210, 510, 810]


@pytest.mark.parametrize("dies_after_the_ping", [False, True])
def test_a_dead_broker_only_delays_a_review(
    ada, ended, queue, settings, tmp_path, dies_after_the_ping
):
    nowhere = tmp_path / "gone"
    pinged = settings.BROKER_URL if dies_after_the_ping else f"unix://{nowhere}"
    with pytest.MonkeyPatch.context() as patch, override_settings(BROKER_URL=pinged):
        patch.setitem(celery.app.conf, "broker_write_url", f"redis+socket://{nowhere}")
        ok(ask(ada, ended), 202)
    assert queue() == []
    ok(ask(ada, ended), 202)
    assert queue() == [[ended["id"], 0]]


def test_a_review_that_fails_says_so_and_is_tried_later(ada, ended, queue, time_machine):
    time_machine.move_to("2031-03-05T12:00:00Z", tick=False)
    ok(ask(ada, ended), 202)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reviews, "review", lambda *_: 1 / 0)
        tasks.review(*queue()[0])
    problem(ask(ada, ended), 500, "internal_error")
    time_machine.shift(30)
    ok(ask(ada, ended), 202)
    ok(ask(ada, ended), 202)
    assert queue() == [[ended["id"], 0]]


def test_only_new_reviews_count_against_the_limit(ada, ended, settings, monkeypatch):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "REVIEWS", limits.Rate("new reviews", 1, 600))
    for _ in range(3):
        ok(ask(ada, ended, seat=0), 202)
    problem(ask(ada, ended, seat=1), 429, "throttled")


def test_a_review_needs_one_seat_of_the_match(api, ended, queue):
    for query in ({}, {"seat": 2}, {"seat": "all"}, {"seat": -1}):
        assert list(problem(ask(api, ended, **query), 400, "invalid")["errors"]) == ["seat"]
    assert queue() == []


def test_a_running_match_has_no_review(api, ada, duel, queue):
    for client in (ada, api):
        problem(ask(client, duel, seat=0), 403, "forbidden")
        problem(ask(client, duel, seat="all"), 403, "forbidden")
    assert queue() == []


def test_a_daily_match_has_a_review_only_once_its_day_has_ended(api, ada, queue, time_machine):
    time_machine.move_to("2031-03-05T23:59:59Z", tick=False)
    daily = ok(ada.post("/daily/today/matches"), 201)
    order(daily, "abandon", reason="idle")
    for client in (ada, api):
        problem(ask(client, daily, seat=0), 403, "sealed")
    assert queue() == []
    time_machine.shift(1)
    ok(ask(api, daily, seat=0), 202)
