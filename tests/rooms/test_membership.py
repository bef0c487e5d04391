"""Finding a room, joining it, leaving it and being removed."""

import pytest

from finalcard.common import limits
from finalcard.players.models import Player
from tests.support.client import ok, problem
from tests.support.rooms import names, open_room, remove


def test_a_code_is_read_in_any_case_and_shows_the_room_before_joining(ada, bo):
    room = open_room(ada)
    typed = f"/rooms/%20{room[-5:].lower()}%20"

    assert bo.read(f"{typed}/") == ada.read(room) | {"present": None}
    assert names(ok(bo.post(f"{typed}/join"))) == ["Ada", "Bo"]


@pytest.mark.parametrize("code", ["ZZZZZ", "ZZZZ", "ZZ%00ZZ", "ZZ0ZZ", "Z" * 500])
def test_a_wrong_code_is_not_found(ada, code):
    problem(ada.post(f"/rooms/{code}/join"), 404, "not_found")


def test_rooms_need_a_token(api, ada):
    for response in (api.post("/rooms"), api.get("/rooms"), api.get(open_room(ada))):
        problem(response, 401, "unauthenticated")


def test_a_full_room_refuses_a_newcomer_but_not_a_second_join(ada, bo, cy):
    room = open_room(ada, bo, size=2)
    before = ada.read(room)

    problem(cy.post(f"{room}/join"), 409, "room_full")
    assert ok(bo.post(f"{room}/join")) == before


@pytest.mark.parametrize("name", ["Ada", "ada", "Аdа", "A d a", "Nova", "N0VA", "lvy"])
def test_a_look_alike_of_a_member_or_a_bot_is_told_apart(api, ada, name):
    twin = api.guest(name)
    room = open_room(ada, twin)

    assert names(ok(twin.post(f"{room}/join"))) == ["Ada", f"{name} (2)"]
    assert ada.read(room)["version"] == 2


def test_joining_again_shows_a_new_name_told_apart_like_any_other(ada, bo):
    room = open_room(ada, bo)
    Player.objects.filter(id=ada.player["id"]).update(name="bo")

    assert names(ok(ada.post(f"{room}/join"))) == names(bo.read(room)) == ["bo (2)", "Bo"]


def test_the_host_role_passes_to_whoever_joined_first_and_does_not_come_back(ada, bo, cy):
    room = open_room(ada, bo, cy)

    left = ok(ada.post(f"{room}/leave"))

    assert left["host"] == bo.player["id"]
    assert ok(ada.post(f"{room}/leave")) == left
    assert ok(ada.post(f"{room}/join"))["host"] == bo.player["id"]
    problem(ada.post(f"{room}/start"), 403, "forbidden")
    ok(bo.post(f"{room}/start"), 201)


def test_the_last_to_leave_closes_the_room(ada):
    room, key = open_room(ada), {"Idempotency-Key": "bye"}

    closed = ok(ada.post(f"{room}/leave", headers=key))

    assert (closed["status"], closed["host"], closed["members"]) == ("closed", None, [])
    assert ok(ada.post(f"{room}/leave", headers=key)) == closed
    problem(ada.get(room), 404, "not_found")


def test_someone_removed_frees_their_place_and_cannot_come_back(ada, bo, cy):
    room = open_room(ada, bo, size=2)

    after = ok(remove(ada, room, bo))

    assert names(after) == ["Ada"]
    assert ok(remove(ada, room, bo)) == after
    for action in ("leave", "join", "tickets"):
        assert "removed" in problem(bo.post(f"{room}/{action}"), 403, "forbidden")["detail"]
    for part in ("", "/chat", "/stream"):
        problem(bo.get(room + part), 403, "forbidden")
    assert bo.read("/rooms")["results"] == []
    assert names(ok(cy.post(f"{room}/join"))) == ["Ada", "Cy"]


def test_only_the_host_removes_and_only_another_member(ada, bo, cy):
    room = open_room(ada, bo)

    problem(remove(bo, room, ada), 403, "forbidden")
    problem(remove(ada, room, ada), 400, "invalid")
    problem(remove(ada, room, cy), 404, "not_found")


def test_a_token_alone_finds_a_players_rooms_newest_first(ada, bo):
    joined, _other, own, left = (
        open_room(bo, ada),
        open_room(bo),
        open_room(ada),
        open_room(bo, ada),
    )
    ok(ada.post(f"{left}/leave"))

    first = ada.read("/rooms", limit=1)

    assert first["results"] == [ada.read(own)]
    assert ada.read(first["next"]) == {"results": [ada.read(joined)], "next": None}


def test_guessing_stops_an_address_but_not_the_members_at_it(throttled, ada, bo, cy):
    room = open_room(ada)
    for _ in range(limits.WRONG_ROOM_CODES.most):
        problem(bo.get("/rooms/ZZZZZ"), 404, "not_found")

    for guess in (cy.get("/rooms/ZZZZZ"), cy.get(room), cy.post(f"{room}/join")):
        problem(guess, 429, "throttled")
        assert int(guess.headers["Retry-After"]) > 0
    assert names(ada.read(room)) == ["Ada"]


def test_open_rooms_have_a_quota_for_each_player_and_address(throttled, monkeypatch, ada, bo, cy):
    monkeypatch.setattr(limits, "OPEN_ROOMS", limits.Quota("open rooms", 2, 3))
    first, _second = open_room(ada), open_room(ada)

    assert "One player" in problem(ada.post("/rooms"), 429, "throttled")["detail"]
    open_room(bo)
    assert "One address" in problem(cy.post("/rooms"), 429, "throttled")["detail"]
    ok(ada.post(f"{first}/leave"))
    ok(ada.post("/rooms"), 201)


def test_opening_rooms_has_a_rate(throttled, monkeypatch, ada):
    monkeypatch.setattr(limits, "NEW_ROOMS", limits.Rate("new rooms", 1, 600))
    ok(ada.post(f"{open_room(ada)}/leave"))

    problem(ada.post("/rooms"), 429, "throttled")
