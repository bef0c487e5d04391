"""Raising and following disputes over the API."""

import uuid

import pytest
from django.contrib.auth.models import User

from desk.forgetting import forget
from desk.models import Dispute, Ruling
from finalcard.common import limits
from tests.support.client import ok, problem


def dispute(player, match, **body):
    sent = {"seq": 2, "reason": "I held the gold 7."} | body
    return player.post(f"/matches/{match['id']}/disputes", json=sent)


def test_a_player_raises_a_dispute_and_follows_it(api):
    ada = api.guest()
    match = ada.start()
    raised = ok(dispute(ada, match), 201)
    assert raised | {"id": None, "created_at": None} == {
        "id": None,
        "match": match["id"],
        "seq": 2,
        "seat": 0,
        "mine": True,
        "reason": "I held the gold 7.",
        "status": "open",
        "match_voided": False,
        "created_at": None,
        "rulings": [],
    }
    assert ada.read(f"/disputes/{raised['id']}") == raised
    assert ada.read(f"/matches/{match['id']}/disputes")["results"] == [raised]
    assert ada.read("/me/disputes")["results"] == [raised]


def test_disputes_are_for_the_players_of_the_match(api):
    ada, sam = api.guest(), api.guest("Sam")
    match = ada.start()
    raised = ok(dispute(ada, match), 201)
    problem(dispute(sam, match), 403, "not_your_seat")
    problem(dispute(ada, match, seat=1), 403, "not_your_seat")
    for path in (f"/disputes/{raised['id']}", f"/matches/{match['id']}/disputes"):
        problem(sam.get(path), 403, "not_your_seat")
        problem(api.get(path), 401, "unauthenticated")
    assert sam.read("/me/disputes")["results"] == []
    problem(ada.get(f"/disputes/{uuid.uuid4()}"), 404, "not_found")
    problem(dispute(ada, {"id": uuid.uuid4()}), 404, "not_found")


def test_a_bad_dispute_names_its_field(api):
    ada = api.guest()
    match = ada.start()
    bad = {"seq": [0, match["version"] + 1, "2"], "reason": [" ", "x" * 2001, "a\0b", 7]}
    for field, values in bad.items():
        for value in values:
            refusal = problem(dispute(ada, match, **{field: value}), 400, "invalid")
            assert list(refusal["errors"]) == [field]
    assert not Dispute.objects.exists()


def test_disputes_are_rate_limited_and_paged(api, settings):
    ada = api.guest()
    match = ada.start()
    settings.THROTTLE = True
    raised = {ok(dispute(ada, match), 201)["id"] for _ in range(limits.DISPUTES.most)}
    problem(dispute(ada, match), 429, "throttled")
    first = ada.read("/me/disputes", limit=15)
    second = ok(ada.get(first["next"]))
    assert {row["id"] for row in first["results"] + second["results"]} == raised


@pytest.mark.parametrize("deleted", [False, True])
def test_forgetting_erases_the_words_and_keeps_the_ruling(api, deleted):
    ada = api.guest()
    kept = Dispute.objects.get(id=ok(dispute(ada, ada.start()), 201)["id"])
    staff = User.objects.create_user("judge")
    Ruling.objects.create(case=kept.case, outcome="upheld", reason="So.", staff=staff)
    player = kept.player
    forget(player.id)
    if deleted:
        player.delete()
    kept.refresh_from_db()
    assert (kept.player, kept.reason, kept.case.rulings.get().reason) == (None, "", "So.")
