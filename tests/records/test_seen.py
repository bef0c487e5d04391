"""How far a player has seen their matches and their rooms' chat."""

from tests.support import rooms
from tests.support.client import HUMAN, ok, problem
from tests.support.matches import seat_together


def mark(player, match, version):
    return player.put(f"/me/matches/{match['id']}/seen", json={"version": version})


def seen_to(player, match):
    return player.read(f"/me/matches/{match['id']}")["seen_to"]


def unseen(player):
    listed = player.read("/me/matches", unseen=True, order="ended")["results"]
    return [entry["id"] for entry in listed]


def resign(player, match):
    return ok(player.post(f"/matches/{match['id']}/resign"))["view"]


def test_an_ending_is_new_to_each_player_until_they_have_seen_it(api, ada):
    bo = api.guest("Bo")
    match = seat_together(ada, bo)
    dealt = ada.view(match)["version"]
    assert seen_to(ada, match) == 0

    assert (
        mark(ada, match, dealt + 1000).status_code == 204
    )  # nobody has seen what has yet to happen
    assert mark(ada, match, 1).status_code == 204
    assert (seen_to(ada, match), seen_to(bo, match), unseen(ada)) == (dealt, 0, [])

    end = resign(bo, match)["version"]
    assert mark(bo, match, end).status_code == 204
    assert mark(bo, match, dealt).status_code == 204
    assert mark(ada, match, end - 1).status_code == 204
    assert (unseen(ada), unseen(bo), seen_to(bo, match)) == ([match["id"]], [], end)
    problem(mark(api.guest("Cy"), match, 1), 404, "not_found")
    problem(mark(ada, match, -1), 400, "invalid")


def test_clearing_endings_spares_later_ones_and_running_matches(ada):
    shared, later, running = ada.start(seats=[HUMAN, HUMAN]), ada.start(), ada.start()
    resign(ada, shared)
    until = ada.read(f"/me/matches/{shared['id']}")["ended_at"]
    resign(ada, later)
    assert unseen(ada) == [later["id"], shared["id"]]

    assert ada.post("/me/matches/seen", json={"until": until}).status_code == 204
    resign(ada, running)
    assert unseen(ada) == [running["id"], later["id"]]


def test_unread_chat_is_what_others_have_said_since_joining_or_reading(api, ada):
    bo = api.guest("Bo")
    room = rooms.open_room(ada)
    rooms.say(ada, room, "Anyone?")
    ok(bo.post(f"{room}/join"))
    first = rooms.say(ada, room, "Hello")["seq"]
    rooms.say(bo, room, "Hello")
    rooms.say(ada, room, "Ready?")

    def unread_after(seq):
        assert bo.put(f"{room}/seen", json={"seq": seq}).status_code == 204
        return bo.read("/me/places")["results"][0]["unread"]

    assert [unread_after(seq) for seq in (0, first, 0, 10**6)] == [2, 1, 1, 0]
    rooms.say(ada, room, "Go")
    assert unread_after(0) == 1
    assert api.guest("Cy").put(f"{room}/seen", json={"seq": 1}).status_code == 403
