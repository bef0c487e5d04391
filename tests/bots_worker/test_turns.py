"""What a worker does as time passes: bots, the turn timer, takeovers, outages and idleness."""

from copy import copy
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock
from uuid import UUID

import pytest
import time_machine
from django.db import OperationalError

from api.matches.feeds import MatchStream
from bots_worker import tasks, turns
from finalcard.common import clock, db, outages
from finalcard.matches import uptime, waking
from finalcard.matches.models import Snapshot
from finalcard.players import tokens
from tests.support.client import BOT, HUMAN, Api, ok, problem
from tests.support.matches import (
    QUICK_DECK,
    QUICK_HAND,
    QUICK_RIVAL,
    play_to_the_end,
    seat_together,
    work,
)

# Seat 0 has one card that fits, crimson-5, and seat 1 has one that fits on that, violet-5.
VIOLETS = [f"violet-{number}" for number in (1, 2, 3, 4, 5, 6, 8)]
SLOW_DECK = [*QUICK_RIVAL, *VIOLETS, "gold-5"]


@pytest.fixture(autouse=True)
def wait():
    """`wait(seconds, match)` lets time pass with a worker running."""
    with time_machine.travel(datetime(2030, 1, 1, 12, tzinfo=UTC), tick=False) as traveller:

        def let_pass(seconds, match=None):
            until = clock.now() + timedelta(seconds=seconds)
            while match:
                work(match)
                wake_at = Snapshot.objects.get(match_id=match["id"]).wake_at
                if not wake_at or wake_at > until:
                    break
                traveller.move_to(wake_at)
            traveller.move_to(until)

        yield let_pass


def senders(player, match):
    return [
        (event["data"]["command"]["type"], event["data"]["by"])
        for event in player.events(match)[1:]
        if "command" in event["data"]
    ]


def seconds_left(view):
    return (clock.parse(view["deadline"]) - clock.now()).total_seconds()


def test_a_bot_waits_its_delay(ada, wait):
    match = ada.start(seats=[BOT, HUMAN], deck=SLOW_DECK, bot_delay_ms=900)

    wait(0.875, match)
    assert senders(ada, match) == []
    wait(0.125, match)
    assert senders(ada, match) == [("play", "bot")]


def test_a_bots_jump_in_waits_too_and_nothing_in_the_view_foretells_it(ada, wait):
    def start(bots_first_card):
        deck = [*QUICK_RIVAL, bots_first_card, *VIOLETS[1:], "gold-5"]
        return ada.start(seats=[HUMAN, BOT], deck=deck, bot_delay_ms=900, options={"jump_in": True})

    match, harmless = start("gold-5"), start("gold-6")
    differing = {name for name in match if match[name] != harmless[name]}

    assert differing == {"id", "hash", "seed_hash"}
    wait(0.875, match)
    assert senders(ada, match) == []
    wait(0.125, match)
    assert ada.events(match, after=match["version"])[0]["data"]["jump_in"]


def test_a_later_round_gives_people_time_to_read_the_scores(ada):
    match = ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"turn_seconds": 15})
    for card in QUICK_HAND:
        view = ok(ada.command(match, "play", card=card, call=True))["view"]

    assert (view["round"], seconds_left(match), seconds_left(view)) == (2, 15, 20)


def test_a_lost_task_is_claimed_again_once_its_lease_ends(ada, wait):
    match = ada.start(seats=[BOT, HUMAN], deck=SLOW_DECK)
    claim = [(UUID(match["id"]), match["version"])]

    assert waking.claim_due(True, 10) == claim
    assert waking.claim_due(True, 10) == []
    wait(waking.LEASE.total_seconds())
    assert waking.claim_due(True, 10) == claim


def test_a_broken_match_backs_off_and_holds_up_no_other(ada, wait, monkeypatch):
    broken, sound = (ada.start(seats=[BOT, HUMAN], deck=SLOW_DECK) for _ in range(2))
    advance = turns.advance

    def fail_for_one(match_id, version):
        if str(match_id) == broken["id"]:
            raise RuntimeError("broken")
        advance(match_id, version)

    monkeypatch.setattr(turns, "advance", fail_for_one)
    pauses = []
    for _ in range(3):
        tasks.advance([(match["id"], match["version"]) for match in (broken, sound)])
        pauses.append((Snapshot.objects.get(match_id=broken["id"]).wake_at - clock.now()).seconds)

    assert pauses == [1, 2, 4]
    assert senders(ada, sound) == [("play", "bot")]


def test_the_same_seed_and_commands_give_the_same_match(ada):
    seats = [HUMAN, *({"kind": "bot", "level": level} for level in ("casual", "master", "expert"))]
    first, second = (ada.start(ruleset="ono", seats=seats, seed="22" * 32) for _ in range(2))

    logs = []
    for match in (first, second):
        play_to_the_end(match, ada)
        logs.append([(event["type"], event["data"]) for event in ada.events(match, seat="all")])

    assert logs[0] == logs[1]


class TestTheTurnTimer:
    def test_it_finishes_the_turn_and_the_log_says_so(self, ada, wait):
        deck = [*VIOLETS[:4], "violet-6", "violet-8", "violet-9", *QUICK_RIVAL, "gold-5", "wild"]
        match = ada.start(ruleset="ono", seats=[HUMAN] * 2, deck=deck, options={"turn_seconds": 15})

        wait(14.5, match)
        assert senders(ada, match) == []
        wait(0.5, match)

        assert senders(ada, match) == [("draw", "timer"), ("play", "timer")]
        view = ada.view(match)
        assert (view["top"], view["colour"], seconds_left(view)) == ("wild", "violet", 15)

    def test_a_refusal_a_draw_or_a_reconnection_does_not_restart_it(self, ada, wait):
        deck = [*SLOW_DECK, "gold-1"]
        match = ada.start(seats=[HUMAN, BOT], deck=deck, options={"turn_seconds": 30})
        wait(10, match)

        problem(ada.command(match, "pass"), 409, "illegal_move")
        ok(ada.command(match, "draw"))
        ok(ada.post(f"/matches/{match['id']}/leave"))
        ok(ada.post(f"/matches/{match['id']}/return"))

        assert ada.view(match)["deadline"] == match["deadline"]


class TestOutages:
    @pytest.fixture
    def match(self, ada):
        uptime.Heartbeat().beat()
        return ada.start(seats=[HUMAN] * 2, deck=SLOW_DECK, options={"turn_seconds": 15})

    @pytest.fixture
    def serve(self, match, wait):
        """`serve(seconds)` lets time pass with a web process up: a new one, unless it is given."""

        def beat_for(seconds, web=None):
            web = web or uptime.Heartbeat()
            for _half_second in range(round(seconds * 2)):
                web.beat()
                wait(0.5, match)
            return web

        return beat_for

    def test_nobody_loses_a_turn_to_one_and_the_timer_still_fires(self, ada, match, wait, serve):
        wait(100, match)  # the workers are up, but no web process is
        assert senders(ada, match) == []

        serve(16)
        assert senders(ada, match) == [("restart_clock", "service"), ("play", "timer")]

    @pytest.mark.parametrize("up_for", [10, 14.5, 15])
    def test_a_quick_restart_is_one_even_at_the_deadline(self, ada, match, wait, serve, up_for):
        serve(up_for)
        wait(1, match)
        serve(1)

        assert senders(ada, match) == [("restart_clock", "service")]

    def test_so_is_a_full_disk_that_only_one_web_process_met(self, ada, match, serve, monkeypatch):
        busy = serve(7)
        idle = serve(7, copy(busy))
        with monkeypatch.context() as patch:
            patch.setattr(outages, "seen_since", lambda _when, *causes: outages.DISK_FULL in causes)
            patch.setattr(db, "require_writable", Mock(side_effect=OperationalError))
            with pytest.raises(OperationalError):
                busy.beat()
        serve(3, idle)

        assert senders(ada, match) == [("restart_clock", "service")]

    def test_so_is_a_moment_without_the_database(self, ada, match, wait, serve, monkeypatch):
        web = serve(14.5)
        with monkeypatch.context() as patch, pytest.raises(OperationalError):
            patch.setattr(db, "query", Mock(side_effect=OperationalError))
            web.beat()
        wait(1, match)
        serve(1, web)

        assert senders(ada, match) == [("restart_clock", "service")]

    def test_a_late_heartbeat_is_not_one(self, ada, match, wait, serve):
        web = serve(10)
        wait(2, match)
        serve(4, web)

        assert senders(ada, match) == [("play", "timer")]

    def test_nor_is_a_web_process_that_joins_another(self, ada, match, serve):
        serve(10)
        serve(6)

        assert senders(ada, match) == [("play", "timer")]


class TestLeavingAndReturning:
    @pytest.fixture
    def bob(self, api):
        return api.guest("Bob")

    def test_the_player_gets_the_seat_back_with_the_hand_as_the_bot_left_it(self, ada, bob):
        match = seat_together(ada, bob, deck=SLOW_DECK)

        assert ok(ada.post(f"/matches/{match['id']}/leave"))["view"]["seats"][0]["away"]
        work(match)
        seat = ok(ada.post(f"/matches/{match['id']}/return"))["view"]["seats"][0]

        assert (seat["away"], set(QUICK_RIVAL) - set(seat["hand"])) == (False, {"crimson-5"})
        assert senders(bob, match) == [("leave", "player"), ("play", "bot"), ("return", "player")]

    def test_a_move_queued_for_the_bot_does_nothing_once_the_player_is_back(self, ada, bob):
        match = seat_together(ada, bob, deck=SLOW_DECK)
        left = ok(ada.post(f"/matches/{match['id']}/leave"))["view"]
        back = ok(ada.post(f"/matches/{match['id']}/return"))["view"]

        turns.advance(UUID(match["id"]), left["version"])
        turns.advance(UUID(match["id"]), back["version"])

        assert ada.view(match) == back

    def test_a_legal_command_takes_the_seat_back_and_a_refused_one_does_not(self, ada, duel):
        left = ok(ada.post(f"/matches/{duel['id']}/leave"))["view"]

        assert problem(ada.command(duel, "pass"), 409, "illegal_move")["version"] == left["version"]
        assert ada.view(duel) == left
        assert not ok(ada.command(duel, "draw"))["view"]["seats"][0]["away"]

    def test_a_bluffer_who_has_left_still_draws(self, ada, bob):
        deck = ["wild-draw4", "gold-1", *QUICK_RIVAL[:5], *VIOLETS, "gold-5"]
        match = seat_together(ada, bob, deck=deck, ruleset="ono")
        ok(ada.command(match, "play", card="wild-draw4", colour="ocean"))
        ok(ada.post(f"/matches/{match['id']}/leave"))

        seats = ok(bob.command(match, "challenge"))["view"]["seats"]

        assert [seat["cards"] for seat in seats] == [10, 7]

    @pytest.mark.parametrize(
        ("watching", "taken_over"), [("bob", True), ("both", False), ("nobody", False)]
    )
    def test_a_bot_steps_in_only_for_someone_gone_while_another_waits(
        self, ada, bob, wait, watching, taken_over
    ):
        match = seat_together(ada, bob, deck=SLOW_DECK)

        for second in range(0, 80, 10):
            assert second >= 60 or senders(Api(), match) == []
            for watcher in {"bob": [bob], "both": [ada, bob], "nobody": []}[watching]:
                watcher.view(match)
            wait(10, match)

        expected = [("leave", "service"), ("play", "bot")] if taken_over else []
        assert senders(bob, match) == expected

    def test_an_open_stream_is_a_sign_of_life(self, ada, bob, wait):
        match = seat_together(ada, bob, deck=SLOW_DECK)
        stream = MatchStream(UUID(match["id"]), tokens.caller_with(ada.token), 0, after=0)
        stream.read()

        for _ in range(12):
            MatchStream.sweep([stream])
            bob.view(match)
            wait(10, match)

        assert senders(bob, match) == []

    def test_a_match_with_no_person_present_pauses_and_so_does_its_clock(self, ada, wait):
        match = ada.start(options={"turn_seconds": 45}, seed="33" * 32)

        wait(200, match)
        paused = ada.view(match)
        wait(3000, match)

        assert (paused["seats"][0]["away"], paused["deadline"]) == (True, None)
        assert ada.view(match) == paused
        assert seconds_left(ok(ada.post(f"/matches/{match['id']}/return"))["view"]) == 45


def test_a_match_that_nobody_moves_in_for_a_day_is_abandoned_and_signed(ada, duel, wait):
    wait(1800, duel)
    ok(ada.command(duel, "play", card="gold-skip"))

    wait(24 * 3600 - 1, duel)
    assert ada.view(duel)["status"] == "playing"
    wait(1, duel)

    assert (ada.view(duel)["status"], ada.view(duel)["winners"]) == ("abandoned", [])
    assert ada.events(duel)[-1]["data"]["losers"] == [0]
    assert ok(ada.post("/verify", json=ada.read(f"/matches/{duel['id']}/export")))["valid"]
    assert Snapshot.objects.get().wake_at is None
