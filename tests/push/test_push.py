"""Web Push, against a mock on loopback."""

import json
from contextlib import ExitStack
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.utils.http import urlsafe_base64_decode
from py_vapid import Vapid

from finalcard.common import clock
from finalcard.integrations import sending
from finalcard.matches.models import Delivery
from finalcard.players.models import BAN, Sanction
from finalcard.push import subscriptions
from finalcard.push.models import Subscription
from tests.integrations.receiver import receiving, send
from tests.push.browsers import Browser
from tests.records.tables import sign_up
from tests.support.client import Api, ok, problem
from tests.support.matches import seat_together
from tests.support.rooms import open_room

# Ada leads, and each of them can follow the other.
DECK = [f"gold-{number}" for number in (*range(1, 8), *range(1, 8), 8)]


@pytest.fixture
def new_browser(api, settings, monkeypatch):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    monkeypatch.setattr(sending, "LINGER_SECONDS", 0)
    monkeypatch.setattr(sending, "LOOK_EVERY", 0.005)
    with ExitStack() as services:
        yield lambda: Browser(services.enter_context(receiving()))


@pytest.fixture
def wait(time_machine):
    time_machine.move_to(clock.now())

    def then_send(seconds=3):
        time_machine.shift(timedelta(seconds=seconds))
        send()

    return then_send


@pytest.fixture
def bob(api):
    return sign_up(api, "Bob")


@pytest.fixture
def phone(new_browser, bob):
    return new_browser().subscribe(bob)


def table(ada, bob, **options):
    return seat_together(ada, bob, deck=DECK, **options or {"turn_hours": 24})


def move(player, match):
    return ok(player.move(match, player.view(match)))["view"]


def test_a_turn_is_told_once_encrypted_signed_and_with_no_card(ada, bob, new_browser, wait):
    match = table(ada, bob)
    move(ada, match), move(bob, match)  # so the process remembers him without a subscription
    assert not Delivery.objects.exists()
    phone, laptop = new_browser().subscribe(bob), new_browser().subscribe(bob)

    move(ada, match)
    wait()
    wait(3600)

    told = {
        "type": "turn",
        "title": "It is your turn",
        "body": "At the table with Ada.",
        "url": f"/#/match/{match['id']}",
        "tag": match["id"].replace("-", ""),
    }
    assert phone.messages == laptop.messages == [told]
    [(headers, _body)] = phone.service.got
    assert headers["Content-Encoding"] == "aes128gcm"
    assert 86_300 < int(headers["TTL"]) < 86_400
    token, key = headers["Authorization"].removeprefix("vapid t=").split(",k=")
    assert Vapid.verify(headers["Authorization"])
    assert bob.read("/me/push") == {"public_key": key, "subscribed": True}
    claims = json.loads(urlsafe_base64_decode(token.split(".")[1]))
    assert 0 < claims.pop("exp") - clock.now().timestamp() < 86_400
    assert claims == {"aud": phone.service.url.removesuffix("/hook"), "sub": "https://localhost"}
    assert not Delivery.objects.exists()


INSTEAD = {
    "moves": move,
    "sees it": lambda bob, match: bob.put(f"/me/matches/{match['id']}/seen", json={"version": 99}),
    "resigns": lambda bob, match: bob.post(f"/matches/{match['id']}/resign"),
    "turns it off": lambda bob, _match: bob.delete("/me/push"),
    "signs out": lambda bob, _match: bob.delete("/tokens/current"),
    "is erased": lambda bob, _match: bob.delete("/me"),
    "is banned": lambda bob, _: Sanction.objects.create(player_id=bob.player["id"], kind=BAN),
}


@pytest.mark.parametrize("what", INSTEAD)
def test_nothing_is_sent_if_first_the_person(ada, bob, phone, wait, what):
    move(ada, match := table(ada, bob))
    assert Delivery.objects.count() == 1

    INSTEAD[what](bob, match)
    wait()

    assert phone.messages == []
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("is_there", [True, False])
def test_a_quick_table_goes_by_signs_of_life(ada, bob, phone, wait, is_there):
    move(ada, match := table(ada, bob, turn_seconds=60))
    wait(12)
    assert phone.messages == []

    if is_there:
        bob.view(match)
    wait(12)

    assert len(phone.messages) == (0 if is_there else 1)
    assert not Delivery.objects.exists()


def test_ones_own_move_and_a_match_alone_are_not_told(ada, bob, phone):
    bob.start(deck=DECK)
    match = seat_together(bob, ada, deck=["gold-skip", *DECK[1:]], turn_hours=24)
    assert Delivery.objects.all().delete()[0] == 1  # the deal's

    ok(bob.command(match, "play", card="gold-skip"))

    assert bob.view(match)["legal"]
    assert not Delivery.objects.exists()


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_that_has_gone_is_dropped(ada, bob, phone, wait, status):
    phone.service.status = status
    for _ in range(2):
        move(ada, table(ada, bob))
        wait()
    move(ada, table(ada, bob))

    assert len(phone.messages) == 1
    assert not bob.read("/me/push")["subscribed"]
    assert not Delivery.objects.exists()


def test_only_the_browser_that_failed_is_tried_again(ada, bob, phone, new_browser, wait):
    laptop = new_browser().subscribe(bob)
    laptop.service.status, laptop.service.headers = 503, {"Retry-After": "60"}
    move(ada, table(ada, bob))

    tries = []
    for seconds in (3, 50, 20, *[3600] * 4):
        wait(seconds)
        tries.append(len(laptop.messages))

    assert (len(phone.messages), tries) == (1, [1, 1, 2, 3, 4, 5, 5])


def test_a_shared_browser_is_told_for_one_player_until_its_token_is_revoked(api, ada, bob, phone):
    elsewhere = Api(**ok(api.post("/tokens", json={"recovery_code": bob.recovery_code}), 201))
    phone.subscribe(ada)
    assert [one.read("/me/push")["subscribed"] for one in (ada, bob)] == [True, False]

    phone.subscribe(bob)
    assert elsewhere.delete("/me/push").status_code == 204
    assert [one["endpoint"] for one in bob.read("/me/data")["push_subscriptions"]] == [
        phone.service.url
    ]
    elsewhere.delete("/tokens/others")

    assert not Subscription.objects.exists()


def test_the_oldest_subscription_makes_way(bob, phone):
    addresses = [f"{phone.service.url}/{n}" for n in range(subscriptions.MOST_SUBSCRIPTIONS)]
    for address in addresses:
        ok(bob.post("/me/push", json=phone.subscription | {"endpoint": address}), 201)
    bob.request("DELETE", "/me/push", json={"endpoint": addresses.pop()})

    assert sorted(Subscription.objects.values_list("endpoint", flat=True)) == addresses


def test_a_bad_subscription_is_refused_by_field(bob, new_browser, settings):
    good = new_browser().subscription
    addresses = ("ftp://localhost/", "http://a:b@localhost/", "http://localhost/é", "x" * 2001)
    bad = [("endpoint", {"endpoint": address}) for address in addresses] + [
        (f"keys.{name}", {"keys": good["keys"] | {name: text}})
        for name, text in (("auth", "AAAA"), ("auth", "é"), ("p256dh", "B" + "A" * 86))
    ]
    for field, change in bad:
        refusal = problem(bob.post("/me/push", json=good | change), 400, "invalid")
        assert list(refusal["errors"]) == [field]

    settings.WEBHOOK_NETWORKS = []
    assert "public" in problem(bob.post("/me/push", json=good), 400, "invalid")["detail"]


def test_a_name_that_leads_to_a_private_address_gets_nothing(ada, bob, new_browser, settings, wait):
    phone = new_browser()
    phone.subscription["endpoint"] = phone.service.url.replace("127.0.0.1", "localhost")
    settings.WEBHOOK_NETWORKS = []
    phone.subscribe(bob)

    move(ada, table(ada, bob))
    wait()

    assert (phone.messages, Delivery.objects.get().attempts) == ([], 1)


def test_an_invitation_is_told_unless_it_is_seen_blocked_or_over(api, ada, bob, phone, wait):
    rude, gone, friend = (api.guest(name) for name in ("Rude", "Gone", "Friend"))
    bob.put(f"/me/blocks/{rude.player['id']}")
    sent = {
        one: ok(one.post(f"{open_room(one)}/invites", json={"player": "Bob"}), 201)
        for one in (ada, rude, gone, friend)
    }
    wait()
    bob.put(f"/me/invites/{sent[friend]['id']}/seen")
    gone.post(f"/rooms/{sent[gone]['room']}/leave")
    wait(10)

    assert [(one["type"], one["body"], one["url"]) for one in phone.messages] == [
        ("invited", "From a guest called Ada.", f"/#/room/{sent[ada]['room']}")
    ]
