"""Strangers meet in pools. The worker's passes are made by hand, on a clock that the test moves."""

from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from uuid import UUID

import pytest

from api.alerts.feeds import AlertFeed
from api.rooms.feeds import RoomFeed
from finalcard.common import clock
from finalcard.jobs.kinds import SHORT
from finalcard.matches import playing
from finalcard.matches.models import Match, Seat
from finalcard.players import blocks, tokens
from finalcard.ratings import current
from finalcard.rooms import expiry, pairing, places
from finalcard.rooms.models import Member, Room
from finalcard.rooms.pools import POOLS
from finalcard_client import Client
from tests.support.apps import AppApi
from tests.support.client import Api, ok, problem
from tests.support.jobs import run_jobs
from tests.support.matches import at_once, play_to_the_end, work
from tests.support.rooms import names


@pytest.fixture
def later():
    """`later(3, ada)` lets 3 s pass, at the end of which Ada looks and the worker makes a pass."""
    with ExitStack() as stops:

        def move_on(seconds, *present):
            stops.enter_context(clock.stopped_at(clock.now() + timedelta(seconds=seconds)))
            for player in present:
                look(player)
            for pool in POOLS.values():
                pairing.tend(pool)

        stops.enter_context(clock.stopped_at(clock.now()))
        yield move_on


def join(player, pool="duel"):
    """The player keeps the first code that they were given, as the simplest client would."""
    room = ok(player.post(f"/pools/{pool}/join"))
    player.room = f"/rooms/{room['code']}"
    return room


def look(player):
    return player.read(player.room)


def id_of(player):
    return UUID(player.player["id"])


def waiting(api):
    return {pool["id"]: pool["waiting"] for pool in api.read("/pools")["results"]}


def paired(later, *players, pool="duel"):
    for player in players:
        join(player, pool)
    later(3)
    [match] = {look(player)["match"] for player in players}
    return {"id": str(UUID(match))}


def resign(player, match):
    ok(player.post(f"/matches/{match['id']}/resign"))


def rate(monkeypatch, ratings):
    by_id = {id_of(player): rating for player, rating in ratings.items()}
    monkeypatch.setattr(current, "of_players", lambda pool, players: by_id)


def feed_of(player):
    room = Room.objects.get(memberships__player=id_of(player))
    return RoomFeed(room, tokens.caller_with(player.token), 0, "/")


def test_a_full_room_starts_by_itself_as_a_public_match_of_its_pool(api, ada, bo, later):
    first = join(ada)
    assert (first["pool"], first["host"], waiting(api)) == ("duel", None, {"duel": 1, "four": 0})
    full = join(bo)
    assert (full["code"], names(full), waiting(api)["duel"]) == (first["code"], ["Ada", "Bo"], 0)
    later(2)
    assert look(ada)["match"] is None

    with clock.stopped_at(clock.parse(full["starts_at"])):
        run_jobs(SHORT)

    view = ada.view({"id": look(ada)["match"]})
    assert [seat["kind"] for seat in view["seats"]] == ["human"] * 2
    assert (view["options"]["turn_seconds"], view["options"]["forfeit_after"]) == (15, 3)
    assert Match.objects.values_list("pool", "public").get() == ("duel", True)


def test_it_starts_at_once_when_all_have_added_entropy(ada, bo, later):
    join(ada)
    commitment = join(bo)["commitment"]
    for player, entropy in ((ada, "aa" * 32), (bo, "bb" * 32)):
        later(0)
        sent = {"commitment": commitment, "entropy": entropy}
        ok(player.post(f"{player.room}/entropy", json=sent))
    later(0)

    started = ada.events({"id": look(ada)["match"]})[0]["data"]
    assert (started["commitment"], set(started["entropy"])) == (commitment, {"aa" * 32, "bb" * 32})


def test_a_start_that_a_restart_has_put_off_still_comes_unless_they_are_long_gone(api, later):
    players = [api.guest() for _ in range(4)]
    for seconds, pair in ((40, players[:2]), (600, players[2:])):
        for player in pair:
            join(player)
        later(seconds)

    assert set(Seat.objects.values_list("player", flat=True)) == set(map(id_of, players[:2]))


def test_a_player_has_one_place_and_one_match(api, ada, bo, later):
    assert join(ada, "four")["code"] == join(ada, "four")["code"]
    join(ada, "duel")
    assert waiting(api) == {"duel": 1, "four": 0}

    match = paired(later, ada, bo)

    assert join(ada)["match"] == match["id"]
    problem(ada.post("/pools/four/join"), 409, "match_running")
    resign(ada, match)
    assert (join(ada)["match"], names(look(bo))) == (None, ["Bo"])
    problem(ada.post("/pools/chess/join"), 404, "not_found")


@pytest.mark.django_db(transaction=True)
def test_those_who_join_at_the_same_instant_and_twice_are_each_seated_once(servers, later):
    players = [Api().guest() for _ in range(4)]
    at_once(*(partial(join, player) for player in players * 2))
    for _ in range(2):
        later(4, *players)

    assert sorted(Seat.objects.values_list("player", flat=True)) == sorted(map(id_of, players))
    assert all(player.view({"id": look(player)["match"]})["my_seats"] for player in players)


def test_the_nearest_rating_is_preferred(ada, bo, cy, monkeypatch):
    rate(monkeypatch, {ada: 1400, bo: 1600, cy: 1530})
    join(ada), join(bo)

    assert names(join(cy)) == ["Bo", "Cy"]


def test_distant_ratings_meet_after_a_wait_under_their_own_codes(ada, bo, later, monkeypatch):
    rate(monkeypatch, {ada: 1000, bo: 2400})
    first, second = join(ada), join(bo)
    feed = feed_of(bo)
    feed.read()
    later(10, ada, bo)
    assert names(look(bo)) == ["Bo"]

    later(5, ada, bo)
    later(3)

    assert first["code"] != second["code"]
    match = look(ada)["match"]
    assert (look(bo)["match"], look(bo)["code"]) == (match, first["code"])
    assert RoomFeed.sweep([feed]) == [feed]
    news = feed.read()
    assert match.encode() in news and b"match_started" in news and not feed.ended


def test_the_client_does_not_hold_a_match_to_the_entropy_of_a_room_that_it_was_moved_from(
    ada, bo, later, monkeypatch
):
    rate(monkeypatch, {ada: 1000, bo: 2400})
    client = Client("http://localhost", bo.token, http=bo)
    join(ada)
    bo.room = f"/rooms/{client.join_pool()['code']}"
    later(15, ada, bo), later(3)
    resign(ada, match := {"id": look(bo)["match"]})

    assert client.export(match["id"])["match"] == match["id"]


def test_two_rooms_of_three_make_a_table_of_four(api, later, monkeypatch):
    players = [api.guest() for _ in range(6)]
    rate(monkeypatch, dict(zip(players, [1000] * 3 + [2000] * 3, strict=True)))
    for player in players:
        join(player, "four")
    later(15, *players)
    later(3)

    assert [bool(look(player)["match"]) for player in players].count(True) == 4


def test_someone_who_has_gone_quiet_is_not_paired_until_they_are_back(api, ada, bo, later):
    join(ada)
    later(13)
    assert (waiting(api)["duel"], names(join(bo))) == (0, ["Bo"])

    later(1, ada)
    assert names(look(bo)) == ["Ada", "Bo"]


def test_a_stream_of_all_a_players_matches_is_a_sign_of_life(ada, bo, later):
    join(ada)
    later(13)
    AlertFeed.sweep([AlertFeed(id_of(ada), is_app=False)])

    assert names(join(bo)) == ["Ada", "Bo"]


def test_a_closed_stream_is_a_closed_page_unless_another_is_open(api, ada, bo, cy, later):
    join(ada, "four"), join(bo, "four")
    closed, other, only = feed_of(ada), feed_of(ada), feed_of(bo)
    later(2)
    closed.close(), only.close(), other.read()
    later(0)

    assert names(join(cy, "four")) == ["Ada", "Cy"]
    later(300, ada, cy)
    problem(bo.get(bo.room), 404, "not_found")


def test_people_and_programs_never_meet(api, ada, bo, cy, later):
    ok(bo.patch("/me", json={"program": True}))
    join(ada), join(bo)
    later(20, ada, bo)
    assert (waiting(api)["duel"], waiting(bo)["duel"], names(look(bo))) == (1, 1, ["Bo"])

    assert names(join(cy)) == ["Ada", "Cy"]
    ok(cy.patch("/me", json={"program": True}))
    later(3), later(0), later(3)

    assert set(Seat.objects.values_list("player", flat=True)) == {id_of(bo), id_of(cy)}


def test_a_blocked_pair_is_never_paired(ada, bo, cy, later):
    blocks.block(id_of(bo), id_of(ada))
    join(ada), join(bo)
    later(20, ada, bo)
    assert names(look(ada)) == ["Ada"]

    [rival] = [one for one in (ada, bo) if one.player["name"] in names(join(cy))]
    blocks.block(id_of(rival), id_of(cy))
    later(3)
    assert not Match.objects.exists()


def test_nobody_enters_by_the_code_or_runs_the_room_or_turns_a_rival_down(ada, bo, cy):
    join(ada)
    for path in ("", "/invitation", "/chat"):
        problem(cy.get(ada.room + path), 404, "not_found")
    for path in ("/join", "/start"):
        problem(cy.post(ada.room + path), 404, "not_found")
    join(bo)

    for refused in (
        ada.patch(ada.room, json={"size": 4}),
        ada.post(f"{ada.room}/chat", json={"text": "Hello"}),
        ada.post(f"{ada.room}/host"),
        ada.delete(f"{ada.room}/members/{id_of(bo)}"),
    ):
        assert "A pool's room has no" in problem(refused, 403, "forbidden")["detail"]
    problem(bo.post(f"{bo.room}/leave"), 409, "match_running")
    problem(bo.post("/pools/four/join"), 409, "match_running")


def test_bots_fill_the_room_as_bots_and_the_match_is_no_pools(ada, bo, cy, later):
    join(ada, "four"), join(bo, "four"), join(cy, "four")
    problem(bo.post(f"{bo.room}/start", json={"members": [bo.player["id"]]}), 409, "room_changed")
    with clock.stopped_at(clock.now() + timedelta(seconds=13)):
        look(ada)
        room = ok(bo.post(f"{bo.room}/start"), 201)

    seats = bo.view({"id": room["match"]})["seats"]
    assert sorted(seat["kind"] for seat in seats) == ["bot", "bot", "human", "human"]
    assert Match.objects.values_list("pool", "public").get() == ("", False)
    assert (names(look(cy)), look(cy)["match"]) == (["Cy"], None)


def test_a_rematch_starts_only_when_all_agree(ada, bo, later):
    match = paired(later, ada, bo)
    problem(ada.post(f"{ada.room}/start"), 409, "match_running")
    play_to_the_end(match, ada, bo)

    for _ in range(2):
        ok(ada.post(f"{ada.room}/start"), 202)
    later(5)
    assert (look(bo)["match"], look(bo)["rematch"]) == (match["id"], [ada.player["id"]])
    again = ok(bo.post(f"{bo.room}/start"), 201)

    assert (Match.objects.get(id=again["match"]).pool, again["rematch"]) == ("duel", [])
    resign(ada, {"id": again["match"]})
    ok(bo.post(f"{bo.room}/start"), 202)  # the last agreement was for one match


def test_an_agreement_lapses_with_its_page_and_ends_when_someone_leaves(ada, bo, later):
    resign(ada, paired(later, ada, bo))
    ok(ada.post(f"{ada.room}/start"), 202)
    later(13)

    assert ok(bo.post(f"{bo.room}/start"), 202)["rematch"] == [bo.player["id"]]
    ok(bo.post(f"{bo.room}/leave"))
    problem(ada.post(f"{ada.room}/start"), 409, "room_changed")
    later(31 * 60)
    expiry.expire_idle_rooms()
    assert not Room.objects.exists()


def test_a_block_stops_a_rematch_without_a_word_to_the_blocked(ada, bo, later):
    resign(ada, paired(later, ada, bo))
    ok(ada.post(f"{ada.room}/start"), 202)
    blocks.block(id_of(ada), id_of(bo))

    assert ok(bo.post(f"{bo.room}/start"), 202)["rematch"] == [bo.player["id"]]
    problem(ada.post(f"{ada.room}/start"), 403, "forbidden")


def test_someone_who_keeps_abandoning_waits_longer_and_is_told(ada, bo, later):
    def abandon():
        match = paired(later, ada, bo)
        ok(ada.post(f"/matches/{match['id']}/leave"))
        while (view := bo.view(match))["status"] == "playing":
            if view["legal"]:
                ok(bo.move(match, view))
            later(2)
            work(match)
        return match

    for _ in range(2):
        resign(ada, paired(later, ada, bo))
    abandon()
    last = abandon()

    assert join(ada)["paired_from"] == clock.stamp(clock.now() + timedelta(seconds=30))
    assert (join(bo)["paired_from"], names(look(bo))) == (None, ["Bo"])
    later(29, ada, bo)
    assert names(look(bo)) == ["Bo"]
    later(1), later(3)
    resign(bo, {"id": look(ada)["match"]})
    playing.void(UUID(last["id"]))
    assert join(ada)["paired_from"] is None


def test_an_erasure_or_a_ban_takes_the_place_away_for_good(ada, bo, cy, later):
    join(ada), join(bo)
    assert bo.delete("/me").status_code == 204
    later(3)
    assert (look(ada)["starts_at"], names(join(cy))) == (None, ["Ada", "Cy"])

    assert places.take_away(id_of(cy)) == []
    later(3)
    assert not Match.objects.exists() and Member.objects.get().player_id == id_of(ada)


def test_an_apps_player_meets_people(api, ada, later):
    theirs = AppApi.create().acting_for("di")

    assert theirs.view(paired(later, ada, theirs))["my_seats"]
