"""A clock that runs fast and is put right, and the clock of a match that is paused."""

from datetime import timedelta

import pytest

from finalcard.common import clock, limits, outages
from finalcard.matches import uptime
from finalcard.matches.models import Snapshot, Uptime
from tests.bots_worker.test_turns import SLOW_DECK, seconds_left, senders, wait  # noqa: F401
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import QUICK_DECK, play_to_the_end, seat_together

HOUR = 3600


@pytest.fixture
def passing(wait):  # noqa: F811
    """`passing(seconds, match)` lets time pass, or go back, with a web process and a worker up."""
    web = uptime.Heartbeat()

    def let_pass(seconds, match=None):
        if abs(seconds) >= HOUR:
            wait(seconds)
            seconds = 0
        web.beat()
        for _half_second in range(round(seconds * 2)):
            wait(0.5, match)
            web.beat()

    return let_pass


def test_a_bot_answers_a_move_that_was_made_meanwhile(ada, passing, caplog):
    match = ada.start(seats=[HUMAN, BOT], deck=SLOW_DECK, bot_delay_ms=900)
    passing(HOUR)
    ok(ada.command(match, "play", card="crimson-5"))

    passing(-HOUR)
    passing(1.5, match)

    assert senders(ada, match) == [("play", "player"), ("play", "bot")]
    assert [(r.cause, r.seconds) for r in caplog.records] == [("clock", HOUR)]
    assert Uptime.objects.get().beat_at == clock.now()


def test_a_jump_while_the_worker_is_judging_takes_no_seat(ada, passing, wait, monkeypatch):  # noqa: F811
    match = ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"turn_seconds": 45})
    passing(9, match)
    reach, jumps = uptime.reach, []

    def reach_and_jump(*now):
        found = reach(*now)
        if not jumps:
            jumps.append(wait(HOUR))
        return found

    monkeypatch.setattr(uptime, "reach", reach_and_jump)
    wait(1, match)

    assert jumps
    assert senders(ada, match) == []


def test_the_timer_keeps_true_time_and_the_log_still_verifies(ada, passing):
    options = {"turn_seconds": 15, "target_score": 0}
    match = ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options=options)
    passing(HOUR)
    ok(ada.command(match, "play", card="gold-skip"))
    passing(-HOUR)

    passing(14, match)
    assert 0 < seconds_left(ada.view(match)) <= 1.5
    assert ("play", "timer") not in senders(ada, match)
    passing(2, match)
    assert senders(ada, match)[-1] == ("play", "timer")

    play_to_the_end(match, ada)
    assert ok(ada.post("/verify", json=ada.read(f"/matches/{match['id']}/export")))["valid"]
    assert Snapshot.objects.get().wake_at is None  # it has been settled


def test_a_sign_of_life_from_the_future_does_not_keep_a_seat_for_an_hour(api, ada, passing):
    match = seat_together(ada, bob := api.guest("Bob"), deck=SLOW_DECK)
    passing(HOUR)
    ada.view(match)
    passing(-HOUR)

    for _ in range(8):
        bob.view(match)
        passing(10, match)

    assert senders(bob, match)[0] == ("leave", "service")


def test_a_process_that_starts_afterwards_notices_too(ada, passing, wait):  # noqa: F811
    passing(HOUR)
    match = ada.start(seats=[BOT, HUMAN], deck=SLOW_DECK)
    wait(-HOUR)

    uptime.Heartbeat().beat()
    wait(1, match)

    assert senders(ada, match) == [("play", "bot")]


def test_a_rates_window_is_cut_back_to_its_length(ada, servers, settings, monkeypatch):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "REQUESTS", limits.Rate("requests", 1, 30))
    limits.counts.add(f"rate:requests:{ada.player['id']}", 1, HOUR)

    response = ada.get("/me")

    problem(response, 429, "throttled")
    assert int(response.headers["Retry-After"]) <= 30


@pytest.mark.parametrize("away_for", [1, 14, 100])
def test_no_clock_runs_while_a_match_is_paused(ada, passing, away_for):
    match = ada.start(seats=[HUMAN, BOT], deck=SLOW_DECK, options={"turn_seconds": 15})
    ok(ada.post(f"/matches/{match['id']}/leave"))
    passing(away_for, match)

    assert seconds_left(ok(ada.post(f"/matches/{match['id']}/return"))["view"]) == 15


def test_a_full_disk_counts_once_and_in_full_though_another_process_beat_on(db, monkeypatch):
    unharmed, *refused = (uptime.Heartbeat() for _process in range(3))
    monkeypatch.setattr(outages, "_last_seen", {})
    unharmed.beat()
    outages.note(outages.DISK_FULL)
    for web in refused:
        web._wrote_at -= HOUR
        web.beat()

    lost = uptime.lost_between(clock.now() - timedelta(days=1), clock.now())
    assert lost.total_seconds() == pytest.approx(HOUR, abs=60)
