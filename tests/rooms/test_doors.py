"""The invitation, the lock, undoing a removal, and a new name."""

from uuid import UUID

from finalcard.common import limits
from finalcard.players import profiles
from finalcard.rooms import membership
from tests.support.client import ok, problem
from tests.support.rooms import names, open_room, remove, start


def let_back(host, room, member):
    return host.delete(f"{room}/removed/{member.player['id']}")


def test_an_invitation_needs_no_token(api, ada, bo, cy):
    room = open_room(ada, bo, cy, size=3)
    ok(remove(ada, room, cy))
    match = start(ada, room)

    assert api.read(f"{room.lower()}/invitation") == {
        "code": room[-5:],
        "status": "playing",
        "match": match["id"],
        "host": "Ada",
        "names": ["Ada", "Bo"],
        "ruleset": "final_card",
        "options": ada.read(room)["options"],
        "size": 3,
        "commitment": ada.read(room)["commitment"],
        "locked": False,
        "let_back": False,
        "joined": False,
    }
    assert bo.read(f"{room}/invitation")["joined"]
    problem(cy.get(f"{room}/invitation"), 403, "forbidden")


def test_invitations_are_no_way_round_the_limit_on_wrong_codes(throttled, api, ada, bo):
    room = open_room(ada)
    for _ in range(limits.WRONG_ROOM_CODES.most):
        api.read(f"{room}/invitation")
        problem(api.get("/rooms/ZZZZZ/invitation"), 404, "not_found")

    for guess in (api.get(f"{room}/invitation"), bo.post(f"{room}/join")):
        problem(guess, 429, "throttled")
    assert ada.read(f"{room}/invitation")["joined"]


def test_a_locked_room_takes_nobody_new_until_it_is_unlocked(api, ada, bo, cy):
    room = open_room(ada, bo)
    problem(bo.patch(room, json={"locked": True}), 403, "forbidden")
    problem(ada.patch(room, json={"locked": "yes"}), 400, "invalid")

    locked = ok(ada.patch(room, json={"locked": True}))

    assert locked["locked"] and api.read(f"{room}/invitation")["locked"]
    assert ok(ada.patch(room, json={"locked": True})) == ok(bo.post(f"{room}/join")) == locked
    assert ok(ada.patch(room, json={"size": 3}))["locked"]
    problem(cy.post(f"{room}/join"), 409, "room_locked")
    assert ok(ada.patch(room, json={"locked": False}))["locked"] is False
    assert names(ok(cy.post(f"{room}/join"))) == ["Ada", "Bo", "Cy"]


def test_the_lock_alone_can_be_changed_during_a_match(ada, bo):
    room = open_room(ada)
    start(ada, room)

    for changes in ({}, {"locked": True, "size": 3}):
        problem(ada.patch(room, json=changes), 409, "match_running")
    assert ada.read(room)["locked"] is False
    ok(ada.patch(room, json={"locked": True}))
    problem(bo.post(f"{room}/join"), 409, "room_locked")


def test_the_host_can_undo_a_removal(api, ada, bo, cy):
    room = open_room(ada, bo, cy)
    ok(remove(ada, room, cy))
    assert ada.read(f"{room}/removed") == {"results": [cy.player], "next": None}
    for refused in (bo.get(f"{room}/removed"), let_back(bo, room, cy), let_back(cy, room, cy)):
        problem(refused, 403, "forbidden")

    after = ok(let_back(ada, room, cy))

    assert names(after) == ["Ada", "Bo"]
    assert ok(let_back(ada, room, cy)) == ok(let_back(ada, room, bo)) == after
    problem(let_back(ada, room, api.guest()), 404, "not_found")
    assert ada.read(f"{room}/removed")["results"] == []
    assert names(ok(cy.post(f"{room}/join"))) == ["Ada", "Bo", "Cy"]


def test_whoever_is_let_back_passes_the_lock_alone_and_once(api, ada, bo, cy):
    room = open_room(ada, bo)
    ok(remove(ada, room, bo))
    ok(ada.patch(room, json={"locked": True}))
    ok(let_back(ada, room, bo))
    ok(remove(ada, room, bo))  # the host thinks again
    problem(bo.post(f"{room}/join"), 403, "forbidden")
    ok(let_back(ada, room, bo))

    assert [who.read(f"{room}/invitation")["let_back"] for who in (bo, cy)] == [True, False]
    problem(cy.post(f"{room}/join"), 409, "room_locked")
    assert names(ok(bo.post(f"{room}/join"))) == ["Ada", "Bo"]
    ok(bo.post(f"{room}/leave"))
    problem(bo.post(f"{room}/join"), 409, "room_locked")


def test_a_match_starts_only_with_the_members_that_its_host_expects(ada, bo):
    room = open_room(ada, bo)
    seen = [member["id"] for member in ada.read(room)["members"]]
    ok(bo.post(f"{room}/leave"))

    problem(ada.post(f"{room}/start", json={"members": seen}), 409, "room_changed")
    ok(ada.post(f"{room}/start", json={"members": seen[:1]}), 201)


def test_a_new_name_reaches_every_room_and_is_told_apart_in_each(ada, bo, cy):
    with_bo, with_cy = open_room(bo, ada), open_room(cy, ada)

    profiles.change(UUID(ada.player["id"]), "Bo", {})
    membership.show_new_name(UUID(ada.player["id"]))

    assert names(bo.read(with_bo)) == ["Bo", "Bo (2)"]
    assert names(cy.read(with_cy)) == ["Cy", "Bo"]
