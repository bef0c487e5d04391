"""A service that cheats is caught, with the reason, from public data and what a client kept."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.management import CommandError

from api.matches import routes as match_routes
from bots_worker import turns
from finalcard.common import clock
from finalcard.daily.models import Day
from finalcard.engine.blinding import commitment_to
from finalcard.engine.commands import BOT as BY_BOT
from finalcard.engine.legal import legal
from finalcard.engine.shuffle import seed_hash
from finalcard.ledger import entering, leaves, tree
from finalcard.matches import chain, commitments, creating
from finalcard.matches.models import Commitment
from finalcard.matches.stored import StoredMatch
from finalcard.rooms import entropy, seating
from finalcard_client import Rigged
from tests.desk.test_auditing import tamper
from tests.proofs.conftest import client_of
from tests.support import rooms
from tests.support.client import BOT, HUMAN, ok
from tests.support.logs import signed_anew
from tests.support.matches import play_to_the_end, tampering

CHOSEN = b"c" * 32


def use_another_seed(patch):
    patch.setattr(creating.Blind, "seed", CHOSEN)


def use_another_secret(patch):
    patch.setattr(commitments, "spend", lambda *_: CHOSEN)


def ignore_the_entropy(patch):
    patch.setattr("api.matches.routes.Blind", lambda *_: None)


def stack_the_deck(patch):
    def stacked(setup, *others, **named):
        return creating.create_match(
            replace(setup, practice=True, deck=("wild",)), *others, **named
        )

    patch.setattr(match_routes, "create_match", stacked)


def move_the_player(patch):
    start = match_routes.start_match

    def moved(asked, sitters, creator):
        return start(asked | {"seats": asked["seats"][::-1]}, sitters[::-1], creator)

    patch.setattr(match_routes, "start_match", moved)


@pytest.mark.parametrize(
    ("cheat", "reason"),
    [
        (use_another_seed, "does not follow from the secret and the entropy"),
        (use_another_secret, "not the one that (you were shown|the service committed to)"),
        (ignore_the_entropy, "entropy that you sent was left out"),
        (stack_the_deck, "deck was stacked"),
        (move_the_player, "nobody at the table sent|not given the seat"),
    ],
)
def test_a_chosen_seed(ada, verify_file, monkeypatch, cheat, reason):
    client = client_of(ada)
    honest = client.resign(client.create_match()["id"])["view"]
    cheat(monkeypatch)
    match = client.resign(client.create_match()["id"])["view"]

    assert "secret" in client.export(honest["id"])
    with pytest.raises(Rigged, match=reason):
        client.play(lambda view: view["legal"][0], match)
    with pytest.raises(CommandError, match=reason):
        verify_file(match, kept=client.kept[match["id"]])


def test_a_room_that_tries_a_second_commitment_for_a_better_deal(ada):
    client = client_of(ada)
    code = client.open_room()["code"]
    honest = client.resign(client.start_room(code)["match"])["view"]
    Commitment.objects.update(secret=CHOSEN, digest=commitment_to(CHOSEN), entropy={})
    match = client.resign(client.start_room(code)["match"])["view"]

    assert "secret" in client.export(honest["id"])
    with pytest.raises(Rigged, match="left out of the seed"):
        client.export(match["id"])


def test_a_room_that_drops_the_entropy_of_a_member_who_only_joined(api, ada):
    guest, room = client_of(api.guest("Bo")), rooms.open_room(ada)
    guest.join_room(room[-5:])
    Commitment.objects.update(entropy={})
    match = rooms.start(ada, room)
    ok(ada.post(f"/matches/{match['id']}/resign"))
    guest.resign(match["id"])

    with pytest.raises(Rigged, match="left out of the seed"):
        guest.export(match["id"])


def test_a_room_whose_bot_adds_entropy(ada, verify_file, monkeypatch):
    client, spend = client_of(ada), entropy.spend

    def with_its_own(room):
        _seed, seats, (secret, blinding) = spend(room)
        by_seat = tuple(each or "cc" * 32 for each in blinding.entropy)
        blind = creating.Blind(secret, blinding._replace(entropy=by_seat))
        return blind.seed, seats, blind

    monkeypatch.setattr(entropy, "spend", with_its_own)
    match = client.resign(client.start_room(client.open_room()["code"])["match"])["view"]

    with pytest.raises(Rigged, match="nobody at the table sent"):
        client.export(match["id"])
    with pytest.raises(CommandError, match="A bot added entropy"):
        verify_file(match)


def test_chosen_seats(ada, verify_file, monkeypatch):
    client, draw = client_of(ada), seating.draw_seats
    monkeypatch.setattr(seating, "draw_seats", lambda *given: draw(*given)[::-1])

    match = client.resign(client.start_room(client.open_room()["code"])["match"])["view"]

    with pytest.raises(CommandError, match="not those that the lot gives"):
        verify_file(match)
    with pytest.raises(Rigged, match="not those that the lot gives"):
        client.export(match["id"])


def test_a_peeking_bot(ada, verify_file, monkeypatch):
    fair, peeked_at = turns.next_command, []

    def peeking(state, history):
        """It plays a colour that the person does not hold."""
        command = fair(state, history)
        if command and command.by == BY_BOT and command.move.card:
            held = " ".join(state.hands[0])

            def answers(move):
                return held.count(move.colour or move.card.partition("-")[0])

            best = min((move for move in legal(state, 1) if move.card), key=answers)
            if answers(best) < answers(command.move):
                peeked_at.append(state.version + 1)
                return command._replace(move=best)
        return command

    monkeypatch.setattr(turns, "next_command", peeking)
    match = ada.start(seats=[HUMAN, BOT], options={"target_score": 0}, seed="03" * 32)
    play_to_the_end(match, ada)

    reason = f"Event {peeked_at[0]}: The Smart bot in seat 1 did not play fair.*its move is"
    with pytest.raises(CommandError, match=reason):
        verify_file(match)


def test_a_log_rewritten_after_a_receipt(api, ada, duel, verify_file, watch):
    receipt = client_of(ada).receipt(duel["id"])
    play_to_the_end(duel, ada)
    file = api.read(f"/matches/{duel['id']}/export")
    file["events"][0]["data"]["bot_delay_ms"] = 5000
    file = signed_anew(file)
    with tampering() as cursor:
        for event in file["events"]:
            body = chain.body_of(duel["id"], *(event[k] for k in ("seq", "type", "at", "data")))
            cursor.execute(
                "UPDATE matches_event SET body = %s, hash = %s WHERE seq = %s",
                (chain.canonical(body).decode(), bytes.fromhex(event["hash"]), event["seq"]),
            )
        cursor.execute(
            "UPDATE matches_match SET signature = %s", [bytes.fromhex(file["signature"])]
        )
        cursor.execute("DELETE FROM matches_snapshot")

    assert "verifies" in verify_file(duel)
    with pytest.raises(CommandError, match="not the one that the service signed for"):
        verify_file(duel, receipt=receipt)
    with pytest.raises(CommandError, match="has been rewritten"):
        watch(receipt=receipt)


@pytest.mark.parametrize("from_the_ledger_too", [False, True])
def test_a_deleted_match(ada, duel, watch, from_the_ledger_too):
    receipt = client_of(ada).receipt(duel["id"])
    assert "still running" in watch(receipt=receipt)
    play_to_the_end(duel, ada)
    entering.catch_up()
    assert "is in the ledger" in watch(receipt=receipt)

    tables = ["seat", "event", "snapshot", "match"]
    tamper("; ".join(f"DELETE FROM matches_{table}" for table in tables))
    if from_the_ledger_too:
        tamper("DELETE FROM ledger_leaf")

    with pytest.raises(CommandError, match="been cut" if from_the_ledger_too else "been deleted"):
        watch(receipt=None if from_the_ledger_too else receipt)


def test_a_log_rewritten_under_its_old_hashes(ada, duel, watch):
    receipt = client_of(ada).receipt(duel["id"])
    play_to_the_end(duel, ada)
    entering.catch_up()
    tamper("""UPDATE matches_event SET body = replace(body, '"at":"2', '"at":"1') WHERE seq = 1""")

    with pytest.raises(CommandError, match="has been rewritten"):
        watch(receipt=receipt)


def test_a_match_hidden_behind_a_seal_that_never_lifts(ada, watch, monkeypatch):
    receipt = client_of(ada).receipt(ok(ada.post("/daily/today/matches"), 201)["id"])
    monkeypatch.setattr(StoredMatch, "is_sealed", True)

    assert "is unchecked" in watch(receipt=receipt)
    with (
        clock.stopped_at(clock.now() + timedelta(hours=26)),
        pytest.raises(CommandError, match="has been withheld since"),
    ):
        watch(receipt=receipt)


def test_a_match_kept_out_of_the_ledger(ada, duel, watch):
    receipt = client_of(ada).receipt(duel["id"])
    play_to_the_end(duel, ada)

    assert "not in the ledger yet" in watch(receipt=receipt)
    with (
        clock.stopped_at(clock.now() + timedelta(hours=2)),
        pytest.raises(CommandError, match="left out of the ledger"),
    ):
        watch(receipt=receipt)


def test_a_different_daily_deal_for_one_player(api, ada, verify_file, watch):
    def attempt(player):
        match = ok(player.post("/daily/today/matches"), 201)
        ok(player.post(f"/matches/{match['id']}/resign"))
        entering.catch_up()
        return match

    def verify_with_ledger(match):
        return verify_file(match, ledger=api.read(f"/matches/{match['id']}/ledger"))

    with clock.stopped_at(clock.now() - timedelta(days=1)):
        everyones, bo = attempt(ada), api.guest("Bo")
        Day.objects.update(seed=CHOSEN)
        own = attempt(bo)

    assert "Its seed is the one that the ledger gives" in verify_with_ledger(everyones)
    with pytest.raises(CommandError, match="not the one that the ledger gives everyone"):
        verify_with_ledger(own)
    with pytest.raises(CommandError, match="did not have the seed that the ledger gives"):
        watch(receipt=client_of(bo).receipt(own["id"]))

    # To satisfy that one player it must publish a second seed, which any watcher sees.
    tree.append([(leaves.of_day(own["daily"], seed_hash(CHOSEN)), "")])
    with pytest.raises(CommandError, match=f"two seeds for {own['daily']}"):
        watch()
