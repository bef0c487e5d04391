"""Tables whose turns take hours: silence, the timer, outages and idleness at that scale."""

from datetime import timedelta
from unittest.mock import patch

import pytest

from bots_worker import turns
from finalcard.common import clock
from finalcard.matches import uptime
from finalcard.matches.models import Outage, Snapshot, Uptime
from tests.bots_worker.test_turns import SLOW_DECK, seconds_left, senders, wait  # noqa: F401
from tests.support import rooms
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import seat_together, work

MINUTE, HOUR, DAY, WEEK = 60, 3600, 86_400, 604_800


@pytest.fixture
def bo(api):
    return api.guest("Bo")


@pytest.fixture
def week(ada, bo):
    """Ada has a week for her move, and then Bo has."""
    return seat_together(ada, bo, deck=SLOW_DECK, turn_hours=168)


@pytest.fixture
def let_pass(wait):  # noqa: F811
    return wait


def assert_verifies(player, match):
    assert player.read(f"/matches/{match['id']}/verification")["valid"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"turn_hours": 169}, "168"),
        ({"turn_hours": -1}, "0"),
        ({"turn_hours": 1.5}, "integer"),
        ({"turn_hours": 24, "turn_seconds": 15}, "one timer"),
    ],
)
def test_impossible_hours_are_refused_for_a_match_and_a_room(ada, options, words):
    for path in ("/matches", "/rooms"):
        refused = problem(ada.post(path, json={"options": options}), 400, "invalid")
        assert words in refused["errors"]["options.turn_hours"][0]


def test_a_room_starts_one_and_only_its_log_names_the_option(ada, bo):
    room = rooms.open_room(ada, bo, size=2, options={"turn_seconds": 30})
    ok(ada.patch(room, json={"options": {"turn_seconds": 0, "turn_hours": 24}}))
    slow, ordinary = rooms.start(ada, room), ada.start()

    assert seconds_left(ada.view(slow)) == DAY
    assert ada.events(slow)[0]["data"]["options"]["turn_hours"] == 24
    assert ordinary["options"]["turn_hours"] == 0
    assert "turn_hours" not in ada.events(ordinary)[0]["data"]["options"]


def test_a_week_of_silence_wakes_no_worker_and_costs_no_seat(ada, bo, week, let_pass):
    with patch.object(turns, "advance", wraps=turns.advance) as advance:
        for seconds in (135, 15, DAY, WEEK - DAY - 151):
            let_pass(seconds, week)
            view = bo.view(week)

    assert advance.call_count == 0
    assert (view["status"], view["turn"], seconds_left(view)) == ("playing", 0, 1)
    assert senders(ada, week) == []
    assert seconds_left(ok(ada.command(week, "play", card="crimson-5"))["view"]) == WEEK


def test_the_timer_finishes_one_turn_and_the_rival_gets_a_whole_one(ada, week, let_pass):
    let_pass(WEEK, week)

    view = ada.view(week)
    assert senders(ada, week) == [("play", "timer")]
    assert (view["status"], view["turn"], seconds_left(view)) == ("playing", 1, WEEK)
    assert not view["seats"][0]["away"]


def test_it_is_idle_once_everybody_has_let_a_turn_go(ada, week, let_pass):
    let_pass(3 * WEEK - 1, week)
    assert ada.view(week)["status"] == "playing"
    let_pass(1, week)

    last = ada.events(week)[-1]["data"]
    assert (last["reason"], last["losers"]) == ("idle", [0, 1])
    assert_verifies(ada, week)


def test_one_who_keeps_moving_is_never_timed_out_of_the_match(ada, bo, let_pass):
    match = seat_together(ada, bo, turn_hours=48, target_score=5000)
    for _ in range(12):
        view = ada.view(match)
        if view["turn"] == 0:
            ok(ada.move(match, view))
        else:
            let_pass(2 * DAY, match)

    assert ada.view(match)["status"] == "playing"
    assert ("leave", "service") in senders(ada, match)


def test_short_turns_go_on_for_the_whole_idle_period(ada, let_pass):
    match = ada.start(seats=[HUMAN, BOT], options={"turn_hours": 5, "target_score": 5000})
    let_pass(DAY + HOUR - 1, match)
    assert ada.view(match)["status"] == "playing"
    let_pass(1, match)
    assert ada.view(match)["status"] == "abandoned"


def test_a_paused_one_waits_as_long_as_a_turn(ada, let_pass):
    match = ada.start(seats=[HUMAN, BOT], options={"turn_hours": 72})
    ok(ada.post(f"/matches/{match['id']}/leave"))

    let_pass(3 * DAY - 1, match)
    assert ada.view(match)["status"] == "playing"
    let_pass(1, match)
    assert ada.view(match)["status"] == "abandoned"


class TestOutages:
    @pytest.fixture
    def web(self, week, let_pass):
        """`web.up(seconds)` and `web.down(seconds)` let time pass, with or without heartbeats."""

        class Web:
            def up(self, seconds):
                until = clock.now() + timedelta(seconds=seconds)
                while (now := clock.now()) < until:
                    wake_at = Snapshot.objects.get(match_id=week["id"]).wake_at
                    let_pass((min(max(wake_at, now), until) - now).total_seconds())
                    Uptime.objects.update(beat_at=clock.now())  # the beats in between
                    work(week)

            def down(self, seconds):
                let_pass(seconds, week)
                uptime.Heartbeat().beat()
                work(week)

        Uptime.objects.create(id=1, since=clock.now() - timedelta(days=1), beat_at=clock.now())
        return Web()

    def test_a_blink_in_mid_turn_changes_nothing(self, ada, week, web):
        web.up(DAY)
        web.down(3)
        web.up(WEEK - DAY - 3)

        assert senders(ada, week) == [("play", "timer")]

    @pytest.mark.parametrize("before_the_deadline", [1, 5 * MINUTE])
    def test_a_blink_at_the_end_gives_ten_minutes(self, ada, week, web, before_the_deadline):
        web.up(WEEK - before_the_deadline)
        web.down(3)
        web.up(10 * MINUTE - 1)
        assert senders(ada, week) == [("restart_clock", "service")]
        assert seconds_left(ada.view(week)) == 1

        web.up(1)
        assert senders(ada, week)[1:] == [("play", "timer")]

    def test_long_ones_are_given_back_once(self, ada, bo, week, web):
        for hours in (2, 3):
            web.up(DAY)
            web.down(hours * HOUR)
        web.up(WEEK - 2 * DAY - 5 * HOUR)
        assert seconds_left(ada.view(week)) == 5 * HOUR

        web.up(5 * HOUR)
        assert senders(ada, week) == [("restart_clock", "service"), ("play", "timer")]
        assert seconds_left(ada.view(week)) == WEEK
        ok(bo.post(f"/matches/{week['id']}/resign"))
        assert_verifies(ada, week)

    def test_one_across_the_deadline_gives_back_what_was_left(self, ada, week, web):
        web.up(WEEK - 3 * HOUR)
        with patch.object(turns, "advance", wraps=turns.advance) as advance:
            web.down(3 * HOUR + 20 * MINUTE)

        assert seconds_left(ada.view(week)) == 3 * HOUR
        assert advance.call_count < 30  # about one a minute

    def test_old_ones_are_forgotten(self, week, web, let_pass):
        web.down(5)
        let_pass(31 * DAY)
        Uptime.objects.update(beat_at=clock.now())
        web.down(7)

        assert [outage.ended - outage.began for outage in Outage.objects.all()] == [
            timedelta(seconds=7)
        ]
