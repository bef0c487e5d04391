"""Who may see what, on every route that shows a match."""

import json

import pytest

from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, QUICK_RIVAL, play_to_the_end

ROUTES = ["", "/events", "/replay", "/stream", "/rounds"]


@pytest.mark.parametrize("route", ROUTES)
def test_a_running_match_shows_nobody_another_seat_or_every_hand(api, ada, duel, route):
    path = f"/matches/{duel['id']}{route}"

    for caller in (ada, api.guest("Eve"), api):
        problem(caller.get(path, params={"seat": 1}), 403, "not_your_seat")
        problem(caller.get(path, params={"seat": "all"}), 403, "forbidden")


def test_a_running_match_gives_no_export_ticket_or_move_for_another_seat(api, ada, duel):
    path = f"/matches/{duel['id']}"

    problem(ada.get(f"{path}/export"), 403, "forbidden")
    problem(ada.post(f"{path}/tickets", json={"seat": 1}), 403, "not_your_seat")
    problem(ada.post(f"{path}/tickets", json={"seat": "all"}), 403, "forbidden")
    problem(ada.command(duel, "draw", seat=1), 403, "not_your_seat")
    problem(api.guest("Eve").command(duel, "draw"), 403, "not_your_seat")


def test_the_history_from_its_first_event_holds_no_rival_card_pile_or_seed(ada):
    seed = "5e" * 32
    match = ada.start(seats=[HUMAN, BOT], deck=[*QUICK_DECK, "violet-9"], seed=seed)

    seen = "".join(ada.get(f"/matches/{match['id']}{route}").text for route in ROUTES)
    seen += json.dumps(ada.read(f"/matches/{match['id']}/replay", to=99))

    assert all(card in seen for card in QUICK_HAND)
    assert not [secret for secret in (*QUICK_RIVAL, "violet-9", seed) if secret in seen]


def test_a_spectator_sees_the_same_events_with_no_hands(api, ada, duel):
    view, events = api.view(duel), api.events(duel)

    assert (view["seat"], view["my_seats"], view["legal"]) == (None, [], [])
    assert [seat["hand"] for seat in view["seats"]] == [None, None]
    assert [(e["seq"], e["type"]) for e in events] == [
        (e["seq"], e["type"]) for e in ada.events(duel)
    ]
    assert events == ada.events(duel, seat="none")
    assert not [card for card in QUICK_HAND if card in json.dumps(events)]


def test_teammates_see_each_other_and_no_rival(ada):
    view = ada.start(options={"teams": True})

    assert [seat["hand"] is not None for seat in view["seats"]] == [True, False, True, False]


def test_an_open_match_shows_anyone_any_seat(api, ada, duel):
    play_to_the_end(duel, ada)

    assert api.view(duel, seat=1)["seats"][1]["hand"] == QUICK_RIVAL
    assert api.events(duel, seat="all")[1]["data"]["hands"] == [QUICK_HAND, QUICK_RIVAL]
    assert "Ada" not in json.dumps(ok(api.get(f"/matches/{duel['id']}/export")))


def test_a_ticket_reads_one_seat_of_one_stream_and_nothing_else(api, ada):
    match, other = (ada.start(seats=[HUMAN, HUMAN], deck=QUICK_DECK) for _ in range(2))
    url = ok(ada.post(f"/matches/{match['id']}/tickets", json={"seat": 0}), 201)["url"]

    shown = api.get(f"{url}&seat=1").text

    assert QUICK_HAND[0] in shown
    assert QUICK_RIVAL[0] not in shown
    assert ada.token not in url
    problem(api.get(url.replace(match["id"], other["id"])), 401, "unauthenticated")
    problem(api.post(url.replace("stream", "commands"), json={}), 401, "unauthenticated")
