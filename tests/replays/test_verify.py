"""An export proves its match, and no forgery passes, even one hashed and signed anew."""

import copy
import hashlib
import hmac
import io
import json
import random
from contextlib import suppress

import pytest
import rfc8785
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.core.management import CommandError, call_command

from replays import export
from replays.verify import verify
from tests.support.client import BOT, ok, problem
from tests.support.matches import play_to_the_end, work


def hashes(file):
    """The chain as the documentation describes it, with none of our code."""
    previous = bytes(32)
    for event in file["events"]:
        body = {"match": file["match"], **{k: event[k] for k in ("seq", "type", "at", "data")}}
        previous = hmac.digest(
            bytes.fromhex(file["seed"]), previous + rfc8785.dumps(body), "sha256"
        )
        yield previous


def forged(file):
    """`file`, hashed and signed anew with the forger's key."""
    for event, hashed in zip(file["events"], list(hashes(file)), strict=True):
        event["hash"] = hashed.hex()
    key = Ed25519PrivateKey.generate()
    signature = key.sign(bytes.fromhex(file["events"][-1]["hash"]))
    public_key = key.public_key().public_bytes_raw()
    return file | {"signature": signature.hex(), "public_key": public_key.hex()}


def failure(file, keys=None):
    found = verify(export.read(json.dumps(file).encode()), keys).failure
    return found and (found.check, found.seq)


def first(file, kind):
    return next(event for event in file["events"] if event["type"] == kind)


@pytest.fixture
def file(ada):
    options = dict.fromkeys(("stacking", "jump_in", "seven_zero", "draw_to_play", "teams"), True)
    match = ada.start(ruleset="ono", seats=[BOT] * 4, options=options, seed="44" * 32)
    work(match)
    return ada.read(f"/matches/{match['id']}/export")


@pytest.fixture
def run(tmp_path):
    def run_verify(content, *arguments):
        path = tmp_path / "a match.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        call_command("verify", path, *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    return run_verify


def test_anyone_can_check_an_export_from_its_description_alone(api, file):
    view, chain = api.view({"id": file["match"]}), list(hashes(file))
    [key] = api.read("/keys")["results"]

    assert [event["hash"] for event in file["events"]] == [hashed.hex() for hashed in chain]
    assert (view["hash"], key["public_key"]) == (chain[-1].hex(), file["public_key"])
    assert view["seed_hash"] == hashlib.sha256(bytes.fromhex(file["seed"])).hexdigest()
    public_key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(file["public_key"]))
    public_key.verify(bytes.fromhex(file["signature"]), chain[-1])


def test_the_command_says_whether_it_checked_the_signer(file, run):
    assert "signer is unchecked" in run(file)
    assert "trusted key" in run(file, "--key", file["public_key"].upper())
    with pytest.raises(CommandError, match="not trusted"):
        run(forged(copy.deepcopy(file)), "--key", file["public_key"])


def test_a_receipt_exposes_a_log_that_the_service_itself_rewrote(ada, duel, run):
    receipt = f"{duel['version']}:{duel['hash']}"
    play_to_the_end(duel, ada)
    file = ada.read(f"/matches/{duel['id']}/export")
    assert "receipt" in run(file, "--receipt", receipt)

    file["events"][0]["at"] = "2001-01-01T00:00:00.000Z"

    assert "verifies" in run(forged(file))
    with pytest.raises(CommandError, match=f"Event {duel['version']}: .*receipt"):
        run(forged(file), "--receipt", receipt)


def test_an_edit_fails_at_its_event(file, run):
    file["events"][20]["data"]["seat"] = 9

    with pytest.raises(CommandError, match="Event 21: "):
        run(file)


def test_a_time_that_a_tool_has_respelled_is_named_as_the_cause(file, run):
    file["events"][0]["at"] = file["events"][0]["at"].replace("Z", "+00:00")

    with pytest.raises(CommandError, match="Event 1: Its time has been rewritten"):
        run(file)


def swap_a_dealt_card(file):
    data = (event := first(file, "round_dealt"))["data"]
    data["hands"][0][0], data["pile"][-1] = data["pile"][-1], data["hands"][0][0]
    return event


def swap_a_drawn_card(file):
    (event := first(file, "cards_drawn"))["data"]["cards"][0] = "violet-0"
    return event


def play_out_of_turn(file):
    data = (event := first(file, "card_played"))["data"]
    data["seat"] = data["command"]["seat"] = (data["seat"] + 1) % 4
    return event


def blame_the_timer(file):
    (event := first(file, "card_played"))["data"]["by"] = "timer"
    return event


def inflate_the_score(file):
    (event := first(file, "round_ended"))["data"]["points"] += 1
    return event


def write_one_for_true(file):
    data = (event := first(file, "card_played"))["data"]
    data["jump_in"] = int(data["jump_in"])
    return event


def change_the_seed(file):
    file["seed"] = "45" * 32
    return file["events"][0]


def play_on_after_the_end(file):
    file["events"].append(first(file, "card_played") | {"seq": len(file["events"]) + 1})
    file["events"][-1]["at"] = file["events"][-2]["at"]
    return file["events"][-1]


@pytest.mark.parametrize(
    "cheat",
    [
        swap_a_dealt_card,
        swap_a_drawn_card,
        play_out_of_turn,
        blame_the_timer,
        inflate_the_score,
        write_one_for_true,
        change_the_seed,
        play_on_after_the_end,
    ],
)
def test_a_cheat_fails_at_its_event_even_when_hashed_and_signed_anew(file, cheat):
    assert failure(forged(file)) is None

    event = cheat(file)

    assert failure(forged(file)) == ("rules", event["seq"])


def test_a_log_with_events_taken_out_fails_where_they_were(file):
    events = file["events"]

    assert failure(file | {"events": events[:9] + events[10:]}) == ("chain", 10)
    for kept in (len(events) - 1, first(file, "card_played")["seq"] - 1):
        assert failure(forged(file | {"events": events[:kept]})) == ("ending", kept + 1)


def test_a_signature_from_another_match_fails(file):
    assert failure(file | {"signature": "00" * 64}) == ("signature", len(file["events"]))


def test_the_service_checks_an_upload_against_its_own_keys(api, file):
    assert ok(api.post("/verify", json=file))["valid"]
    assert ok(api.post("/verify", json=forged(file)))["failure"]["check"] == "signer"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_the_ordinary_ways_reads_like_a_clean_one(api, file, run, encoding):
    saved = json.dumps(file, indent="\t", sort_keys=True).replace("\n", "\r\n").encode(encoding)

    assert run(saved) == run(file)
    assert ok(api.post("/verify", content=saved))["valid"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not JSON"),
        (b"\x89PNG\r\n", "not JSON"),
        (b"[]", "no `format`"),
        (b'{"format": "finalcard-match/2"}', "has another"),
        (b'{"format": 1, "format": 2}', "same key twice"),
        (b'{"format": NaN}', "NaN"),
        (b"[" * 100_000, "nested"),
        (b"[" + b"[]," * 500_000 + b"0]", "more values"),
        (b"9" * 100_000, "not JSON"),
    ],
    ids=range(9),
)
def test_what_is_no_export_is_refused_with_its_cause(api, run, content, cause):
    with pytest.raises(CommandError, match=cause):
        run(content)
    assert cause in problem(api.post("/verify", content=content), 400, "invalid")["detail"]


def test_no_mutation_of_an_export_crashes_the_reader_or_passes(ada, duel):
    play_to_the_end(duel, ada)
    original = ada.read(f"/matches/{duel['id']}/export")
    odd = [None, True, -1, 99, 2**70, 0.5, "", "\ud800", "wild", [], [[]], {}, {"type": "play"}]
    chance = random.Random(1)

    def places(node):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    for _ in range(600):
        file = copy.deepcopy(original)
        node, key = chance.choice(list(places(file)))
        node[key] = chance.choice(odd)
        if json.dumps(file) == json.dumps(original):
            continue
        with suppress(Exception):  # a forger hashes anew whatever can be hashed
            file = forged(file) if chance.random() < 0.7 else file
        try:
            assert failure(file, [original["public_key"]]), (key, node[key])
        except export.Unreadable as error:
            assert str(error)
