"""The Daily Match, with the clock under control."""

from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from functools import cache

import pytest

from finalcard.daily import days
from finalcard.daily.models import Day
from finalcard.engine import events as ev
from finalcard.engine.setup import Setup
from finalcard.matches import log, playing
from tests.records.tables import finish, id_of, order, play, seed_won_by, sign_up
from tests.support.client import ok, problem
from tests.support.matches import work

TODAY, YESTERDAY = "2031-03-05", "2031-03-04"
NOON, MIDNIGHT = datetime(2031, 3, 5, 12, tzinfo=UTC), datetime(2031, 3, 6, tzinfo=UTC)
MILLISECOND = timedelta(milliseconds=1)


@pytest.fixture(autouse=True)
def clock(time_machine):
    time_machine.move_to(NOON, tick=False)
    return time_machine


@cache
def winning_seed():
    return seed_won_by(0, Setup.of("final_card", days.LEVELS, {"target_score": 1})).to_bytes(32)


@pytest.fixture
def short_day(monkeypatch):
    """A day of one round, which a player who follows `play` wins."""
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    monkeypatch.setattr(days, "new_seed", winning_seed)


@pytest.fixture
def ada(api):
    return api.guest("Ada")


def attempt(player, day="today", status=201):
    return ok(player.post(f"/daily/{day}/matches", json={"bot_delay_ms": 0}), status)


def names(standings):
    return [(line["rank"], line["player"]["name"]) for line in standings["results"]]


def test_it_is_final_card_to_500_against_three_smart_bots(ada):
    view = ok(ada.post("/daily/today/matches"), 201)

    assert (view["ruleset"], view["options"]["target_score"]) == ("final_card", 500)
    assert [seat.get("level") for seat in view["seats"]] == [None, "smart", "smart", "smart"]
    assert (view["seat"], view["daily"], view["practice"]) == (0, TODAY, False)


def test_everyone_gets_the_same_deal_in_every_round_however_they_play(api, ada, monkeypatch):
    # Round 2 starts on a Draw Two, which falls on whoever won round 1.
    monkeypatch.setattr(days, "new_seed", iter([(58).to_bytes(32), bytes(32)]).__next__)
    grace = api.guest("Grace")
    matches = attempt(ada), attempt(grace, TODAY)
    work(matches[1])
    ok(grace.command(matches[1], "draw"))

    def deals(match):
        dealt = [entry.data for entry in log.entries(id_of(match), types=[ev.ROUND_DEALT])]
        return [(deal["round"], deal["hands"], deal["top"], deal["pile"]) for deal in dealt]

    states = [play(match, until=lambda state: state.round == 2) for match in matches]

    assert [list(map(len, state.hands)) for state in states] == [[7, 9, 7, 7], [7, 7, 7, 9]]
    assert deals(matches[0]) == deals(matches[1])
    assert attempt(ada, YESTERDAY)["seed_hash"] != matches[0]["seed_hash"]


def test_a_whole_match_reaches_the_standings_and_the_record(ada):
    match = attempt(ada)
    state = finish(match)

    day = ada.read("/daily/today")

    assert max(state.scores) >= 500
    assert day["results"] == [day["me"]] == [day["winner"]]
    assert day["me"] == {
        "rank": 1,
        "player": {**ada.player, "username": None, "demo": False},
        "match": match["id"],
        "won": state.winners == (0,),
        "score": state.scores[0],
        "rounds": state.round,
        "finished_at": "2031-03-05T12:00:00.000Z",
    }
    assert ada.read("/me")["record"]["daily_wins"] == (state.winners == (0,))


def test_the_first_attempt_is_resumed_and_later_ones_are_practice(ada, short_day):
    first = attempt(ada)
    assert attempt(ada, status=200)["id"] == first["id"]
    finish(first)
    before = ada.read("/me")

    second = attempt(ada)
    finish(second)

    assert (second["practice"], second["seed_hash"]) == (True, first["seed_hash"])
    assert [line["match"] for line in ada.read("/daily/today")["results"]] == [first["id"]]
    assert ada.read("/me") == before
    assert before["record"]["daily_wins"] == 1


def test_a_past_day_that_nobody_played_is_open_practice(api, ada, short_day):
    assert api.read(f"/daily/{YESTERDAY}")["results"] == []
    match = attempt(ada, YESTERDAY)
    finish(match)

    assert (match["practice"], match["daily"]) == (True, YESTERDAY)
    assert api.view(match)["seed"]
    assert api.read(f"/daily/{YESTERDAY}")["results"] == []
    [listed] = api.read(f"/daily/{YESTERDAY}/matches")["results"]
    assert (listed["match"], listed["practice"], listed["ranked"]) == (match["id"], True, False)


@pytest.mark.parametrize(
    "day", ["2031-03-06", "9999-12-31", "2030-03-03", "0001-01-01", "2031-02-30", "20310305", "x"]
)
def test_a_future_forgotten_or_impossible_day_is_404(ada, day):
    for response in (
        ada.get(f"/daily/{day}"),
        ada.get(f"/daily/{day}/matches"),
        ada.post(f"/daily/{day}/matches"),
    ):
        problem(response, 404, "not_found")
    assert not Day.objects.exists()


def test_a_day_that_was_played_stays_for_good(ada, clock):
    first = attempt(ada, "2030-03-04")
    clock.shift(timedelta(days=1000))

    assert attempt(ada, "2030-03-04")["seed_hash"] == first["seed_hash"]


def test_a_day_keeps_the_rules_and_bots_that_it_began_with(api, ada, monkeypatch):
    day = days.begin(date.fromisoformat(TODAY))
    day.setup = replace(Setup.from_data(day.setup), bots_version=7).as_data()
    day.save()
    monkeypatch.setattr(days, "TARGET_SCORE", 100)

    started = ada.events(attempt(ada))[0]["data"]

    assert (started["options"]["target_score"], started["bots_version"]) == (500, 7)


@pytest.mark.parametrize("is_practice", [False, True])
def test_nothing_spoils_the_deal_until_midnight(api, ada, short_day, clock, is_practice):
    match = attempt(ada)
    finish(match)
    if is_practice:
        finish(match := attempt(ada))
    grace, base = api.guest("Grace"), f"/matches/{match['id']}"
    clock.move_to(MIDNIGHT - MILLISECOND, tick=False)

    for stranger in (api, grace):
        for path in ("", "/events", "/replay?at=2", "/rounds", "/export"):
            problem(stranger.get(base + path), 403, "sealed")
        assert stranger.read("/daily/today/matches")["results"] == []
    for path in ("/export", "?seat=all", "?seat=1", "/events?seat=all", "/replay?at=2&seat=1"):
        assert ada.get(base + path).status_code == 403
    own = (base, f"{base}/events", "/daily", "/daily/today", "/daily/today/matches", "/me/matches")
    for path in own:
        text = ada.get(path).raise_for_status().text
        assert winning_seed().hex() not in text
        assert '"pile"' not in text

    clock.move_to(MIDNIGHT, tick=False)
    assert api.read(f"{base}/export")["seed"] == winning_seed().hex()
    assert len(api.read(f"/daily/{TODAY}/matches")["results"]) == 1 + is_practice


def test_only_a_match_that_finishes_before_midnight_is_ranked(api, short_day, clock):
    ada, grace = sign_up(api, "Ada"), sign_up(api, "Grace")
    in_time, late = attempt(ada), attempt(grace)
    clock.move_to(MIDNIGHT - MILLISECOND, tick=False)
    play(in_time)

    clock.move_to(MIDNIGHT, tick=False)
    work(in_time)  # when it is settled does not matter
    assert attempt(grace, TODAY, status=200)["id"] == late["id"]
    assert api.view(late)["seed"] is None
    finish(late)

    assert names(api.read(f"/daily/{TODAY}")) == names(api.read("/leaderboard")) == [(1, "Ada")]
    assert api.read("/daily/today")["results"] == []
    me = grace.read("/me")
    assert (me["record"]["wins"], me["record"]["daily_wins"], me["xp"]) == (1, 0, 0)
    assert attempt(grace)["practice"] is False


def test_an_attempt_whose_seat_a_bot_took_is_not_ranked(ada, short_day):
    match = attempt(ada)
    ok(ada.post(f"/matches/{match['id']}/leave"))
    ok(ada.post(f"/matches/{match['id']}/return"))
    finish(match)

    day = ada.read("/daily/today")

    assert (day["results"], day["attempt"]["won"], day["attempt"]["ranked"]) == ([], True, False)
    assert attempt(ada)["practice"]


def test_an_abandoned_attempt_is_not_ranked_and_is_not_given_back(ada):
    match = attempt(ada)
    order(match, "abandon", reason="idle")
    work(match)

    assert ada.read("/daily/today")["players"] == 0
    assert attempt(ada)["practice"]


@pytest.fixture
def three(api, short_day, clock):
    players = [api.guest("Ada"), sign_up(api, "Grace"), sign_up(api, "Alan")]
    for player in players:
        finish(attempt(player))
        clock.shift(timedelta(minutes=1))
    return players


def test_standings_are_paged_and_can_be_narrowed_to_accounts(api, three):
    ada, _grace, alan = three

    first = alan.read("/daily/today", limit=2)
    accounts = alan.read("/daily/today", accounts="true")

    assert (names(first), first["me"]["rank"]) == ([(1, "Ada"), (2, "Grace")], 3)
    assert names(ok(alan.get(first["next"]))) == [(3, "Alan")]
    assert (names(accounts), accounts["me"]["rank"]) == ([(1, "Grace"), (2, "Alan")], 2)
    sign_up(ada, "Lovelace")
    assert names(api.read("/daily/today", accounts="true"))[0] == (1, "Lovelace")


def test_voiding_an_attempt_corrects_the_standings(three):
    ada = three[0]
    match = ada.read("/daily/today")["me"]["match"]

    playing.void(id_of({"id": match}))
    work(match)

    day = ada.read("/daily/today")
    assert (names(day), day["players"], day["me"]) == ([(1, "Grace"), (2, "Alan")], 2, None)
    assert ada.read("/me")["record"]["daily_wins"] == 0


def test_the_archive_lists_today_and_every_played_day(api, three, clock):
    grace = three[1]
    clock.shift(timedelta(days=2))
    attempt(grace, TODAY)

    today, past = grace.read("/daily")["results"]

    assert today == {
        "date": "2031-03-07",
        "sealed": True,
        "ends_at": "2031-03-08T00:00:00.000Z",
        "players": 0,
        "winner": None,
        "attempt": None,
    }
    assert (past["date"], past["sealed"], past["players"]) == (TODAY, False, 3)
    assert past["winner"]["player"]["name"] == "Ada"
    assert (past["attempt"]["player"]["name"], past["attempt"]["ranked"]) == ("Grace", True)
    assert ok(api.get(api.read("/daily", limit=1)["next"]))["results"] == [past | {"attempt": None}]
