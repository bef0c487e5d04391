"""A request may be sent any number of times under one key."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
import time_machine
from django.db import connection

from finalcard.common import clock, limits
from finalcard.matches.models import Match, RefusedCommand
from finalcard.players import idempotency
from finalcard.players.models import Answer
from tests.support.client import Api, ok, problem
from tests.support.rooms import open_room


def test_a_repeat_that_would_be_legal_again_has_no_second_effect(ada, duel):
    first = ada.command(duel, "play", "k", card="gold-skip")
    again = ada.command(duel, "play", "k", card="gold-skip")

    assert ok(again) == ok(first)
    assert again.headers["Idempotent-Replayed"] == "true"
    assert ada.view(duel)["seats"][0]["cards"] == 6


def test_a_repeat_that_would_be_refused_gets_the_first_answer(ada, duel):
    first = ada.command(duel, "draw", "k", turn_id=duel["turn_id"])

    assert ok(ada.command(duel, "draw", "k", turn_id=duel["turn_id"])) == ok(first)
    assert not RefusedCommand.objects.exists()


def test_a_retry_may_be_spelled_differently(ada):
    key = {"Idempotency-Key": "k"}

    first = ada.post("/matches", content='{"ruleset":"ono","bot_delay_ms":5}', headers=key)
    again = ada.post("/matches/", content='{"bot_delay_ms": 5, "ruleset": "ono"}', headers=key)

    assert ok(again, 201) == ok(first, 201)
    assert Match.objects.count() == 1


def test_the_same_key_with_another_request_is_a_422(ada, duel):
    after = ok(ada.command(duel, "play", "k", card="gold-skip"))["view"]

    for kind in ("draw", "pass", "nonsense"):
        problem(ada.command(duel, kind, "k"), 422, "idempotency_key_reused")
    assert ada.view(duel) == after


def test_a_used_key_is_a_422_even_with_an_impossible_match(ada):
    key = {"Idempotency-Key": "k"}
    ok(ada.post("/matches", headers=key), 201)

    problem(ada.post("/matches", json={"seats": []}, headers=key), 422, "idempotency_key_reused")


@pytest.mark.parametrize(
    ("rate", "path", "body"),
    [
        ("NEW_MATCHES", "/matches", {}),
        ("NEW_MATCHES", "/daily/{yesterday}/matches", {}),
        ("NEW_ROOMS", "/rooms", {}),
        ("CHAT_MESSAGES", "{room}/chat", {"text": "Hello"}),
        ("DISPUTES", "/matches/{match}/disputes", {"seq": 1, "reason": "Why?"}),
    ],
)
def test_a_repeat_uses_up_no_rate(ada, duel, settings, monkeypatch, rate, path, body):
    yesterday = (clock.now() - timedelta(days=1)).date()
    path = path.format(room=open_room(ada), match=duel["id"], yesterday=yesterday)
    settings.THROTTLE = True
    monkeypatch.setattr(limits, rate, limits.Rate(rate, 2, 600))

    keys = ("a", "a", "a", "b", "c", "a")
    responses = [ada.post(path, json=body, headers={"Idempotency-Key": key}) for key in keys]

    assert [response.status_code for response in responses] == [201, 201, 201, 201, 429, 201]


def test_repeats_of_a_password_change_are_not_wrong_passwords(api, settings, monkeypatch):
    old, new = "seven violet herons", "eight golden herons"
    ada = Api(**ok(api.post("/accounts", json={"username": "heron", "password": old}), 201))
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "WRONG_PASSWORDS", limits.Rate("WRONG_PASSWORDS", 1, 600))
    change = {"current_password": old, "new_password": new}

    for _ in range(2):
        response = ada.post("/me/password", json=change, headers={"Idempotency-Key": "k"})
        assert response.status_code == 204

    ok(api.post("/tokens", json={"username": "heron", "password": new}), 201)


def test_concurrent_repeats_of_the_last_allowed_request_all_get_its_answer(
    transactional_db, settings, monkeypatch
):
    token = Api().guest().token
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "NEW_MATCHES", limits.Rate("NEW_MATCHES", 1, 600))

    def send(_try):
        try:
            return Api(token=token).post("/matches", headers={"Idempotency-Key": "k"})
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as threads:
        ids = {ok(response, 201)["id"] for response in threads.map(send, range(6))}

    assert ids == {str(Match.objects.get().id)}


def test_a_refusal_does_not_use_up_a_key(ada, duel):
    problem(ada.command(duel, "pass", "k"), 409, "illegal_move")

    ok(ada.command(duel, "draw", "k"))


def test_keys_belong_to_their_player(api, ada):
    key = {"Idempotency-Key": "k"}

    ours, theirs = (ok(who.post("/matches", headers=key), 201) for who in (ada, api.guest()))

    assert ours["id"] != theirs["id"]


def test_a_key_has_a_limit(ada, duel):
    assert "255" in problem(ada.command(duel, "draw", "k" * 256), 400, "invalid")["detail"]


def test_a_kept_answer_does_not_give_its_token_away(ada):
    token = ok(ada.post("/guests", headers={"Idempotency-Key": "k"}), 201)["token"]

    assert token.encode() not in bytes(Answer.objects.get().sealed_body)


def test_answers_are_kept_for_a_day_and_then_dropped(ada, duel):
    ok(ada.command(duel, "draw", "k"))

    for hours, kept in ((24, 1), (26, 0)):
        with time_machine.travel(clock.now() + timedelta(hours=hours)):
            idempotency.forget_old()
        assert Answer.objects.count() == kept
