"""Commitments, entropy and the lot for seats."""

import hashlib
import hmac
import json
from collections import Counter
from datetime import timedelta
from functools import partial

import pytest

from finalcard.common import clock
from finalcard.engine.blinding import Entrant, by_lot
from finalcard.matches import commitments
from finalcard.matches.models import Commitment, Match
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import at_once
from tests.support.rooms import open_room

ENTROPY = "5a" * 32


def committed(player):
    return ok(player.post("/commitments"), 201) | {"entropy": ENTROPY}


def ended(match, *players):
    for player in players:
        if player.view(match)["status"] == "playing":
            ok(player.post(f"/matches/{match['id']}/resign"))
    return players[0].read(f"/matches/{match['id']}/export")


def add(player, room, entropy):
    sent = {"commitment": player.read(room)["commitment"], "entropy": entropy}
    ok(player.post(f"{room}/entropy", json=sent))
    return sent | {"room": True}


def started(host, room):
    return {"id": ok(host.post(f"{room}/start"), 201)["match"]}


def assert_follows(file):
    """By the formula in the docs, with none of our code."""
    data, secret = file["events"][0]["data"], bytes.fromhex(file["secret"])
    joined = b"".join(sorted(bytes.fromhex(each) for each in data["entropy"] if each))
    assert hashlib.sha256(secret).hexdigest() == data["commitment"]
    assert hmac.digest(secret, joined, "sha256").hex() == file["seed"]


@pytest.mark.parametrize(
    ("seats", "by_seat"),
    [
        ([BOT, HUMAN, HUMAN], [None, ENTROPY, None]),
        ([BOT, BOT], [ENTROPY, None]),
    ],
)
def test_the_seed_follows_from_the_secret_and_the_entropy(api, ada, verify_file, seats, by_seat):
    sent = committed(ada)
    match = ada.start(seats=seats, **sent | {"entropy": ENTROPY.upper()})
    seen = [match, api.events(match), api.read(f"/matches/{match['id']}/timeline")]

    file = ended(match, ada)

    assert not match["practice"]
    assert seen[1][0]["data"].items() >= (sent | {"entropy": by_seat}).items()
    assert file["secret"] not in json.dumps(seen)
    assert_follows(file)
    assert ok(api.post("/verify", json=file))["blind"]
    assert "their own entropy" in verify_file(match)
    assert "Your entropy is in it" in (printed := verify_file(match, kept=sent))
    assert "service chose the seed" not in printed


def test_without_entropy_the_verdict_says_that_the_service_chose(api, ada):
    file = ended(ada.start(), ada)

    verdict = ok(api.post("/verify", json=file))

    assert "secret" not in file and "commitment" not in file["events"][0]["data"]
    assert verdict["valid"] and not verdict["blind"]
    assert "No player added entropy, so the service chose the seed." in verdict["checked"]


def test_a_branch_of_a_blind_match_verifies_and_claims_no_entropy(api, ada):
    parent = ended(ada.start(**committed(ada)), ada)
    branch = ok(ada.post(f"/matches/{parent['match']}/branches", json={"at": 1}), 201)

    verdict = ok(api.post("/verify", json=ended(branch, ada)))

    assert verdict["valid"] and not verdict["blind"]


def test_a_commitment_is_its_callers_alone_and_serves_once(api, ada):
    sent, key = committed(ada), {"Idempotency-Key": "once"}
    problem(api.guest("Bo").post("/matches", json=sent), 409, "stale_commitment")
    problem(ada.post("/matches", json=sent | {"seats": [HUMAN]}), 400, "invalid")

    first, again = (ok(ada.post("/matches", json=sent, headers=key), 201) for _ in range(2))

    assert first == again
    problem(ada.post("/matches", json=sent), 409, "stale_commitment")


@pytest.mark.django_db(transaction=True)
def test_even_in_a_race(ada):
    start = partial(ada.post, "/matches", json=committed(ada))

    assert Counter(answer.status_code for answer in at_once(*[start] * 6)) == {201: 1, 409: 5}
    assert Match.objects.count() == 1


def test_a_commitment_expires_and_goes_with_its_player(api, ada):
    sent, bo = committed(ada), api.guest("Bo")
    with clock.stopped_at(clock.now() + commitments.LASTS + timedelta(seconds=1)):
        problem(ada.post("/matches", json=sent), 409, "stale_commitment")
        commitments.forget_old()
    assert not Commitment.objects.exists()

    committed(bo)
    add(bo, open_room(ada, bo), ENTROPY)
    assert bo.delete("/me").is_success
    assert list(Commitment.objects.values_list("player_id", "entropy")) == [(None, {})]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"entropy": "5a"}, "entropy"),
        ({"entropy": 5}, "entropy"),
        ({"commitment": "z" * 64}, "commitment"),
        ({"entropy": None}, "entropy"),
        ({"commitment": None}, "commitment"),
        ({"seed": "00" * 32}, "seed"),
    ],
)
def test_bad_input_is_named(ada, change, field):
    body = {name: value for name, value in (committed(ada) | change).items() if value is not None}

    assert list(problem(ada.post("/matches", json=body), 400, "invalid")["errors"]) == [field]


@pytest.mark.parametrize("options", [{}, {"teams": True}])
def test_a_rooms_seed_and_seats_follow_from_its_members_entropy(api, ada, verify_file, options):
    bo, cy, di = (api.guest(name) for name in ("Bo", "Cy", "Di"))
    room = open_room(ada, bo, cy, di, ruleset="scuffed", size=6, options=options)
    kept = {
        who: add(who, room, digits * 32) for who, digits in ((ada, "ff"), (bo, "01"), (di, "77"))
    }
    ok(bo.post(f"{room}/leave"))
    ok(bo.post(f"{room}/join"))
    ok(di.post(f"{room}/leave"))

    match = started(ada, room)

    file = ended(match, ada, bo, cy)
    by_seat = file["events"][0]["data"]["entropy"]
    assert_follows(file)
    assert sum(map(bool, by_seat)) == 2
    for who in (ada, bo):
        assert by_seat[who.view(match)["seat"]] == kept[who]["entropy"]
        assert "The lot for seats follows from the seed." in verify_file(match, kept=kept[who])
    assert ada.read(room)["commitment"] != kept[ada]["commitment"]


def test_entropy_can_come_with_the_join_so_that_no_start_overtakes_it(api, ada):
    room, bo, late = open_room(ada), api.guest("Bo"), api.guest("Cy")
    sent = {"commitment": bo.read(f"{room}/invitation")["commitment"], "entropy": ENTROPY}
    problem(bo.post(f"{room}/join", json={"entropy": ENTROPY}), 400, "invalid")

    assert ok(bo.post(f"{room}/join", json=sent))["commitment"] == sent["commitment"]
    match = started(ada, room)
    assert ok(late.post(f"{room}/join", json=sent))["commitment"] != sent["commitment"]

    assert ada.events(match)[0]["data"]["entropy"][bo.view(match)["seat"]] == ENTROPY
    assert Commitment.objects.get().entropy == {}


def test_a_members_first_entropy_stays_and_a_spent_commitment_takes_none(api, ada):
    room = open_room(ada)
    sent = {name: value for name, value in add(ada, room, ENTROPY).items() if name != "room"}
    send = partial(ada.post, f"{room}/entropy")

    ok(send(json=sent))
    problem(send(json=sent | {"entropy": "00" * 32}), 409, "entropy_given")
    problem(api.guest("Bo").post(f"{room}/entropy", json=sent), 403, "forbidden")
    problem(ada.post("/matches", json=sent), 409, "stale_commitment")
    first = started(ada, room)
    problem(send(json=sent), 409, "stale_commitment")

    assert "secret" in ended(first, ada)
    assert "secret" not in ended(started(ada, room), ada)
    ok(ada.post(f"{room}/leave"))
    assert not Commitment.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_entropy_that_races_the_start_is_in_the_match_exactly_if_it_was_taken(api, ada):
    others = [api.guest(f"Guest {n}") for n in range(3)]
    room = open_room(ada, *others)
    for turn in range(3):
        commitment = ada.read(room)["commitment"]
        sent = [{"commitment": commitment, "entropy": f"{turn}{n}" * 32} for n in range(3)]
        sends = [
            partial(o.post, f"{room}/entropy", json=s) for o, s in zip(others, sent, strict=True)
        ]

        match, *answers = at_once(partial(started, ada, room), *sends)

        taken = {s["entropy"] for s, answer in zip(sent, answers, strict=True) if answer.is_success}
        data = ended(match, ada, *others)["events"][0]["data"]
        assert set(filter(None, data.get("entropy", ()))) == taken


def test_the_lot_is_even_and_ignores_the_order_of_joining():
    side = [(Entrant(False, f"{n:064x}"), n) for n in range(3)]

    drawn = Counter(tuple(by_lot(seed.to_bytes(32), [side])) for seed in range(3000))

    assert len(drawn) == 6 and all(420 < times < 580 for times in drawn.values())
    assert by_lot(bytes(32), [side]) == by_lot(bytes(32), [side[::-1]])
