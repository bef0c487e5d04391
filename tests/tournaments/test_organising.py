"""Making a tournament, entering it, and playing one in which nothing goes wrong."""

import hashlib
import hmac
from datetime import timedelta

import pytest

from api.alerts.feeds import AlertFeed
from finalcard.common import clock, limits
from finalcard.matches import commitments, snapshots
from finalcard.matches.models import Commitment, Match
from finalcard.tournaments import formats, pace, running
from finalcard.tournaments.models import Entrant
from tests.records.tables import id_of
from tests.support.client import ok, problem
from tests.tournaments.leagues import League, play

PROGRAM = {"program": True}


@pytest.fixture
def bob(api):
    return api.guest("Bob")


def test_a_league_is_played_from_its_link_to_its_exports(api, ada, bob):
    teacher = api.guest("Teacher")
    league = League(teacher, bots=["casual"], matches=3, name="<b>Class</b>", start=False)
    ok(ada.post(f"{league.path}/join", json={"entropy": "ab" * 32}))
    ok(bob.post(f"{league.path}/join"))
    assert league.made["url"].endswith(f"/#/tournament/{league.id}")
    assert (league.made["status"], league.made["matches_needed"]) == ("open", 390)
    assert "about 390 matches each" in league.made["advice"]
    problem(ada.post(f"{league.path}/start"), 403, "forbidden")
    assert ok(teacher.post(f"{league.path}/start"))["secret"] is None

    league.play_out()

    shown, matches = api.read(league.path), league.matches()
    assert [line["played"] for line in shown["standings"]] == [3, 3, 3]
    for line in shown["standings"]:
        own = api.read(f"{league.path}/matches", entrant=line["entrant"])["results"]
        winner = {"entrant": line["entrant"], "name": line["name"], "result": "win"}
        won = [match for match in own if winner in match["seats"]]
        assert (len(own), len(won), line["score"]) == (3, line["wins"], line["wins"] / 3)
        assert line["interval"][0] <= line["score"] <= line["interval"][1]
    assert shown["verdict"].startswith("The leaders cannot be told apart: any of")
    assert sum(seat["entrant"] is None for match in matches for seat in match["seats"]) == 1
    exported = api.get(f"{league.path}/exports").text.splitlines()
    assert len(exported) == len(matches) == 5
    assert ok(api.post("/verify", content=exported[0]))["valid"]
    # Every deal follows from what was committed to and from Ada's entropy, and no two are the same.
    secret = bytes.fromhex(shown["secret"])
    assert hashlib.sha256(secret).hexdigest() == league.made["commitment"]
    key = hmac.digest(secret, bytes.fromhex("ab" * 32), "sha256")
    for match in matches:
        seed = hmac.digest(key, b"match:%d" % match["number"], "sha256").hex()
        assert api.view(match)["seed"] == seed
    problem(teacher.post(f"{league.path}/join"), 409, "tournament_finished")


def test_it_adds_nothing_to_a_record(ada, bob):
    League(ada, ada, bob, matches=1).play_out()

    for player in (ada, bob):
        [entry] = player.read("/me/matches")["results"]
        assert (entry["ranked"], entry["unranked"]["code"]) == (False, "tournament")
        assert player.read("/me/data")["results"] == []


def test_only_a_listed_one_is_public(api, ada, bob):
    listed, hidden = (League(ada, ada, bots=["smart"], listed=it) for it in (True, False))
    ok(ada.post(f"{listed.path}/leave"))

    assert [each["id"] for each in api.read("/tournaments")["results"]] == [str(listed.id)]
    assert len(ada.read("/me/tournaments")["results"]) == 2
    assert bob.read("/me/tournaments")["results"] == []
    assert list(Match.objects.filter(public=True).values_list("id", flat=True)) == listed.running()
    [found] = ada.read("/me/tournaments", match=listed.running()[0])["results"]
    assert found["id"] == str(listed.id)
    assert [t["id"] for t in ada.read("/me/tournaments", active=True)["results"]] == [
        str(hidden.id)
    ]


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"options": {"turn_seconds": 0}}, "options.turn_seconds"),
        ({"options": {"forfeit_after": 0}}, "options.forfeit_after"),
        ({"seats": 5}, "seats"),
        ({"matches": 0}, "matches"),
        ({"matches": 2000, "options": {"target_score": 5000}}, "matches"),
        ({"name": "a\u202eb"}, "name"),
    ],
)
def test_one_that_could_not_end_or_be_played_is_refused(ada, asked, field):
    assert problem(ada.post("/tournaments", json=asked), 400, "invalid")["errors"].keys() == {field}


def test_entries_close_when_it_is_full_or_has_started(api, ada, bob, monkeypatch):
    monkeypatch.setattr(formats, "MOST_ENTRANTS", 2)
    league, twin = League(ada, ada, ada, start=False), api.guest("Ada")
    problem(ada.post(f"{league.path}/start"), 409, "too_few_entrants")
    entry = ok(bob.post(f"{league.path}/join"))["me"]["entrant"]
    problem(twin.post(f"{league.path}/join"), 409, "tournament_full")
    problem(bob.delete(f"{league.path}/entrants/{entry}"), 403, "forbidden")
    ok(ada.delete(f"{league.path}/entrants/{entry}"))
    ok(twin.post(f"{league.path}/join"))
    ok(ada.post(f"{league.path}/start"))

    problem(bob.post(f"{league.path}/join"), 409, "tournament_started")
    assert list(league.lines()) == ["Ada", "Ada (2)"]


def test_a_player_may_have_only_so_many(ada, monkeypatch, settings):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "TOURNAMENTS", limits.Quota("tournaments", 1, 5))
    first = League(ada, start=False)
    problem(ada.post("/tournaments"), 429, "throttled")
    assert ok(ada.post(f"{first.path}/stop"))["verdict"] == "It was called off."
    ok(ada.post("/tournaments"), 201)


def test_a_person_has_one_match_at_a_time_over_all_their_tournaments(ada):
    first, second = (League(ada, ada, bots=["smart"], matches=2) for _ in range(2))
    first.advance()

    assert (len(first.running()), len(second.running())) == (1, 0)
    assert second.advance() == running.SOON


def test_a_program_has_more_with_each_that_it_finishes(ada, bob, monkeypatch):
    monkeypatch.setattr(pace, "MOST_LOAD", 100)
    league = League(ada, ada, bob, joining=PROGRAM, matches=30)
    assert len(league.running()) == 1
    league.play()
    league.advance()
    assert len(league.running()) == 2
    Entrant.objects.update(played=20)
    league.advance()
    assert len(league.running()) == pace.MOST_AT_ONCE


def test_it_deals_nothing_that_could_take_a_program_past_its_rate(ada, bob, monkeypatch, settings):
    settings.THROTTLE = True
    league = League(ada, ada, bob, joining=PROGRAM, matches=30)
    monkeypatch.setattr(pace, "MOVES_FOR_A_PLAYER", formats.MOVES_A_ROUND + 1)
    league.play()

    assert (league.advance(), league.running()) == (running.SOON, [])
    with clock.stopped_at(clock.now() + timedelta(seconds=limits.REQUESTS.seconds + 1)):
        league.advance()
    assert len(league.running()) == 1


def test_tournaments_share_one_load_and_give_way_to_a_busy_service(ada, monkeypatch):
    with clock.stopped_at(clock.now()):
        first = League(ada, bots=["smart"] * 2)
        assert len(first.running()) == pace.MOST_LOAD
        assert len(League(ada, bots=["smart"] * 2).running()) == 1
        monkeypatch.setattr(pace.waking, "is_busy", lambda but_for=0: True)
        first.play()
        first.advance()
        assert len(first.running()) == 1


def test_stopping_plays_out_what_has_begun(ada, bob):
    league = League(ada, ada, bob, matches=10)
    ok(ada.post(f"{league.path}/stop"))
    league.advance()
    assert league.read()["status"] == "running"

    league.play_out()

    assert [line["played"] for line in league.lines().values()] == [1, 1]


def test_after_a_restore_no_deal_that_may_have_been_shown_comes_again(ada, bob):
    league = League(ada, ada, bob, matches=1, start=False)
    with clock.stopped_at(clock.now() + timedelta(days=2)):
        commitments.forget_old()
    key = hmac.digest(commitments.secret_of(league.made["commitment"]), b"", "sha256")
    Commitment.objects.all().delete()  # as a restore does
    ok(ada.post(f"{league.path}/start"))
    league.advance()
    [match] = league.running()
    play(match)
    league.advance()

    assert snapshots.load(match).state.seed != hmac.digest(key, b"match:1", "sha256")
    assert (league.read()["status"], league.read()["secret"]) == ("finished", None)


def test_a_stream_tells_of_an_entry_even_if_the_hint_is_lost(ada, bob):
    feed = AlertFeed(id_of(bob), is_app=False)
    league = League(ada, bob, start=False)
    told = f'event: tournament\ndata: {{"tournament":"{league.id}"}}'

    for change in (lambda: None, lambda: ok(ada.post(f"{league.path}/stop"))):
        change()
        assert AlertFeed.sweep([feed]) == [feed]
        assert feed.read().decode().strip() == told
        assert AlertFeed.sweep([feed]) == []
