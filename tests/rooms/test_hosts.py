"""Who is present, handing the host's role on, and taking it from a host who has gone."""

from datetime import timedelta

import pytest
import time_machine

from api.rooms.feeds import RoomFeed
from finalcard.common import clock
from finalcard.players import tokens
from finalcard.rooms.models import Room
from tests.support.client import ok, problem
from tests.support.rooms import batch, open_room, say, start


@pytest.fixture
def wait():
    with time_machine.travel(clock.now(), tick=False) as traveller:
        yield lambda seconds: traveller.shift(timedelta(seconds=seconds))


def hand(host, room, member):
    return host.post(f"{room}/host", json={"player": member.player["id"]})


def ids(*members):
    return [member.player["id"] for member in members]


def open_feed(member):
    feed = RoomFeed(Room.objects.get(), tokens.caller_with(member.token), 0, "/")
    feed.read()
    return feed


@pytest.mark.parametrize("how", ["left", "silent"])
def test_a_room_need_not_wait_for_a_match_that_nobody_is_at(ada, bo, wait, how):
    room = open_room(ada)
    first = start(ada, room)
    ok(bo.post(f"{room}/join"))
    ok(hand(ada, room, bo))
    anyway = {"json": {"even_if_deserted": True}}
    wait(61)
    ada.read(room)
    problem(bo.post(f"{room}/start", **anyway), 409, "match_running")
    assert bo.read("/me/places")["results"][0]["deserted"] is False

    if how == "left":
        ok(ada.post(f"{room}/leave"))
    else:
        wait(61)

    assert bo.read("/me/places")["results"][0]["deserted"]
    problem(bo.post(f"{room}/start"), 409, "match_running")
    assert ok(bo.post(f"{room}/start", **anyway), 201)["match"] != first["id"]
    problem(bo.post(f"{room}/start", **anyway), 409, "match_running")
    assert ok(ada.post(f"/matches/{first['id']}/return"))["view"]["status"] == "playing"


def test_nor_for_one_whose_only_person_is_erased(ada, bo):
    room = open_room(ada)
    first = start(ada, room)
    ok(bo.post(f"{room}/join"))
    ada.delete("/me")

    assert bo.view(first)["ending"] == "resigned"
    assert start(bo, room) != first


def test_silence_does_not_desert_a_slow_table(ada, bo, wait):
    room = open_room(ada, options={"turn_hours": 24})
    start(ada, room)
    ok(bo.post(f"{room}/join"))
    ok(hand(ada, room, bo))
    wait(3600)

    problem(bo.post(f"{room}/start", json={"even_if_deserted": True}), 409, "match_running")


def test_the_role_and_its_rights_go_to_the_member_named(ada, bo, cy):
    room = open_room(ada, bo, cy)

    handed = ok(hand(ada, room, cy))

    assert handed["host"] == cy.player["id"]
    assert [member["id"] for member in handed["members"]] == ids(ada, bo, cy)
    assert ok(hand(cy, room, cy)) == ok(cy.post(f"{room}/host")) == handed
    with bo.listen(f"{room}/stream?after=3") as stream:
        (event,), _shown = batch(stream)
    assert (event["type"], event["data"]) == ("host_changed", {"player": cy.player})
    problem(ada.post(f"{room}/start"), 403, "forbidden")
    ok(cy.delete(f"{room}/members/{ada.player['id']}"))
    ok(cy.post(f"{room}/start"), 201)


def test_it_stays_with_them_until_they_leave_and_then_passes_to_the_first(ada, bo, cy):
    room = open_room(ada, bo, cy)
    ok(hand(ada, room, bo))
    ok(hand(bo, room, cy))

    assert ok(ada.post(f"{room}/leave"))["host"] == cy.player["id"]
    assert ok(cy.post(f"{room}/leave"))["host"] == bo.player["id"]
    assert ok(cy.post(f"{room}/join"))["host"] == bo.player["id"]


def test_only_the_host_hands_it_on_and_only_to_a_member(ada, bo, cy):
    room = open_room(ada, bo)

    problem(hand(bo, room, bo), 403, "forbidden")
    problem(cy.post(f"{room}/host"), 403, "forbidden")
    for player in (cy.player["id"], "nope", 7, True):
        refused = problem(ada.post(f"{room}/host", json={"player": player}), 400, "invalid")
        assert list(refused["errors"]) == ["player"]


def test_a_member_takes_it_only_after_the_grace_period_and_it_never_moves_alone(wait, ada, bo, cy):
    room = open_room(ada, bo, cy)
    wait(59)
    problem(bo.post(f"{room}/host"), 409, "host_present")
    wait(2)

    assert bo.read(room)["host"] == ada.player["id"]
    assert bo.read(room)["present"] == ids(bo)
    assert ok(bo.post(f"{room}/host"))["host"] == bo.player["id"]
    for late in (cy, ada):
        problem(late.post(f"{room}/host"), 409, "host_present")


@pytest.mark.parametrize("sign", ["read", "chat", "stream", "table"])
def test_any_sign_from_the_host_keeps_the_role(wait, ada, bo, sign):
    room = open_room(ada, bo)
    match, feed = start(ada, room), open_feed(ada)
    wait(50)
    {
        "read": lambda: ada.read(room),
        "chat": lambda: say(ada, room, "Still here"),
        "stream": lambda: RoomFeed.sweep([feed]),
        "table": lambda: ada.view(match),
    }[sign]()
    wait(59)

    problem(bo.post(f"{room}/host"), 409, "host_present")
    wait(2)
    ok(bo.post(f"{room}/host"))


def test_being_dealt_in_is_no_sign_and_only_members_see_who_is_present(wait, ada, bo, cy):
    room = open_room(ada, bo)
    wait(61)
    start(ada, room)

    assert ada.read(room)["present"] == ids(ada)
    assert cy.read(room)["present"] is None


def test_a_stream_is_told_when_someone_goes_or_returns(wait, ada, bo):
    room = open_room(ada, bo)
    feed = open_feed(bo)
    assert RoomFeed.sweep([feed]) == []

    wait(61)
    assert RoomFeed.sweep([feed]) == [feed]
    assert f'"present":["{bo.player["id"]}"]'.encode() in feed.read()
    ada.read(room)
    assert RoomFeed.sweep([feed]) == [feed]
    assert f'"present":["{ada.player["id"]}",'.encode() in feed.read()


def test_asking_for_ones_places_keeps_the_seat_but_not_the_role(wait, ada, bo):
    idle, busy = open_room(ada, bo), open_room(ada, bo)
    start(ada, busy)
    wait(61)

    ada.read("/me/places")

    assert bo.read(busy)["present"] == ids(ada, bo)
    assert bo.read(idle)["present"] == ids(bo)
