"""Opening a room, and what its host may set."""

import pytest

from finalcard.rooms import codes
from tests.support.client import ok, problem
from tests.support.rooms import open_room


def teams(room):
    return [member["team"] for member in room["members"]]


def test_a_room_needs_no_settings(ada):
    room = ok(ada.post("/rooms"), 201)

    assert room == {
        "code": room["code"],
        "invite_url": f"http://localhost/#/room/{room['code']}",
        "commitment": room["commitment"],
        "version": 1,
        "status": "lobby",
        "match": None,
        "host": ada.player["id"],
        "members": [
            {
                "id": ada.player["id"],
                "name": "Ada",
                "team": None,
                "username": None,
                "program": False,
            }
        ],
        "present": [ada.player["id"]],
        "locked": False,
        **{"pool": None, "starts_at": None, "paired_from": None, "rematch": []},
        "ruleset": "final_card",
        "options": ada.read("/rulesets")["results"][0]["options"],
        "size": 4,
        "bot_level": "smart",
        "bot_delay_ms": 900,
    }


@pytest.mark.parametrize(
    ("settings", "field", "cause"),
    [
        ({"size": 5}, "size", "final_card takes 2 to 4 seats"),
        ({"ruleset": "scuffed", "size": 11}, "size", "10"),
        ({"size": "4"}, "size", "integer"),
        ({"size": 3, "options": {"teams": True}}, "options.teams", "4 or 6"),
        ({"options": {"turn_seconds": 1}}, "options.turn_seconds", "2 to 3"),
        ({"options": {"stackng": True}}, "options.stackng", "Unknown"),
        ({"ruleset": "poker"}, "ruleset", "poker"),
        ({"bot_level": "genius"}, "bot_level", "genius"),
        ({"bot_delay_ms": 5001}, "bot_delay_ms", "5000"),
        ({"seed": "ab" * 32}, "seed", "Unknown"),
    ],
)
def test_impossible_settings_name_the_cause_and_change_nothing(ada, settings, field, cause):
    room = open_room(ada)
    before = ada.read(room)

    for response in (ada.post("/rooms", json=settings), ada.patch(room, json=settings)):
        assert cause in problem(response, 400, "invalid")["errors"][field][0]
    assert ada.read("/rooms")["results"] == [before]


def test_house_rules_outlast_a_change_of_rule_set_and_other_options_follow_it(ada):
    room = open_room(ada, options={"stacking": True, "target_score": 500})
    ok(ada.patch(room, json={"options": {"turn_seconds": 20}}))

    changed = ok(ada.patch(room, json={"ruleset": " ONO ", "size": 6, "bot_level": "easy"}))

    preset = ada.read("/rulesets")["results"][1]["options"]
    assert changed["options"] == preset | {"stacking": True, "turn_seconds": 20}
    assert (changed["size"], changed["bot_level"], changed["bot_delay_ms"]) == (6, "casual", 0)
    assert changed == ada.read(room)


def test_a_house_rule_can_be_turned_off_again(ada):
    room = open_room(ada, options={"stacking": True})

    assert not ok(ada.patch(room, json={"options": {"stacking": False}}))["options"]["stacking"]
    assert not ada.read(room)["options"]["stacking"]


def test_a_change_that_changes_nothing_is_no_event(ada):
    room = open_room(ada)
    before = ada.read(room)

    assert ok(ada.patch(room, json={"size": 4, "options": before["options"]})) == before


def test_only_the_host_changes_settings(ada, bo, cy):
    room = open_room(ada, bo)

    for other in (bo, cy):
        problem(other.patch(room, json={"size": 2}), 403, "forbidden")


def test_a_room_cannot_shrink_below_its_members(ada, bo, cy):
    refused = ada.patch(open_room(ada, bo, cy), json={"size": 2})

    assert problem(refused, 400, "invalid")["errors"] == {
        "size": ["There are 3 people in the room."]
    }


def test_teams_fill_evenly_and_exist_only_with_the_option(ada, bo, cy):
    room = open_room(ada, bo)

    assert teams(ok(ada.patch(room, json={"options": {"teams": True}}))) == [0, 1]
    assert teams(ok(cy.post(f"{room}/join"))) == [0, 1, 0]
    assert teams(ok(ada.patch(room, json={"options": {"teams": False}}))) == [None] * 3


def test_moving_onto_a_full_team_sends_its_latest_member_across(ada, bo, cy):
    room = open_room(ada, bo, cy, options={"teams": True})

    assert teams(ok(ada.patch(room, json={"teams": {bo.player["id"]: 0}}))) == [0, 0, 1]
    assert teams(bo.read(room)) == [0, 0, 1]


def test_a_smaller_room_evens_out_its_teams(ada, bo, cy):
    room = open_room(ada, bo, cy, ruleset="ono", size=6, options={"teams": True})
    assert teams(ok(ada.patch(room, json={"teams": {bo.player["id"]: 0}}))) == [0, 0, 0]

    assert teams(ok(ada.patch(room, json={"size": 4}))) == [0, 0, 1]


def test_impossible_teams_are_refused(api, ada, bo, cy):
    room = open_room(ada, bo, cy, options={"teams": True})
    before, host = ada.read(room), ada.player["id"]

    for asked, cause in [
        ({"teams": {member["id"]: 1 for member in before["members"]}}, "only 2 seats"),
        ({"teams": {api.guest("Di").player["id"]: 0}}, "not in the room"),
        ({"teams": {"Ada": 0}}, "member's id"),
        ({"teams": {host: 2}}, "equal to 1"),
        ({"teams": {host: True}}, "integer"),
        ({"teams": {host: 1}, "options": {"teams": False}}, "option"),
    ]:
        assert cause in problem(ada.patch(room, json=asked), 400, "invalid")["detail"]
    assert ada.read(room) == before


def test_a_code_that_is_taken_is_drawn_again(ada, monkeypatch):
    monkeypatch.setattr(codes, "new_code", iter(["AAAAA", "AAAAA", "BBBBB"]).__next__)

    assert [open_room(ada), open_room(ada)] == ["/rooms/AAAAA", "/rooms/BBBBB"]


def test_codes_are_five_letters_with_no_look_alikes():
    drawn = [codes.new_code() for _ in range(500)]

    assert {len(code) for code in drawn} == {5}
    assert set("".join(drawn)) == set("ABCDEFGHIJKLMNOPQRSTUVWXYZ") - set("ILOV")
