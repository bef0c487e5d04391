"""What a ban and a mute refuse, and that they end."""

from datetime import timedelta

import pytest

from finalcard.common import clock
from finalcard.players import tokens
from finalcard.players.models import BAN, MUTE, Player, Sanction, Token
from tests.support.client import Api, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, seat_together

ACCOUNT = {"username": "adalovelace", "password": "a long enough phrase"}


def impose(player, kind, until=None):
    return Sanction.objects.create(
        player_id=player.player["id"], kind=kind, reason="Insults.", until=until
    )


def test_a_ban_stops_a_move_on_a_remembered_token_and_lifting_it_lets_one_through(api, ada):
    match = seat_together(ada, api.guest("Bob"), deck=QUICK_DECK)
    version = ok(ada.command(match, "play", card=QUICK_HAND[0]))["view"]["version"]
    ban = impose(ada, BAN)

    for _remembered_then_not in range(2):
        refusal = problem(ada.command(match, "play", "k", card=QUICK_HAND[1]), 403, "banned")
        assert (refusal["reason"], refusal["until"]) == ("Insults.", None)
    assert api.view(match)["version"] == version

    ban.delete()
    ok(ada.command(match, "play", "k", card=QUICK_HAND[1]))


def test_a_ban_closes_every_door_until_its_time_is_up(api, ada, duel):
    ok(ada.post("/accounts", json=ACCOUNT), 201)
    ticket = ok(ada.post(f"/matches/{duel['id']}/tickets"), 201)["url"]
    held = set(Token.objects.values_list("id", flat=True))
    until = impose(ada, BAN, clock.now() + timedelta(hours=1)).until

    for answer in (
        ada.get("/me"),
        ada.get(f"/matches/{duel['id']}"),
        ada.post("/rooms"),
        api.get(ticket),
        Api(**ok(api.post("/tokens", json=ACCOUNT), 201)).get("/me"),
        ada.post("/me/recovery-code"),
    ):
        assert problem(answer, 403, "banned")["until"] == clock.stamp(until)
    problem(api.post("/tokens", json=ACCOUNT | {"password": "a guess"}), 401, "unauthenticated")
    assert tokens.still_valid(held) == set()

    with clock.stopped_at(until):
        assert tokens.still_valid(held) == held
        ok(ada.command(duel, "play", card=QUICK_HAND[0]))
        ok(api.post("/tokens", json=ACCOUNT), 201)


def test_a_banned_player_signs_in_and_takes_their_data_and_matches(api, ada, duel):
    code = ok(ada.post("/accounts", json=ACCOUNT), 201)["recovery_code"]
    ok(ada.post(f"/matches/{duel['id']}/resign"))
    impose(ada, BAN)

    for sender, way_in in ((ada, ACCOUNT), (api, {"recovery_code": code})):
        back = Api(**ok(sender.post("/tokens", json=way_in), 201))

        data = back.read("/me/data")
        assert data["sanctions"] == [{"kind": "ban", "reason": "Insults.", "until": None}]
        assert duel["id"] in back.get(data["exports"]).raise_for_status().text
        problem(back.post("/matches"), 403, "banned")


@pytest.mark.parametrize("way_out", ["/me", "/tokens/current"])
def test_a_banned_player_can_still_go(ada, duel, way_out):
    impose(ada, BAN)

    assert ada.delete(way_out).status_code == 204

    problem(ada.get("/me"), 401, "unauthenticated")
    assert Player.objects.exists() == Sanction.objects.exists() == (way_out != "/me")


def test_a_muted_player_plays_on_but_types_nothing_that_others_read(ada, duel):
    chat = f"/rooms/{ok(ada.post('/rooms'), 201)['code']}/chat"
    until = impose(ada, MUTE, clock.now() + timedelta(hours=1)).until

    problem(ada.post(chat, json={"text": "Hello"}), 403, "muted")
    problem(ada.patch("/me", json={"name": "Hello"}), 403, "muted")
    problem(ada.post("/accounts", json=ACCOUNT), 403, "muted")
    ok(ada.patch("/me", json={"name": "Ada", "preferences": {"player_count": 3}}))
    ok(ada.command(duel, "play", card=QUICK_HAND[0]))
    with clock.stopped_at(until):
        ok(ada.post(chat, json={"text": "Hello"}), 201)
