"""A request may be sent any number of times under one key."""

from datetime import timedelta

import time_machine

from finalcard.common import clock
from finalcard.matches.models import Match, RefusedCommand
from finalcard.players import idempotency
from finalcard.players.models import Answer
from tests.support.client import ok, problem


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
            idempotency.forget_old_answers()
        assert Answer.objects.count() == kept
