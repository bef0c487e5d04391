"""An app acts for its own players, within limits of its own, and reaches nobody else's."""

import io
import json

import pytest
from django.core.management import CommandError, call_command

from finalcard.common import limits
from finalcard.integrations import registry
from finalcard.matches.models import Delivery
from finalcard.players import accounts, tokens
from finalcard.players.models import Player
from tests.support.apps import AppApi
from tests.support.client import BOT, Api, ok, problem


@pytest.fixture
def host(api):
    return AppApi.create(webhook="http://127.0.0.1:9/never-sent")


def test_the_command_prints_what_an_app_needs(api):
    call_command("create_app", "Chat", stdout=(printed := io.StringIO()))

    made = json.loads(printed.getvalue())
    assert (made.keys(), made["webhook_secret"][:6]) == ({"id", "key", "webhook_secret"}, "whsec_")
    ok(Api(token=made["key"]).put("/app/players/1"), 201)
    for wrong in (["Chat"], [" "], ["B", "--webhook=ftp://x"], ["B", "--webhook=http://a:b@c"]):
        with pytest.raises(CommandError):
            call_command("create_app", *wrong)


def test_a_player_is_made_renamed_and_erased(host):
    made = ok(host.put("/app/players/@ada:chat.example", json={"name": "Ada"}), 201)
    assert ok(host.put("/app/players/@ada:chat.example")) == made
    ada = host.acting_for("@ada:chat.example")
    assert ada.read("/me")["id"] == made["id"]
    assert ada.read("/me")["name"] == "@Ada:Chat.Example"
    host.acting_for("bob")
    host.seat("@ada:chat.example", "bob")

    assert host.delete("/app/players/@ada:chat.example").status_code == 204

    problem(ada.get("/me"), 404, "not_found")
    problem(host.delete("/app/players/@ada:chat.example"), 404, "not_found")
    assert not Delivery.objects.filter(player_id=made["id"]).exists()


@pytest.mark.parametrize("ref", ["a b", "a%09", "x" * 129, "a%00"])
def test_a_bad_ref_is_a_400(host, ref):
    assert "ref" in problem(host.put(f"/app/players/{ref}"), 400, "invalid")["errors"]


def test_it_seats_its_players_and_sits_nowhere(host):
    ada, bob = host.acting_for("ada"), host.acting_for("bob")

    match = host.seat("ada", "bob", metadata={"round": 1})

    assert (match["seat"], match["my_seats"], match["legal"]) == (None, [], [])
    assert [seat["hand"] for seat in match["seats"]] == [None, None]
    assert [seat["player"]["id"] for seat in match["seats"]] == [ada.player["id"], bob.player["id"]]
    assert "metadata" not in ada.view(match)
    problem(bob.command(match, "draw", seat=0), 403, "not_your_seat")
    problem(host.get(f"/matches/{match['id']}?seat=0"), 403, "not_your_seat")
    problem(host.command(match, "draw"), 403, "forbidden")
    ok(ada.command(match, "play", card="gold-skip"))


def test_seating_is_safe_to_repeat(host):
    host.acting_for("ada")
    sent = {"json": {"seats": [{"player": "ada"}, BOT]}, "headers": {"Idempotency-Key": "k"}}

    assert ok(host.post("/app/matches", **sent), 201) == ok(host.post("/app/matches", **sent), 201)


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({"seats": [{"player": "nobody"}, BOT]}, "seats.0.player"),
        ({"seats": [BOT, {"kind": "human"}]}, "seats.1.player"),
        ({"seats": [BOT | {"player": "ada"}, BOT]}, "seats.0.player"),
        ({"seats": [BOT, BOT], "metadata": {"a": "x" * 2000}}, "metadata"),
        ({}, "seats"),
    ],
)
def test_a_bad_seating_names_its_field(host, body, field):
    host.acting_for("ada")

    assert list(problem(host.post("/app/matches", json=body), 400, "invalid")["errors"]) == [field]


def test_it_never_reaches_anothers_players(host, ada):
    theirs, rival = host.acting_for("ada"), AppApi.create("Rival")
    host.acting_for("bob")
    host.seat("ada", "bob")
    header = {"Finalcard-Player": "ada"}

    problem(rival.get("/me", headers=header), 404, "not_found")
    problem(rival.delete("/app/players/ada"), 404, "not_found")
    problem(rival.post("/app/matches", json={"seats": [{"player": "ada"}, BOT]}), 400, "invalid")
    delivery = host.read("/app/deliveries")["results"][0]
    problem(rival.post(f"/app/deliveries/{delivery['id']}/retry"), 404, "not_found")
    assert rival.read("/app/deliveries")["results"] == []
    assert rival.acting_for("ada").player["id"] != theirs.player["id"]
    problem(ada.get("/me", headers=header), 403, "forbidden")
    problem(ada.put("/app/players/ada"), 403, "forbidden")


@pytest.mark.parametrize("path", ["/accounts", "/me/tokens", "/tokens", "/guests", "/me/password"])
def test_its_players_get_nothing_that_would_outlive_its_keys(host, path):
    problem(host.acting_for("ada").post(path), 403, "forbidden")


def test_a_key_is_rotated_and_revoked_with_all_that_it_stood_for(host):
    ada, _bob = host.acting_for("ada"), host.acting_for("bob")
    match = host.seat("ada", "bob")
    ok(ada.command(match, "play", card="gold-skip"))
    ticket = ok(ada.post("/me/tickets"), 201)["url"]
    renewed = AppApi(token=registry.issue_key(host.app))

    accounts.revoke_tokens([tokens.stored(host.token).id])

    for refused in (ada.command(match, "draw"), host.get("/app/deliveries"), Api().get(ticket)):
        problem(refused, 401, "unauthenticated")
    ok(renewed.acting_for("ada").command(match, "play", card="gold-skip"))


class TestLimits:
    @pytest.fixture(autouse=True)
    def throttled(self, settings):
        settings.THROTTLE = True

    def test_one_users_wrong_codes_lock_out_nobody_else(self, host, ada):
        nuisance, bob = host.acting_for("nuisance"), host.acting_for("bob")
        room = ok(ada.post("/rooms"), 201)["code"]

        statuses = [nuisance.post("/rooms/22222/join").status_code for _ in range(40)]

        assert statuses == [404] * 30 + [429] * 10
        ok(bob.post(f"/rooms/{room}/join"))
        ok(Api().guest().post(f"/rooms/{room}/join"))

    def test_its_own_replace_those_of_its_address(self, host, api, monkeypatch):
        monkeypatch.setattr(limits, "APP_TIMES", 3)
        monkeypatch.setattr(limits, "NEW_PLAYERS", limits.Rate("new players", 1, 600))
        monkeypatch.setattr(limits, "LIVE_MATCHES", limits.Quota("running matches", 1, 1))
        api.guest().start()

        made = [host.put(f"/app/players/{n}").status_code for n in range(4)]
        seated = [host.post("/app/matches", json={"seats": [BOT] * 2}) for _ in range(4)]

        assert made == [answer.status_code for answer in seated] == [201, 201, 201, 429]
        assert "One app may have 3" in seated[-1].text
        assert Player.objects.filter(app=host.app).count() == 3
