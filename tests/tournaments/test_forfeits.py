"""Entrants who go, and results that change afterwards."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.db.models import F

from desk.sanctions import names
from finalcard.accounts import erasure
from finalcard.common import clock, limits
from finalcard.matches import playing, settling, snapshots
from finalcard.matches.models import Uptime
from finalcard.players.models import BAN, Player, Sanction
from finalcard.tournaments import formats, running, standings
from finalcard.tournaments.models import Entrant, Fixture
from tests.records.tables import id_of
from tests.support.client import ok, problem
from tests.support.matches import work
from tests.tournaments.leagues import League, figures, play

PROGRAM = {"program": True}


@pytest.fixture
def bob(api):
    return api.guest("Bob")


def later(**how_long):
    return clock.stopped_at(clock.now() + timedelta(**how_long))


def ban(player):
    Sanction.objects.create(player_id=id_of(player), kind=BAN, reason="Spam")


def time_out(league, dead, now=None):
    """Returns the time at which the running matches have been lost by `dead`."""
    now = now or clock.now()
    while league.running():
        with clock.stopped_at(now):
            league.play(dead=[dead])
        now += timedelta(seconds=31)
    return now


@pytest.mark.parametrize("seats", [2, 3])
def test_a_dead_program_costs_one_timeout_and_hands_nobody_a_win(api, ada, bob, seats):
    dead = api.guest("Dead")
    league = League(ada, ada, bob, dead, joining=PROGRAM, seats=seats, matches=2)

    took = league.play_out(dead=[dead])

    lines = league.lines()
    assert took < timedelta(minutes=4)
    assert len(dead.read("/me/matches")["results"]) == 1
    assert (figures(lines["Dead"]), lines["Dead"]["state"]) == ((2, 0, 2), "absent")
    assert [lines[name]["played"] for name in ("Ada", "Bob")] == [2, 2]
    counted = [match for match in league.matches() if not match["annulled"]]
    assert {api.view(match)["ending"] for match in counted} == {"won"}


def test_a_program_that_comes_back_loses_only_that_match_until_the_third_time(ada, bob):
    league = League(ada, ada, bob, joining=PROGRAM, matches=3)
    now = clock.now()

    for absences in range(1, formats.MOST_ABSENCES):
        with clock.stopped_at(now := time_out(league, bob, now)):
            league.advance()
            assert (bob.read(league.path)["me"]["state"], league.running()) == ("awaited", [])
            assert figures(league.lines()["Ada"]) == (absences, absences, 0)
            assert ok(bob.post(f"{league.path}/join"))["me"]["state"] == "in"
            league.advance()
    time_out(league, bob, now)
    league.advance()

    assert figures(league.lines()["Ada"]) == (0, 0, 0)
    problem(bob.post(f"{league.path}/ready"), 403, "forbidden")


def test_one_crash_is_one_absence_however_many_matches_it_loses(ada, bob):
    league = League(ada, ada, bob, joining=PROGRAM, matches=10)
    league.play()
    Entrant.objects.update(played=3)
    league.advance()
    assert len(league.running()) >= formats.MOST_ABSENCES

    with clock.stopped_at(time_out(league, bob)):
        league.advance()
        assert league.lines()["Bob"]["state"] == "awaited"


def test_a_program_forfeits_a_match_in_which_the_stand_in_made_even_one_move(ada, bob):
    league = League(ada, ada, bob, joining=PROGRAM, matches=1)
    [match] = league.running()
    play(match, dead=[bob])
    with later(seconds=31):
        play(match)
        league.advance()

    state = snapshots.load(match).state
    assert (state.ending, state.resigned) == ("won", ())
    assert figures(league.lines()["Bob"]) == (1, 0, 1)


def test_resigning_is_a_forfeit_that_even_a_house_bot_wins(ada):
    league = League(ada, ada, bots=["casual"], matches=1)
    ok(ada.post(f"/matches/{league.running()[0]}/resign"))

    league.play_out()

    assert [figures(line) for line in league.lines().values()] == [(1, 1, 0), (1, 0, 1)]


def test_a_table_that_everybody_has_left_does_not_wait_for_a_day(ada):
    league = League(ada, ada, bots=["casual"], matches=1)
    [match] = league.running()
    ok(ada.post(f"/matches/{match}/leave"))
    running.tidy()
    assert not snapshots.load(match).has_ended

    with later(seconds=61):
        running.tidy()
        league.play_out()

    assert figures(league.lines()["Ada"]) == (1, 0, 1)
    assert ada.read(f"/matches/{match}/verification")["valid"]


def test_coming_and_going_renews_a_turns_clock_only_once(ada):
    league = League(ada, ada, bots=["casual"], matches=1)
    [match] = league.running()
    work(match)
    began = clock.parse(clock.stamp(clock.now()))
    for second, deed in enumerate(["leave", "return"] * 3, start=1):
        with clock.stopped_at(began + timedelta(seconds=second)):
            view = ok(ada.post(f"/matches/{match}/{deed}"))["view"]

    assert clock.parse(view["deadline"]) == began + timedelta(seconds=2 + 30)


@pytest.mark.parametrize(("seconds_a_move", "at_once"), [(0.1, 3), (6, 2), (20, 1)])
def test_a_slow_program_is_dealt_no_more_than_it_can_answer(ada, bob, seconds_a_move, at_once):
    league = League(ada, ada, bob, joining=PROGRAM, matches=10)
    league.play()
    Entrant.objects.update(played=2)
    took = timedelta(seconds=10 * seconds_a_move)
    Fixture.objects.exclude(ended_at=None).update(started_at=F("ended_at") - took, moves=[10, 10])

    league.advance()

    assert len(league.running()) == at_once


def test_a_person_who_has_finished_is_not_called_back_when_a_rival_goes(api, ada, bob):
    league = League(ada, ada, bob, joining={"check_in": True}, matches=1)
    for person in (ada, bob):
        ok(person.post(f"{league.path}/ready"))
    league.advance()
    ok(bob.post(f"/matches/{league.running()[0]}/resign"))
    league.play()
    ok(bob.post(f"{league.path}/leave"))

    league.advance()

    assert (league.read()["status"], league.lines()["Ada"]["state"]) == ("finished", "in")


def test_after_a_stop_nobody_is_asked_to_check_in(api, ada, bob):
    cy = api.guest("Cy")
    league = League(ada, ada, bob, cy, joining={"check_in": True}, matches=2)
    for person in (ada, bob):
        ok(person.post(f"{league.path}/ready"))
    league.advance()

    ok(ada.post(f"{league.path}/stop"))
    league.advance()

    assert (league.read()["status"], league.lines()["Cy"]["state"]) == ("running", "in")


def test_a_ban_leaves_a_finished_tournament_as_it_was(ada, bob):
    league = League(ada, ada, bob, matches=1)
    league.play_out()
    before = league.read()

    ban(bob)

    assert league.read() == before


def test_a_ban_before_the_start_gives_up_the_place(ada, bob):
    league = League(ada, ada, bob, start=False)
    ban(bob)

    problem(ada.post(f"{league.path}/start"), 409, "too_few_entrants")
    running.tidy()
    assert list(league.lines()) == ["Ada"]


def test_a_void_is_no_forfeit_for_an_entrant_who_is_out(ada, bob):
    league = League(ada, ada, bob, matches=3)
    [match] = league.running()
    league.play()
    ok(bob.post(f"{league.path}/leave"))

    playing.void(match)
    work(match)

    assert figures(league.lines()["Bob"]) == (2, 0, 2)


def test_whoever_is_out_cannot_keep_a_table_of_bots_waiting(ada, bob):
    league = League(ada, bob, bots=["casual"], matches=1)
    [match] = league.running()
    ok(ada.delete(f"{league.path}/entrants/{league.lines()['Bob']['entrant']}"))
    league.advance()

    assert snapshots.load(match).has_ended


def test_a_match_that_is_settled_while_dealing_still_waits_for_the_check_in(ada, monkeypatch):
    league = League(ada, ada, bots=["casual"], joining={"check_in": True}, matches=2)
    ok(ada.post(f"{league.path}/ready"))
    league.advance()
    [match] = league.running()
    ok(ada.post(f"/matches/{match}/resign"))
    pace = running.Pace
    monkeypatch.setattr(running, "Pace", lambda *given: settling.settle(match) or pace(*given))

    league.advance()

    assert (league.running(), league.read()["me"]["state"]) == ([], "awaited")


@pytest.mark.parametrize("erased", [False, True])
def test_tables_with_bots_wait_for_the_storage_budget(ada, monkeypatch, settings, erased):
    league = League(ada, bots=["casual", "casual"], matches=9, start=False)
    ok(ada.post(f"{league.path}/start"))
    if erased:
        erasure.erase(id_of(ada))
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "ADDRESS_STORED", limits.Rate(str(league.id), 1, 86_400))
    league.advance()
    assert league.running()
    league.play()

    assert (league.advance(), league.running()) == (None, [])
    settings.THROTTLE = False
    league.advance()
    assert league.running()


@pytest.mark.parametrize("way", ["left", "removed", "banned", "erased"])
def test_going_forfeits_the_rest_whatever_the_average_was(api, ada, bob, way):
    league = League(ada, ada, bob, matches=3)
    ok(ada.post(f"/matches/{league.running()[0]}/resign"))
    league.play()
    league.advance()
    line = league.lines()["Bob"]
    assert (line["score"], line["rank"]) == (1, 1)

    {
        "left": lambda: ok(bob.post(f"{league.path}/leave")),
        "removed": lambda: ok(ada.delete(f"{league.path}/entrants/{line['entrant']}")),
        "banned": lambda: ban(bob),
        "erased": lambda: bob.delete("/me").raise_for_status(),
    }[way]()
    league.advance()
    took = league.play_out(dead=[bob])

    stayed, went = league.read()["standings"]
    assert took < timedelta(seconds=1)
    assert (stayed["name"], stayed["played"], figures(went)) == ("Ada", 3, (3, 1, 2))
    assert went["state"] == way.replace("banned", "removed")
    assert ("Bob" in api.get(league.path).text + str(league.matches())) == (way != "erased")


def test_a_person_is_dealt_nothing_until_they_check_in_and_has_time_to(ada, bob):
    league = League(ada, ada, bob, joining={"check_in": True}, matches=2)
    ok(ada.post(f"{league.path}/ready"))
    with later(minutes=14):
        assert league.advance() <= timedelta(minutes=1)
        assert league.running() == []
        ok(bob.post(f"{league.path}/ready"))
        league.advance()
        assert bob.read(league.path)["my_matches"] == [str(*league.running())]
        league.play()
        assert bob.read(league.path)["me"]["state"] == "awaited"
        ok(ada.post(f"{league.path}/ready"))

    with later(minutes=30):
        league.advance()
    assert [line["state"] for line in league.lines().values()] == ["in", "absent"]


def test_an_outage_drops_nobody(ada, bob):
    league = League(ada, ada, bob, joining={"check_in": True})

    with later(hours=1):
        Uptime.objects.create(since=clock.now(), beat_at=clock.now())
        league.advance()

    assert {line["state"] for line in league.lines().values()} == {"awaited"}


def test_the_standings_follow_a_void_a_reinstatement_and_a_rebuild(ada, bob):
    league = League(ada, ada, bob, matches=2)
    league.play_out()
    before, match = league.lines(), Fixture.objects.first().match_id

    playing.void(match)
    work(match)
    assert [line["played"] for line in league.lines().values()] == [1, 1]
    settling.reinstate(match)
    assert league.lines() == before
    Entrant.objects.update(wins=7)
    Fixture.objects.update(results=["win", "win"])
    call_command("rebuild", jobs=1, stdout=StringIO(), stderr=StringIO())
    assert league.lines() == before


@pytest.mark.parametrize("way", ["banned", "erased"])
def test_without_its_organiser_one_that_has_started_goes_on(api, ada, bob, way):
    named = {"name": "Ada's cup", "listed": True, "matches": 1, "bots": ["smart"]}
    started, waiting = League(ada, bob, **named), League(ada, bob, **named, start=False)
    started.organiser = waiting.organiser = api

    ban(ada) if way == "banned" else ada.delete("/me").raise_for_status()
    running.tidy()
    started.play_out()

    assert waiting.read()["verdict"] == "It was called off."
    assert started.lines()["Bob"]["played"] == 1
    assert "Ada" not in api.get("/tournaments").text


def test_staff_hide_a_name_by_resetting_its_organisers_and_can_undo_that(api, ada):
    league = League(ada, name="Rude", listed=True, start=False)

    names.reset(Player.objects.get(id=id_of(ada)), hide_username=False)
    assert (api.read("/tournaments")["results"], league.read()["name"]) == ([], "Tournament")
    names.restore(Player.objects.get(id=id_of(ada)))
    assert api.read("/tournaments")["results"][0]["name"] == "Rude"


@pytest.mark.parametrize(("wins", "leaders"), [((60, 50, 30), 2), ((70, 45, 35), 1)])
def test_the_leaders_are_those_whose_intervals_overlap_the_firsts(wins, leaders):
    entrants = [Entrant(id=n, played=100, wins=won) for n, won in enumerate(wins)]

    assert len(standings.leaders(standings.ranked(entrants, 100))) == leaders
