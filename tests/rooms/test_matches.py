"""A room's matches, the room of a match, and the matches that wait for a player."""

from datetime import timedelta
from importlib import import_module
from uuid import UUID

import time_machine
from django.db import connection

from finalcard.common import clock
from finalcard.matches import playing
from finalcard.rooms import codes
from finalcard.rooms.models import Room
from tests.support.client import ok, problem
from tests.support.matches import play_to_the_end
from tests.support.rooms import open_room, remove, start


def voided_match(host, room):
    match = start(host, room)
    playing.void(UUID(match["id"]))
    return match


def listed(member, room):
    return [entry["id"] for entry in member.read(f"{room}/matches")["results"]]


def test_members_page_through_the_rooms_matches_newest_first(ada, bo, cy):
    room = open_room(ada, ruleset="ono", size=2)
    first = start(ada, room)
    play_to_the_end(first, ada)
    second = start(ada, room)
    ok(bo.post(f"{room}/join"))

    page = bo.read(f"{room}/matches", limit=1)
    (running,), (ended,) = page["results"], bo.read(page["next"])["results"]

    assert (running["id"], running["status"], running["ended_at"]) == (
        second["id"],
        "playing",
        None,
    )
    view = ada.view(first)
    assert (ended["id"], ended["winners"]) == (first["id"], view["winners"])
    assert ended["seats"] == [
        {name: seat[name] for name in ("name", "score", "outcome", "moves", "stand_in_moves")}
        for seat in view["seats"]
    ]
    problem(cy.get(f"{room}/matches"), 403, "forbidden")


def test_an_old_match_still_leads_a_member_to_its_room(ada, bo):
    room, _other = open_room(ada), open_room(ada)
    old = voided_match(ada, room)
    start(ada, room)

    assert ada.read("/rooms", match=old["id"])["results"] == [ada.read(room)]
    assert bo.read("/rooms", match=old["id"])["results"] == []
    problem(ada.get("/rooms?match=nope"), 400, "invalid")


def test_a_code_that_is_used_again_brings_no_matches_with_it(monkeypatch, ada, bo):
    monkeypatch.setattr(codes, "new_code", lambda: "BCDFG")
    room = open_room(ada)
    theirs = voided_match(ada, room)
    ok(ada.post(f"{room}/leave"))

    with time_machine.travel(clock.now() + timedelta(seconds=1)):
        assert open_room(bo) == room

    assert listed(bo, room) == bo.read("/rooms", match=theirs["id"])["results"] == []


def test_the_migration_gives_an_open_room_the_matches_that_it_had(ada):
    room = open_room(ada)
    played = [voided_match(ada, room)["id"] for _ in range(2)]
    Room.objects.update(opened_at=clock.now() + timedelta(seconds=1))
    assert listed(ada, room) == []

    migration = import_module("finalcard.rooms.migrations.0002_hosts_locks_and_presence")
    connection.cursor().execute(migration.OPENED)

    assert listed(ada, room) == played[::-1]


def test_places_say_which_match_waits_for_whom(ada, bo, cy):
    room = open_room(ada, bo, size=2)
    nothing = {"room": room[-5:], "removed": False, "match": None, "away": False, "on_turn": False}

    def places(player):
        return [{name: it[name] for name in nothing} for it in player.read("/me/places")["results"]]

    assert (places(bo), places(cy)) == ([nothing], [])
    match = start(ada, room)
    seated, view = nothing | {"match": match["id"]}, ada.view(match)
    begins = view["turn"] == view["seat"]
    assert places(ada) + places(bo) == [seated | {"on_turn": on} for on in (begins, not begins)]

    ok(remove(ada, room, bo))
    ok(bo.post(f"/matches/{match['id']}/leave"))
    ok(cy.post(f"{room}/join"))
    assert (places(bo), places(cy)) == ([seated | {"removed": True, "away": True}], [nothing])
    playing.void(UUID(match["id"]))
    assert (places(ada), places(bo)) == ([nothing], [])
