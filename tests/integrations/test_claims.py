"""An app's player becomes an account, and the app then only plays for them, until it is revoked."""

from datetime import timedelta

import pytest
from django.db import connection

from api.alerts.feeds import AlertFeed
from finalcard.accounts import claims
from finalcard.accounts.models import ClaimLink
from finalcard.common import clock
from finalcard.integrations import registry
from finalcard.matches.models import Delivery
from finalcard.players import accounts, tokens
from finalcard.players.models import BAN, Player, Sanction
from finalcard.stack import database
from tests.api.test_oauth import code_from, exchange, refused
from tests.records.tables import PASSWORD, credentials, finish, table
from tests.support.apps import AppApi
from tests.support.client import BOT, Api, ok, problem


@pytest.fixture
def host(api):
    host = AppApi.create("Chat", webhook="http://127.0.0.1:9/never-sent")
    host.ada, host.bob = host.acting_for("ada"), host.acting_for("bob")
    return host


def link(host):
    url = ok(host.post("/app/players/ada/claim"), 201)["url"]
    address, secret = url.split("#/claim/")
    assert address == "http://localhost/"
    return secret


def use(secret, client=None, username="lovelace", **more):
    return (client or Api()).post(
        "/claims", json={"secret": secret, **credentials(username), **more}
    )


def claimed(host, **more):
    return Api(**ok(use(link(host), **more), 201))


def test_the_person_keeps_their_record_and_joins_the_leaderboard(host, api):
    finish(table(host.ada, host.bob))
    before, secret = host.ada.read("/me"), link(host)
    offered = ok(api.post("/claims/lookup", json={"secret": secret}))
    somebody_else = api.guest("Grace")

    person = Api(**ok(use(secret, somebody_else), 201))

    assert (offered["app"], offered["name"], offered["record"]) == ("Chat", "Ada", before["record"])
    assert person.read("/me") == before | {"name": "lovelace", "username": "lovelace"}
    assert somebody_else.read("/me")["username"] is None
    assert [line["player"]["id"] for line in api.read("/leaderboard")["results"]] == [before["id"]]
    assert host.read("/app/players/ada")["username"] == "lovelace"
    assert len(host.read("/app/leaderboard")["results"]) == 2
    ok(api.post("/tokens", json={"recovery_code": person.recovery_code}), 201)
    problem(use(secret, username="other"), 404, "not_found")


def test_a_link_is_spent_only_by_a_sign_up_and_dies_with_age_a_new_link_or_its_key(host):
    replaced, secret = link(host), link(host)
    problem(use(replaced), 404, "not_found")
    problem(use(secret, password="short"), 400, "invalid")
    assert secret.encode() not in bytes(ClaimLink.objects.get().digest)
    with clock.stopped_at(clock.now() + claims.LINK_LASTS + timedelta(seconds=1)):
        problem(use(secret), 404, "not_found")
    ok(Api().post("/claims/lookup", json={"secret": secret}))

    accounts.revoke_tokens([tokens.stored(host.token).id])

    problem(use(secret), 404, "not_found")


def test_a_ban_suspends_a_link_and_an_erasure_ends_it(host):
    secret = link(host)
    ban = Sanction.objects.create(player_id=host.ada.player["id"], kind=BAN, reason="Spam")
    problem(use(secret), 403, "banned")
    problem(host.post("/app/players/ada/claim"), 403, "banned")
    ban.delete()
    ok(Api().post("/claims/lookup", json={"secret": secret}))

    host.delete("/app/players/ada")

    problem(use(secret), 404, "not_found")


@pytest.mark.parametrize("key", ["in use before", "made since"])
def test_the_app_goes_on_playing_and_can_do_no_more(host, key):
    match = host.seat("ada", "bob")
    ok(host.ada.command(match, "play", card="gold-skip"))
    person = claimed(host)
    app = host if key == "in use before" else AppApi(token=registry.issue_key(host.app))
    ada = Api(token=app.token)
    ada.headers["Finalcard-Player"] = "ada"

    ok(ada.command(match, "play", card="gold-skip"))

    [grant, device] = person.read("/tokens")["results"]
    assert (grant["name"], grant["scope"], grant["app"]) == ("Chat", "play", True)
    for answer in (
        app.put("/app/players/ada", json={"name": "Eve"}),
        app.delete("/app/players/ada"),
        app.post("/app/players/ada/claim"),
        ada.patch("/me", json={"name": "Eve"}),
        ada.patch("/me", json={"program": True}),
        ada.delete("/me"),
        ada.get("/me/data"),
        ada.delete("/tokens/others"),
        ada.delete(f"/tokens/{device['id']}"),
        *map(ada.post, ("/me/recovery-code", "/me/tokens", "/me/password", "/oauth/consents")),
    ):
        problem(answer, 403, "forbidden")
    assert ok(app.put("/app/players/ada"))["name"] == "lovelace"
    seats = [{"player": "ada", "name": "Eve"}, BOT]
    assert (
        ok(app.post("/app/matches", json={"seats": seats}), 201)["seats"][0]["name"] == "lovelace"
    )
    assert Delivery.objects.filter(player_id=person.player["id"], type="match_started").count() == 2


def test_a_request_that_the_claim_overtakes_is_refused_too(host, monkeypatch):
    earlier = tokens.caller_with(host.token, "ada")
    claimed(host)
    monkeypatch.setattr(tokens, "_find", lambda *_by: earlier)

    problem(host.ada.delete("/me"), 403, "forbidden")
    problem(host.ada.patch("/me", json={"name": "Eve"}), 403, "forbidden")


def revoke_it(person):
    [grant] = [token for token in person.read("/tokens")["results"] if token["app"]]
    return person.delete(f"/tokens/{grant['id']}")


NEW = {"new_password": PASSWORD.upper()}
WAYS_OUT = {
    "revoking it": revoke_it,
    "signing out elsewhere": lambda person: person.delete("/tokens/others"),
    "a new password": lambda p: p.post("/me/password", json={"current_password": PASSWORD, **NEW}),
    "recovery": lambda p: Api().post("/tokens", json={"recovery_code": p.recovery_code, **NEW}),
    "erasure": lambda person: person.delete("/me"),
}


@pytest.mark.parametrize("way", WAYS_OUT)
def test_once_it_is_revoked_the_app_has_lost_the_player(host, way):
    match = host.seat("ada", "bob")
    ticket = ok(host.ada.post("/me/tickets"), 201)["url"]
    person = claimed(host)
    ok(host.ada.command(match, "play", card="gold-skip"))

    WAYS_OUT[way](person).raise_for_status()

    problem(host.ada.command(match, "play", card="gold-skip"), 404, "not_found")
    problem(host.ada.get("/me"), 404, "not_found")
    problem(Api().get(ticket), 401, "unauthenticated")
    assert [player["ref"] for player in host.read("/app/players")["results"]] == ["bob"]
    [listed] = host.read("/app/matches")["results"]
    assert [seat["ref"] for seat in listed["seats"]] == [None, "bob"]
    host.bob.post(f"/matches/{match['id']}/resign")  # unless the erasure has ended it
    assert {each["data"]["player"] for each in host.read("/app/deliveries")["results"]} == {"bob"}
    assert ok(host.put("/app/players/ada"), 201)["id"] != person.player["id"]
    assert Player.objects.filter(user__username="lovelace").exists() == (way != "erasure")


def test_the_person_can_leave_the_app_as_they_sign_up(host):
    host.ada.read("/me")

    person = claimed(host, keep_app=False)

    problem(host.ada.get("/me"), 404, "not_found")
    assert [token["current"] for token in person.read("/tokens")["results"]] == [True]


def test_an_open_stream_of_the_apps_says_no_more_of_one_who_has_revoked_it(host):
    match, person = host.seat("ada", "bob"), claimed(host)
    feed = AlertFeed(host.app.pk, is_app=True)
    assert b'"player":"ada"' in feed.read()

    revoke_it(person)
    ok(person.command(match, "play", card="gold-skip"))
    feed.hint(match["id"])

    assert feed.read() == b""


def test_no_message_is_queued_for_the_app_from_a_match_that_was_in_memory(host):
    match, person = host.seat("ada", "bob"), claimed(host)
    ok(person.command(match, "play", card="gold-skip"))

    revoke_it(person)
    ok(person.command(match, "play", card="gold-skip"))

    assert not Delivery.objects.filter(player_id=person.player["id"])


def test_a_restore_brings_back_no_link_or_code(host, ada):
    secret, code = link(host), code_from(ada)

    connection.cursor().execute(database._DROP_UNSPENT)

    problem(use(secret), 404, "not_found")
    assert refused(exchange(code)) == "invalid_grant"
