"""Starting a room's match, and the rematch."""

from collections import defaultdict

from finalcard.matches.models import Match
from finalcard.rooms import seating
from finalcard.rooms.models import Room
from tests.support.client import ok, problem
from tests.support.matches import play_to_the_end
from tests.support.rooms import names, open_room, remove, start


def test_members_get_a_seat_each_and_bots_fill_the_rest(ada, bo):
    room = open_room(ada, bo, ruleset="ono", size=5, bot_level="hard", options={"stacking": True})

    started = ok(ada.post(f"{room}/start"), 201)

    assert started == bo.read(room)
    assert started["status"] == "playing"
    for player in (ada, bo):
        view = player.view({"id": started["match"]})
        assert view["my_seats"] == [view["seat"]]
        assert view["seats"][view["seat"]]["name"] == player.player["name"]
    assert [seat["level"] for seat in view["seats"] if seat["kind"] == "bot"] == ["master"] * 3
    assert (view["ruleset"], view["options"]) == ("ono", started["options"])
    assert not view["practice"]


def test_only_the_host_starts(ada, bo, cy):
    room = open_room(ada, bo)

    problem(bo.post(f"{room}/start"), 403, "forbidden")
    problem(cy.post(f"{room}/start"), 403, "forbidden")
    assert not Match.objects.exists()


def test_a_rematch_waits_for_the_end_and_seats_whoever_is_there_by_then(ada, bo, cy):
    room = open_room(ada, bo, ruleset="ono", size=3)
    first = start(ada, room)
    ok(cy.post(f"{room}/join"))
    problem(ada.post(f"{room}/start"), 409, "match_running")
    problem(ada.patch(room, json={"size": 4}), 409, "match_running")
    assert cy.view(first)["my_seats"] == []

    play_to_the_end(first, ada, bo)
    assert (ada.read(room)["status"], ada.read(room)["match"]) == ("lobby", first["id"])
    second = start(ada, room)

    assert {seat["name"] for seat in cy.view(second)["seats"]} == {"Ada", "Bo", "Cy"}
    linked = Match.objects.filter(room_link__code=ada.read(room)["code"])
    assert {str(match.id) for match in linked} == {first["id"], second["id"]}


def test_a_repeated_start_gets_the_same_match(ada):
    room, key = open_room(ada), {"Idempotency-Key": "go"}

    first, again = (ok(ada.post(f"{room}/start", headers=key), 201) for _ in range(2))

    assert first == again
    assert Match.objects.count() == 1


def seats_drawn():
    room, seats = Room.objects.get(), defaultdict(set)
    for _ in range(300):  # a seat is missed once in 10^37 runs
        for seat, member in enumerate(seating.draw_seats(room)):
            seats[member and member.name].add(seat)
    return seats


def test_the_lot_gives_anyone_any_seat(ada, bo):
    open_room(ada, bo)

    assert seats_drawn() == dict.fromkeys(["Ada", "Bo", None], frozenset(range(4)))


def test_the_lot_keeps_teams_on_alternate_seats(ada, bo, cy):
    room = open_room(ada, bo, cy, ruleset="ono", size=6, options={"teams": True})
    ok(ada.patch(room, json={"teams": {ada.player["id"]: 1, cy.player["id"]: 0}}))

    even, odd = {0, 2, 4}, {1, 3, 5}
    assert seats_drawn() == {"Ada": odd, "Bo": odd, "Cy": even, None: even | odd}
    view = ada.view(start(ada, room))
    assert {"Ada", "Bo"} < {seat["name"] for seat in view["seats"] if seat["hand"]}


def test_leaving_the_room_hands_the_seat_to_a_bot_until_they_return(ada, bo):
    room = open_room(ada, bo)
    match = start(ada, room)
    seat = bo.view(match)["seat"]

    ok(bo.post(f"{room}/leave"))

    assert ada.view(match)["seats"][seat]["away"]
    assert not ok(bo.post(f"/matches/{match['id']}/return"))["view"]["seats"][seat]["away"]


def test_neither_a_removal_nor_a_latecomer_leaving_touches_the_match(ada, bo, cy):
    room = open_room(ada, bo)
    match = start(ada, room)
    before = bo.view(match)
    ok(cy.post(f"{room}/join"))

    ok(cy.post(f"{room}/leave"))
    assert names(ok(remove(ada, room, bo))) == ["Ada"]

    assert bo.view(match) == before
