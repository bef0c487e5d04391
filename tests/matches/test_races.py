"""Threads racing on real Postgres."""

from functools import partial
from uuid import UUID

import pytest

from bots_worker import turns
from finalcard.matches import log, snapshots, waking
from finalcard.matches.models import Match
from tests.support.client import BOT, HUMAN, Api, ok
from tests.support.matches import QUICK_DECK, QUICK_HAND, QUICK_RIVAL, at_once, seat_together

pytestmark = pytest.mark.django_db(transaction=True)


def stored_commands(match):
    match_id = UUID(match["id"])
    live = snapshots.load(match_id).position
    assert log.replayed(match_id, live.state.seed) == live
    return [e.data["command"] for e in log.entries(match_id)[1:] if "command" in e.data]


def codes(responses):
    return sorted(response.json().get("code", "ok") for response in responses)


def test_of_many_commands_for_one_turn_exactly_one_is_stored(ada, duel):
    send = partial(ada.command, duel, "play", card="gold-skip", turn_id=duel["turn_id"])

    assert codes(at_once(*[send] * 6)) == ["ok", *["stale_turn"] * 5]
    assert len(stored_commands(duel)) == 1


def test_concurrent_repeats_of_a_key_act_once_and_get_the_same_answer(ada, duel):
    moves = at_once(*[partial(ada.command, duel, "play", "move", card="gold-skip")] * 5)
    starts = at_once(*[partial(ada.post, "/matches", headers={"Idempotency-Key": "new"})] * 5)

    assert len({(r.status_code, r.content) for r in moves}) == 1
    assert len({(r.status_code, r.content) for r in starts}) == 1
    assert (len(stored_commands(duel)), Match.objects.count()) == (1, 2)


def test_the_second_of_two_last_cards_sent_together_is_refused(ada):
    hand = [*QUICK_HAND[:4], "violet-reverse", "violet-1", "violet-2"]
    match = ada.start(seats=[HUMAN, BOT], deck=[*hand, *QUICK_DECK[7:]])
    for card in hand[:5]:
        ok(ada.command(match, "play", card=card))

    responses = at_once(*(partial(ada.command, match, "play", card=card) for card in hand[5:]))

    assert codes(responses) == ["not_your_turn", "ok"]


def test_a_call_and_a_rivals_play_are_applied_in_some_order_and_both_answered(ada):
    bob = Api().guest("Bob")
    hand = [*QUICK_HAND[:4], "violet-reverse", "violet-1", "violet-2"]
    match = seat_together(ada, bob, deck=[*hand, *QUICK_DECK[7:]])
    for card in hand[:6]:
        ok(ada.command(match, "play", card=card))

    call, play = at_once(
        partial(ada.command, match, "call"), partial(bob.command, match, "play", card="crimson-1")
    )

    ok(play)
    assert (codes([call]), ada.view(match)["seats"][0]["cards"]) in [
        (["ok"], 1),
        (["call_too_late"], 3),
    ]


def test_racing_jump_ins_store_one_order_and_answer_every_sender(api):
    players = [api.guest(name) for name in ("Ada", "Bob", "Cy")]
    numbers = [[f"{colour}-{n}" for n in range(1, 7)] for colour in ("violet", "ocean", "crimson")]
    deck = ["gold-1", *numbers[0], "gold-2", *numbers[1], "gold-9", *numbers[2], "gold-9"]
    for _ in range(5):
        match = seat_together(*players, deck=deck, jump_in=True)

        on_turn, jump, twice = at_once(
            partial(players[0].command, match, "play", card="gold-1"),
            *[partial(players[2].command, match, "play", card="gold-9")] * 2,
        )

        order = [(command["seat"], command["card"]) for command in stored_commands(match)]
        assert on_turn.status_code == 200  # a jump by the last seat passes the turn back to Ada
        assert (order, codes([jump, twice])) in [
            ([(0, "gold-1")], ["not_your_turn", "not_your_turn"]),
            ([(2, "gold-9"), (0, "gold-1")], ["not_your_turn", "ok"]),
        ]


def test_one_task_delivered_to_many_workers_moves_once(ada):
    match = ada.start(seats=[BOT, HUMAN], deck=[*QUICK_RIVAL, *QUICK_HAND, "gold-5"])

    at_once(*[partial(turns.advance, UUID(match["id"]), match["version"])] * 4)

    assert stored_commands(match) == [{"type": "play", "card": "crimson-5", "seat": 0}]


def test_schedulers_never_claim_the_same_match(ada):
    matches = {ada.start(seats=[BOT, BOT])["id"] for _ in range(8)}

    claims = at_once(*[partial(waking.claim_due, False, 3)] * 4)

    assert sorted(str(match_id) for claim in claims for match_id, _ in claim) == sorted(matches)
