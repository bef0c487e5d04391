"""Invitations, and what a block does to them."""

import json
import re
from datetime import timedelta

import pytest

from finalcard.common import clock, limits
from finalcard.invites import inviting
from finalcard.invites.models import Invite
from finalcard.players.models import BAN, MUTE, Player, Sanction
from tests.integrations.test_alerts import listening
from tests.records.tables import sign_up
from tests.support.client import ok, problem
from tests.support.rooms import open_room, remove, start


@pytest.fixture
def bob(api):
    return sign_up(api, "Bob")


def invite(sender, room, player="bob"):
    return sender.post(f"{room}/invites", json={"player": player})


def invites(player):
    return player.read("/me/invites")["results"]


def block(player, other):
    assert player.put(f"/me/blocks/{other.player['id']}").status_code == 204


def sanction(player, kind):
    Sanction.objects.create(player_id=player.player["id"], kind=kind, reason="Rude")


def test_an_account_is_invited_by_username_or_id_and_may_decline(ada, bob):
    room = open_room(ada, size=3)
    ok(invite(ada, room), 201)
    sent = ok(invite(ada, room, bob.player["id"]), 201)

    [got] = invites(bob)
    assert sent.pop("player")["username"] == "Bob"
    assert got == sent | {
        "sender": {"id": ada.player["id"], "name": "Ada", "username": None, "program": False},
        "ruleset": "final_card",
        "size": 3,
        "quiet": False,
    }
    assert ada.delete(f"/me/invites/{got['id']}").status_code == 204
    assert invites(bob) == [got]
    before = ada.read("/me/data")["invites_sent"]
    bob.delete(f"/me/invites/{got['id']}")
    assert (invites(bob), ada.read("/me/data")["invites_sent"]) == ([], before)
    assert [one["status"] for one in bob.read("/me/data")["invites_received"]] == ["declined"]


def played(ada, bob, cy, room):
    ok(ada.post(f"/matches/{start(ada, room)['id']}/resign"))


CLOSING = {
    "accepted": lambda ada, bob, cy, room: bob.post(f"{room}/join"),
    "accepted and left": lambda ada, bob, cy, room: [
        bob.post(f"{room}/{step}") for step in ("join", "leave")
    ],
    "started": lambda ada, bob, cy, room: start(ada, room),
    "played": played,
    "filled": lambda ada, bob, cy, room: cy.post(f"{room}/join"),
    "locked": lambda ada, bob, cy, room: ada.patch(room, json={"locked": True}),
    "closed": lambda ada, bob, cy, room: ada.post(f"{room}/leave"),
    "sender left": lambda ada, bob, cy, room: (cy.post(f"{room}/join"), ada.post(f"{room}/leave")),
    "sender muted": lambda ada, bob, cy, room: sanction(ada, MUTE),
    "sender banned": lambda ada, bob, cy, room: sanction(ada, BAN),
    "sender erased": lambda ada, bob, cy, room: ada.delete("/me"),
    "sender blocked": lambda ada, bob, cy, room: block(bob, ada),
    "turned off": lambda ada, bob, cy, room: bob.patch("/me", json={"accepts_invites": False}),
}


@pytest.mark.parametrize("how", CLOSING)
def test_an_invitation_is_not_open_once(api, ada, bob, how):
    ok(invite(ada, room := open_room(ada, size=2)), 201)
    assert len(invites(bob)) == 1

    CLOSING[how](ada, bob, api.guest("Cy"), room)

    assert invites(bob) == []


def test_one_sent_between_matches_is_open_for_a_day(ada, bob, time_machine):
    played(ada, bob, None, room := open_room(ada, size=2))
    ok(invite(ada, room), 201)
    inviting.forget_old()
    assert len(invites(bob)) == 1

    time_machine.move_to(clock.now() + timedelta(hours=24, seconds=1))
    assert invites(bob) == []
    inviting.forget_old()
    assert not Invite.objects.exists()


def test_each_refusal_names_its_cause(api, ada, bob):
    room, cy = open_room(ada, size=2), api.guest("Cy")
    problem(invite(cy, room), 403, "forbidden")
    for nobody in ("nobody", cy.player["id"]):
        problem(invite(ada, room, nobody), 404, "not_found")
    assert not ok(bob.patch("/me", json={"accepts_invites": False}))["accepts_invites"]
    problem(invite(ada, room), 409, "invites_off")
    bob.patch("/me", json={"accepts_invites": True})
    block(ada, bob)
    assert "blocked them" in problem(invite(ada, room), 400, "invalid")["detail"]
    ok(bob.post(f"{room}/join"))
    problem(invite(ada, room), 409, "room_full")
    ok(ada.patch(room, json={"size": 3}))
    assert "already" in problem(invite(ada, room), 400, "invalid")["detail"]
    ok(remove(ada, room, bob))
    assert "removed" in problem(invite(ada, room), 400, "invalid")["detail"]
    ok(ada.patch(room, json={"locked": True}))
    problem(invite(ada, room), 409, "room_locked")
    start(ada, room)
    problem(invite(ada, room), 409, "match_running")
    pooled = ok(cy.post("/pools/duel/join"))["code"]
    assert "pool" in problem(invite(cy, f"/rooms/{pooled}"), 403, "forbidden")["detail"]
    sanction(ada, MUTE)
    problem(invite(ada, room), 403, "muted")
    assert not Invite.objects.exists()


def test_a_blocked_sender_sees_just_what_any_other_does(api, bob, settings):
    settings.THROTTLE = True
    rude, kind = api.guest("Twin"), api.guest("Twin")
    block(bob, rude)

    def all_that_is_seen(sender):
        room = open_room(sender)
        answers = [invite(sender, room) for _ in range(limits.INVITES_TO_ONE.most + 1)]
        assert [answer.status_code for answer in answers[-2:]] == [201, 429]
        held = sender.read("/me/data")
        seen = [[answer.json() for answer in answers], held["invites_sent"], held["blocks"]]
        text = json.dumps([*seen, sender.read("/me/blocks")]).replace(room[-5:], "CODE")
        return re.sub(r"[-\da-f]{36}|[-\d]{10}T[:.\d]+Z", "", text)

    assert all_that_is_seen(rude) == all_that_is_seen(kind)
    bob.delete(f"/me/blocks/{rude.player['id']}")
    assert [one["sender"]["id"] for one in invites(bob)] == [kind.player["id"]]
    assert len(bob.read("/me/data")["invites_received"]) == 1


def test_a_flood_is_listed_quietly_and_a_sender_has_a_limit(api, ada, bob, settings, monkeypatch):
    settings.THROTTLE = True
    for name in ("LOUD_INVITES", "INVITES"):
        monkeypatch.setattr(limits, name, getattr(limits, name)._replace(most=2))
    block(bob, rude := api.guest("Rude"))
    for sender in (rude, rude, ada, ada, api.guest("Cy")):
        ok(invite(sender, open_room(sender)), 201)

    assert [one["quiet"] for one in invites(bob)] == [True, False, False]
    sign_up(api, "Dee")
    problem(invite(ada, open_room(ada), "dee"), 429, "throttled")


def test_the_stream_tells_each_open_invitation_once(api, ada, bob):
    ok(invite(ada, open_room(ada)), 201)
    block(bob, rude := api.guest("Rude"))
    read = listening(bob.player["id"])
    assert read() == [("invited", *invites(bob))]

    for sender in (rude, ada):
        ok(invite(sender, open_room(sender)), 201)

    assert read() == [("invited", invites(bob)[0])]
    assert read() == []


def test_blocks_are_listed_lifted_and_erased(api, ada, bob):
    cy = api.guest("Cy")
    for other in (ada, cy, cy):
        block(bob, other)
    problem(bob.put(f"/me/blocks/{bob.player['id']}"), 400, "invalid")
    first = bob.read("/me/blocks", limit=1)
    rest = ok(bob.get(first["next"]))
    assert [one["player"]["name"] for one in first["results"] + rest["results"]] == ["Cy", "Ada"]

    bob.delete(f"/me/blocks/{ada.player['id']}")
    ok(invite(ada, open_room(ada)), 201)
    cy.delete("/me")
    assert bob.read("/me/blocks")["results"] == []
    problem(bob.put(f"/me/blocks/{cy.player['id']}"), 404, "not_found")
    bob.delete("/me")
    assert (Invite.objects.count(), Player.objects.count()) == (0, 1)
