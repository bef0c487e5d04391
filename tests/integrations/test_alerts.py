"""One stream for all of a player's matches, or an app's."""

import json
from uuid import UUID

import pytest

from api.alerts.feeds import AlertFeed
from finalcard.matches import playing
from tests.desk import cases
from tests.desk.conftest import Desk
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, ok
from tests.support.matches import QUICK_DECK, QUICK_HAND, seat_together
from tests.support.rooms import open_room


def parsed(text):
    pairs = (message.split("\n") for message in text.split("\n\n") if message)
    return [(name.removeprefix("event: "), json.loads(data[6:])) for name, data in pairs]


def listening(listener, is_app=False):
    """Gives what is new at each call. No hint reaches it, so the sweep must find everything."""
    feed = AlertFeed(UUID(str(listener)), is_app=is_app)
    return lambda: parsed(feed.read().decode()) if AlertFeed.sweep([feed]) else []


def turn_in(view):
    told = {name: view[name] for name in ("version", "turn_id", "deadline")}
    return "turn", {"match": view["id"], "seat": view["turn"], **told}


@pytest.fixture
def bob(api):
    return api.guest("Bob")


def test_connecting_tells_of_each_match_that_is_waiting(api, ada, bob, duel):
    timed = ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"turn_seconds": 15})
    seat_together(bob, ada, deck=QUICK_DECK)
    left, voided = (ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK) for _ in range(2))
    ok(ada.post(f"/matches/{left['id']}/leave"))
    playing.void(UUID(voided["id"]))

    told = parsed(api.get(ok(ada.post("/me/tickets"), 201)["url"]).text)

    assert sorted(told, key=str) == sorted(map(turn_in, (duel, timed)), key=str)


def test_each_change_is_told_once(ada, bob):
    to_ada, to_bob = listening(ada.player["id"]), listening(bob.player["id"])

    match = seat_together(ada, bob, deck=QUICK_DECK, target_score=0)
    started = {"match": match["id"], "room": None}
    assert to_ada() == [("match_started", started | {"seats": [0]}), turn_in(ada.view(match))]
    assert to_bob() == [("match_started", started | {"seats": [1]})]

    ok(bob.post(f"/matches/{match['id']}/leave"))
    assert to_ada() == []
    for card in QUICK_HAND[:-1]:
        view = ok(ada.command(match, "play", card=card, call=True))["view"]
        assert (to_ada(), to_bob()) == ([turn_in(view)], [])

    ok(ada.command(match, "play", card=QUICK_HAND[-1]))
    won = {"status": "finished", "winners": [0], "ending": "won", "outcomes": ["win", "loss"]}
    ended = ("match_ended", {"match": match["id"]} | won)
    assert [to_ada(), to_bob(), to_ada(), to_bob()] == [[ended], [ended], [], []]


def test_a_match_that_begins_and_ends_between_two_reads_is_not_missed(ada):
    news = listening(ada.player["id"])

    playing.void(UUID(ada.start()["id"]))

    assert [name for name, _data in news()] == ["match_started", "match_ended"]


def test_a_rooms_match_names_its_room(ada, bob):
    room, news = open_room(ada, bob), listening(bob.player["id"])

    ada.post(f"{room}/start").raise_for_status()

    assert news()[0][1]["room"] == room.rsplit("/", 1)[1]


def test_an_app_hears_of_its_own_players_and_its_own_metadata_alone(api, ada):
    host, rival = AppApi.create(), AppApi.create("Rival")
    cy, dee = host.acting_for("cy"), rival.acting_for("dee")
    host.acting_for("eve")
    news = listening(host.app.pk, is_app=True)

    host.seat("cy", "eve", metadata={"round": 1})
    told = [(name, data["player"], data["metadata"]) for name, data in news()]
    assert told == [
        ("match_started", "cy", {"round": 1}),
        ("match_started", "eve", {"round": 1}),
        ("turn", "cy", {"round": 1}),
    ]

    seat_together(dee, ada, cy, deck=QUICK_DECK)
    assert [(data["player"], data["metadata"]) for _name, data in news()] == [("cy", None)]
    assert "metadata" not in cy.get("/me/stream").text


def test_a_ruling_is_told_to_the_matchs_players_and_their_app(api, ada, bob):
    host = AppApi.create(webhook="http://127.0.0.1:9/never-sent")
    match = seat_together(ada, host.acting_for("cy"), deck=QUICK_DECK)
    dispute = cases.raise_dispute(ada, match, 2)
    streams = [listening(who.player["id"]) for who in (ada, bob)] + [listening(host.app.pk, True)]
    for news in streams:
        news()

    Desk(cases.staff_member()).rule(cases.dispute_page(dispute), "dismissed")

    told = {"dispute": dispute["id"], "match": match["id"]}
    to_app = told | {"player": "cy", "metadata": None}
    assert [news() for news in streams] == [[("ruling", told)], [], [("ruling", to_app)]]
    assert [news() for news in streams] == [[], [], []]
    assert host.read("/app/deliveries")["results"][0]["data"] == to_app
