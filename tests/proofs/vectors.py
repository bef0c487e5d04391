"""Writes docs/vectors: `uv run python -m tests.proofs.vectors`. Its key guards nothing.

Each expected verdict is stated here by how the log was made, and is not taken from a verifier.
"""

import copy
import json
import os
from dataclasses import replace
from itertools import count
from pathlib import Path

import django
from django.test import override_settings

from bots_worker.policies.turns import timer_command
from finalcard.engine.blinding import Blinding, Entrant, by_lot, commitment_to, seed_from
from finalcard.engine.commands import BOT, PLAYER, Command, Order
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import seed_hash
from finalcard.ledger import checkpoints, leaves, merkle
from finalcard.matches import signing
from finalcard.matches.receipts import Receipt
from tests.support.logs import MATCH, fairly, played, recent, signed_anew

FOLDER = Path(__file__).parents[2] / "docs" / "vectors"
SIGNING_KEY, DAY = "01" * 32, "2026-01-05"
ADA, BO = "a1" * 32, "b2" * 32
ONE_ROUND = {"target_score": 0}
DUEL = Setup.of("final_card", [None, "smart"], ONE_ROUND)
SHORT = 45  # events


def first_where(is_wanted, make):
    """The first log, of those that `make` gives for 32 bytes, that is wanted."""
    return next(filter(is_wanted, (make(number.to_bytes(32)) for number in count(1))))


def is_short(file, most=SHORT):
    return len(file["events"]) <= most


def of_type(file, kind):
    return [event for event in file["events"] if event["type"] == kind]


def blind_duel(secret, entropy=ADA, seed=None, setup=DUEL):
    blinding = Blinding.of_maker(secret, entropy, setup)
    return played(setup, seed or seed_from(secret, [entropy]), blinding, secret)


def room(secret, seat_them=lambda drawn: drawn):
    seed, bot = seed_from(secret, [ADA, BO]), Entrant(True, None)
    sides = [[Entrant(False, ADA), bot], [Entrant(False, BO), Entrant(False, None)]]
    seated = seat_them(by_lot(seed, [[(each, each) for each in side] for side in sides]))
    levels = ["master" if each.is_bot else None for each in seated]
    setup = Setup.of("scuffed", levels, ONE_ROUND | {"teams": True})
    blinding = Blinding(commitment_to(secret), tuple(each.entropy for each in seated), lot=True)
    return played(setup, seed, blinding, secret)


def with_help(state, log):
    """Seat 0 lets the timer move, and seat 1 leaves its seat to a stand-in."""
    if not state.away:
        return Order("leave", 1, "left", by=PLAYER)
    command = fairly(state, log)
    return timer_command(state, recent(state, log)) if command.by == PLAYER else command


def hoarding(state, log):
    """People draw until the pile has been made anew, and an admin then voids the match."""
    if any(event.type == "pile_reshuffled" for event in log):
        return Order("abandon", reason="voided")
    moves = legal(state, state.turn)
    return Command(state.turn, moves[0] if len(state.discards) < 5 else moves[-1])


def peeking(state, log):
    """The first time that it can, the bot plays a card other than its own choice."""
    command = fairly(state, log)
    others = [m for m in legal(state, command.seat) if m.card not in (None, command.move.card)]
    return command._replace(move=others[0]) if command.by == BOT and others else command


def ledger_with(*texts, restored=False):
    """An answer of `GET /matches/ID/ledger`, from a tree that has other leaves before these."""
    every = [leaves.of_match(f"{n:064x}") for n in range(5)] + list(texts)

    def hash_of(part):
        frontier = merkle.Frontier()
        for index in part:
            frontier.add(every[index].encode())
        return frontier.root

    size = len(every)
    proofs = [
        {
            "index": index,
            "leaf": every[index],
            "proof": [hash_of(part).hex() for part in merkle.inclusion_ranges(index, size)],
        }
        for index in range(5, size)
    ]
    origin = "example"
    if restored:
        after = f"after/{'0' * 16}/5/{hash_of(range(5)).hex()}"
        origin = f"finalcard/{'0' * 16}/20260105T120000Z-9f2c41d07be3/{after}"
    note = checkpoints.signed(checkpoints.Checkpoint(origin, size, hash_of(range(size))))
    return {"leaves": proofs, "size": size, "checkpoint": note}


def edited(file, seq, **data):
    file = copy.deepcopy(file)
    file["events"][seq - 1]["data"] |= data
    return file


def last_hash(file):
    return file["events"][-1]["hash"]


def cases():
    """Each is a name, an export, the part and the event at which it fails, and other evidence."""
    plain = first_where(
        lambda file: is_short(file, 60) and of_type(file, "cards_drawn"),
        lambda seed: played(DUEL, seed),
    )
    blind, teams = first_where(is_short, blind_duel), first_where(lambda f: is_short(f, 90), room)
    secret, events = bytes.fromhex(blind["secret"]), plain["events"]
    sent = {"commitment": commitment_to(secret), "entropy": ADA}
    receipt = {"receipts": [Receipt.signed(MATCH, 3, events[2]["hash"]).as_data()]}
    daily = played(replace(DUEL, daily=DAY), bytes.fromhex(plain["seed"]))
    own_day = leaves.of_day(DAY, seed_hash(bytes.fromhex(daily["seed"])))
    entered = ledger_with(leaves.of_match(last_hash(plain)), leaves.of_void(last_hash(plain)))
    timed = Setup.of("final_card", [None, None], ONE_ROUND | {"turn_seconds": 15})
    crowd = Setup.of("scuffed", [None] * 10, ONE_ROUND | {"draw_when_able": True})
    long = first_where(
        lambda file: file["events"][1]["data"]["returned"] and of_type(file, "pile_reshuffled"),
        lambda seed: played(crowd, seed, choose=hoarding),
    )

    yield "plain", plain, None, {"kept": receipt, "ledger": entered, "voided": True}
    for name, is_void in (("reinstated", False), ("voided-again", True)):
        history = ledger_with(*leaves.of_history(last_hash(plain), 1, is_void))
        history["leaves"].insert(0, history["leaves"].pop())  # their indexes give their order
        yield name, plain, None, {"ledger": history, "voided": is_void}
    continued = ledger_with(leaves.of_match(last_hash(plain)), restored=True)
    yield "after-a-restore", plain, None, {"ledger": continued}
    yield "blind", blind, None, {"kept": sent}
    in_room = {"commitment": teams["events"][0]["data"]["commitment"], "entropy": BO, "room": True}
    yield "room", teams, None, {"kept": in_room}
    yield "daily", daily, None, {"ledger": ledger_with(own_day, leaves.of_match(last_hash(daily)))}
    helped = first_where(is_short, lambda seed: played(timed, seed, choose=with_help))
    yield "timer-and-stand-in", helped, None, {}
    yield "wild-starter-and-reshuffle", long, None, {}

    yield "edited", edited(plain, 3, seat=1), ("chain", 3), {}
    yield "event-removed", plain | {"events": events[:4] + events[5:]}, ("chain", 5), {}
    yield "cut-short", signed_anew(plain | {"events": events[:-1]}), ("ending", len(events)), {}
    yield (
        "false-signature",
        plain | {"signature": blind["signature"]},
        ("signature", len(events)),
        {},
    )
    with override_settings(SIGNING_KEY="02" * 32):
        stranger = signed_anew(plain)
    yield "unknown-signer", stranger, ("signer", None), {}
    hands = events[1]["data"]["hands"]
    yield "hands-swapped", signed_anew(edited(plain, 2, hands=hands[::-1])), ("rules", 2), {}
    draw = of_type(plain, "cards_drawn")[0]
    swapped = edited(plain, draw["seq"], cards=["wild"] * draw["data"]["count"])
    yield "drawn-card-swapped", signed_anew(swapped), ("rules", draw["seq"]), {}
    again = of_type(long, "pile_reshuffled")[0]
    stacked = edited(long, again["seq"], pile=again["data"]["pile"][::-1])
    yield "reshuffle-stacked", signed_anew(stacked), ("rules", again["seq"]), {}
    inflated = signed_anew(edited(plain, len(events) - 1, points=999))
    yield "score-inflated", inflated, ("rules", len(events) - 1), {"needs_rules": True}

    def peeked_at(file):
        fair = played(DUEL, bytes.fromhex(file["seed"]))["events"]
        return next((a["seq"] for a, b in zip(file["events"], fair, strict=False) if a != b), None)

    peeked = first_where(
        lambda file: is_short(file) and peeked_at(file),
        lambda seed: played(DUEL, seed, choose=peeking),
    )
    yield "peeking-bot", peeked, ("bots", peeked_at(peeked)), {"needs_rules": True}

    yield "seed-chosen", blind_duel(secret, seed=bytes.fromhex(plain["seed"])), ("seed", 1), {}
    yield "secret-swapped", blind | {"secret": "00" * 32}, ("seed", 1), {}
    yield "entropy-left-out", plain, ("seed", 1), {"kept": sent}
    yield "commitment-swapped", blind, ("seed", 1), {"kept": sent | {"commitment": "00" * 32}}
    moved = first_where(lambda f: is_short(f, 90), lambda s: room(s, lambda d: [*d[2:], *d[:2]]))
    yield "seats-chosen", moved, ("seed", 1), {}
    own_seat = teams["events"][0]["data"]["entropy"].index(BO)
    yield "own-seat", teams, None, {"kept": in_room | {"seat": own_seat}}
    yield "another-seat", teams, ("seed", 1), {"kept": in_room | {"seat": (own_seat + 2) % 4}}
    start = blind["events"][0]["data"]
    asked = {name: start[name] for name in ("ruleset", "options", "seats", "bot_delay_ms")}
    asked["options"] = asked["options"] | {"turn_hours": 0}
    shown = {"size": len(teams["events"][0]["data"]["seats"]), "team": own_seat % 2}
    levels = [seat.get("level") for seat in teams["events"][0]["data"]["seats"]]
    shown["people"] = [levels[side::2].count(None) for side in (0, 1)]
    shown["bot_level"] = next(filter(None, levels))
    seated = in_room | {"seat": own_seat}
    yield "as-asked", blind, None, {"kept": sent | {"match": MATCH, "asked": asked}}
    yield "as-shown", teams, None, {"kept": seated | {"asked": shown}}
    for name, file, kept, other in (
        ("another-option", blind, sent, {"options": asked["options"] | {"stacking": True}}),
        ("option-left-out", blind, sent, {"options": asked["options"] | {"turn_hours": 8}}),
        (
            "another-bot",
            blind,
            sent,
            {"seats": [{"kind": "human"}, {"kind": "bot", "level": "expert"}]},
        ),
        ("another-level", teams, seated, {"bot_level": "expert"}),
        ("another-team", teams, seated, {"team": 1 - own_seat % 2}),
        ("other-sides", teams, seated, {"people": [0, 2]}),
    ):
        yield name, file, ("asked", 1), {"kept": kept | {"asked": other}}
    practice = replace(DUEL, practice=True, deck=("wild-draw4",) * 4)
    decked = first_where(is_short, lambda secret: blind_duel(secret, setup=practice))
    for_deck = sent | {"commitment": decked["events"][0]["data"]["commitment"]}
    yield "deck-stacked", decked, ("seed", 1), {"kept": for_deck}
    yield "own-deck", decked, None, {"kept": for_deck | {"deck": list(practice.deck)}}
    yield "room-as-practice", signed_anew(edited(teams, 1, practice=True)), ("seed", 1), {}

    earlier = [event | {"at": event["at"].replace("T12", "T11")} for event in events]
    yield "rewritten", signed_anew(plain | {"events": earlier}), ("receipt", 3), {"kept": receipt}
    false_receipt = {"receipts": [receipt["receipts"][0] | {"version": 2}]}
    yield "false-receipt", plain, ("receipt", None), {"kept": false_receipt}

    yield "replaced", blind, ("ledger", None), {"ledger": entered}
    another = ledger_with(leaves.of_day(DAY, "00" * 32), leaves.of_match(last_hash(daily)))
    yield "another-daily-deal", daily, ("ledger", None), {"ledger": another}
    false_proof = copy.deepcopy(entered)
    false_proof["leaves"][0]["proof"].reverse()
    yield "false-ledger-proof", plain, ("ledger", None), {"ledger": false_proof}


@override_settings(SIGNING_KEY=SIGNING_KEY, RETIRED_KEYS=[])
def files():
    """Each file's text, by name. Cases that share an export share its file."""
    texts, listed = {}, []
    for name, file, fault, evidence in cases():
        head = json.dumps({key: value for key, value in file.items() if key != "events"})
        lines = ",\n".join(json.dumps(event, separators=(",", ":")) for event in file["events"])
        export = texts.setdefault(f'{head[:-1]}, "events": [\n{lines}\n]}}\n', f"{name}.json")
        failure = fault and dict(zip(("part", "seq"), fault, strict=True))
        listed.append({"name": name, "export": export, "failure": failure, **evidence})
    index = {"keys": signing.keyring().public_keys, "cases": listed}
    return {name: text for text, name in texts.items()} | {
        "verdicts.json": json.dumps(index, indent=1) + "\n"
    }


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "finalcard.settings"
    django.setup()
    for name, text in files().items():
        (FOLDER / name).write_text(text)
