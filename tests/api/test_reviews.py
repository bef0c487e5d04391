"""Asking for a review: its queue, its cache and who may have one. No worker runs here."""

import pytest

from finalcard.common import broker, limits
from finalcard.matches import log, snapshots
from finalcard.matches.models import Match
from replays import reviews
from replays.review import review
from tests.records.tables import finish, id_of, order
from tests.support.client import ok, problem
from tests.support.jobs import due, run_jobs
from tests.support.replays import assert_shape


@pytest.fixture
def ended(duel):
    finish(duel)
    return duel


def ask(client, match, **query):
    return client.get(f"/matches/{match['id']}/review", params=query)


def test_a_review_is_queued_once_made_by_a_job_and_kept(api, ada, ended, monkeypatch):
    waiting = [ask(ada, ended) for _ in range(3)]
    assert [ok(response, 202) for response in waiting] == [{"seat": 0, "status": "pending"}] * 3
    assert waiting[0].headers["Retry-After"] == "1"

    assert len(set(run_jobs())) == 1  # one job, which a slow machine runs in several slices

    made = ok(ask(api, ended, seat=0))
    seed = snapshots.load(id_of(ended)).state.seed
    assert made["decisions"]
    assert made == review(log.entries(id_of(ended)), seed, 0)
    assert_shape("Review", made)
    assert (ok(ask(ada, ended)), due()) == (made, [])


def test_each_seat_and_each_method_has_a_review_of_its_own(api, ended, monkeypatch):
    def make_afresh():
        ok(ask(api, ended, seat=1), 202)
        run_jobs()
        assert ok(ask(api, ended, seat=1))["seat"] == 1

    make_afresh()
    monkeypatch.setattr(reviews, "REVIEW_VERSION", reviews.REVIEW_VERSION + 1)
    make_afresh()
    assert reviews.drop_cache(Match.objects.all()) == 2
    make_afresh()
    ok(ask(api, ended, seat=0), 202)


def test_a_dead_broker_only_delays_a_review(ada, ended, settings, tmp_path, monkeypatch):
    monkeypatch.setattr(broker, "REST_SECONDS", 0)
    settings.BROKER_URL = f"unix://{tmp_path}/gone"
    ok(ask(ada, ended), 202)
    assert len(due()) == 1


def test_a_review_that_fails_says_so_and_is_tried_later(ada, ended, time_machine):
    time_machine.move_to("2031-03-05T12:00:00Z", tick=False)
    ok(ask(ada, ended), 202)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reviews, "review", lambda *_: 1 / 0)
        run_jobs()
    problem(ask(ada, ended), 500, "internal_error")
    time_machine.shift(2)
    run_jobs()
    assert ok(ask(ada, ended))["decisions"]


def test_only_new_reviews_count_against_the_limit(ada, ended, settings, monkeypatch):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "REVIEWS", limits.Rate("new reviews", 1, 600))
    for _ in range(3):
        ok(ask(ada, ended, seat=0), 202)
    problem(ask(ada, ended, seat=1), 429, "throttled")


def test_a_review_needs_one_seat_of_the_match(api, ended):
    for query in ({}, {"seat": 2}, {"seat": "all"}, {"seat": -1}):
        assert list(problem(ask(api, ended, **query), 400, "invalid")["errors"]) == ["seat"]
    assert due() == []


def test_a_running_match_has_no_review(api, ada, duel):
    for client in (ada, api):
        problem(ask(client, duel, seat=0), 403, "forbidden")
        problem(ask(client, duel, seat="all"), 403, "forbidden")
    assert due() == []


def test_a_daily_match_has_a_review_only_once_its_day_has_ended(api, ada, time_machine):
    time_machine.move_to("2031-03-05T23:59:59Z", tick=False)
    daily = ok(ada.post("/daily/today/matches"), 201)
    order(daily, "abandon", reason="idle")
    for client in (ada, api):
        problem(ask(client, daily, seat=0), 403, "sealed")
    assert due() == []
    time_machine.shift(1)
    ok(ask(api, daily, seat=0), 202)
