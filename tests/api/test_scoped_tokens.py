"""Tokens for other people's clients; who sits where; and each answer's id."""

import json
import logging

import pytest

from finalcard.matches import snapshots
from finalcard.players import accounts
from tests.records.tables import sign_up
from tests.support.client import Api, ok, problem
from tests.support.matches import QUICK_DECK, seat_together


def scoped(player, scope):
    made = ok(player.post("/me/tokens", json={"name": "My bot", "scope": scope}), 201)
    return Api(token=made["token"], player=made)


def test_read_only_reads(ada, duel):
    reader = scoped(ada, "read")

    assert reader.view(duel) == duel
    ok(reader.post(f"/matches/{duel['id']}/tickets"), 201)
    ok(reader.post("/me/tickets"), 201)
    for refused in (
        reader.command(duel, "draw"),
        reader.post(f"/matches/{duel['id']}/leave"),
        reader.post("/matches"),
        reader.post("/rooms"),
        reader.post("/daily/today/matches"),
        reader.patch("/me", json={"preferences": {"mode": "solo"}}),
    ):
        assert "`read`" in problem(refused, 403, "forbidden")["detail"]
    assert ada.view(duel) == duel


def test_play_plays_and_chats(ada, duel):
    bot = scoped(ada, "play")

    ok(bot.command(duel, "draw"))
    room = ok(bot.post("/rooms"), 201)["code"]
    ok(bot.post(f"/rooms/{room}/chat", json={"text": "Hello"}), 201)


@pytest.mark.parametrize("scope", ["read", "play"])
def test_neither_touches_the_account_but_each_can_revoke_itself(ada, scope):
    other, token = scoped(ada, "play"), scoped(ada, scope)

    for refused in (
        token.post("/accounts", json={"username": "heron", "password": "seven violet herons"}),
        token.patch("/me", json={"name": "Grace"}),
        token.patch("/me", json={"program": True}),
        token.delete("/me"),
        token.post("/me/password"),
        token.post("/me/tokens", json={"name": "More", "scope": "read"}),
        token.delete("/tokens/others"),
        token.delete(f"/tokens/{other.player['id']}"),
    ):
        problem(refused, 403, "forbidden")
    assert token.delete(f"/tokens/{token.player['id']}").status_code == 204
    assert other.delete("/tokens/current").status_code == 204
    assert [(t["name"], t["scope"]) for t in ada.read("/tokens")["results"]] == [(None, None)]


def test_their_number_is_limited_and_signing_in_pushes_none_out(api, monkeypatch):
    monkeypatch.setattr(accounts, "MAX_TOKENS", 1)
    account = {"username": "heron", "password": "seven violet herons"}
    ada = Api(**ok(api.post("/accounts", json=account), 201))
    bot = scoped(ada, "play")

    problem(ada.post("/me/tokens", json={"name": "B", "scope": "read"}), 409, "too_many_tokens")
    ok(api.post("/tokens", json=account), 201)
    assert bot.read("/tokens")["results"][1]["name"] == "My bot"


def test_a_seat_tells_a_guest_from_the_account_of_that_name(api):
    account, guest = sign_up(api, "Grace"), api.guest("Grace")
    match = seat_together(guest, account, bots=1, deck=QUICK_DECK)
    view = guest.view(match)  # so that the next move is tried on what this process remembers

    assert ok(account.patch("/me", json={"program": True}))["program"]

    seats = ok(guest.move(match, view))["view"]["seats"]
    assert [seat["player"] for seat in seats] == [
        {"id": guest.player["id"], "username": None, "program": False},
        {"id": account.player["id"], "username": "Grace", "program": True},
        None,
    ]
    problem(account.patch("/me", json={"program": False}), 400, "invalid")
    assert account.start()["seats"][0]["player"] == seats[1]["player"]
    account.delete("/me").raise_for_status()
    assert api.view(match)["seats"][1]["player"] is None


def test_every_answer_has_an_id_that_its_log_lines_carry(api, ada, duel, monkeypatch):
    [handler] = [handler for handler in logging.root.handlers if handler.name == "stderr"]
    lines = []
    monkeypatch.setattr(handler, "emit", lambda record: lines.append(handler.format(record)))
    monkeypatch.setattr(snapshots, "load", lambda *_: 1 / 0)

    failed = ada.get(f"/matches/{duel['id']}", headers={"Request-Id": "mine"})
    answers = [failed, api.get("/nothing"), api.get("/rulesets"), api.get("http://localhost/")]

    assert len({answer.headers["Request-Id"] for answer in answers} - {"mine"}) == 4
    assert {json.loads(line)["request_id"] for line in lines} == {failed.headers["Request-Id"]}
