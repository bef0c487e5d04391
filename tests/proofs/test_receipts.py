"""Signed receipts: given, taken by `verify`, and checked at the desk."""

import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError

from finalcard.matches.receipts import Receipt
from replays import kept
from tests.desk.conftest import desk  # noqa: F401
from tests.support.client import ok, problem
from tests.support.matches import play_to_the_end


def receipt_for(player, match):
    return player.read(f"/matches/{match['id']}/receipt")


def test_it_is_signed_as_the_docs_say(api, ada, duel):
    receipt = receipt_for(api, duel)

    assert [receipt[name] for name in ("match", "version", "hash")] == [
        duel[name] for name in ("id", "version", "hash")
    ]
    assert receipt["public_key"] == api.read("/keys")["results"][0]["public_key"]
    text = f"finalcard-receipt/1\n{duel['id']}\n{duel['version']}\n{duel['hash']}\n"
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(receipt["public_key"]))
    key.verify(bytes.fromhex(receipt["signature"]), text.encode())
    daily = ok(ada.post("/daily/today/matches"), 201)
    problem(api.get(f"/matches/{daily['id']}/receipt"), 403, "sealed")


def test_verify_takes_a_true_one_and_blames_no_log_for_another(ada, duel, verify_file, settings):
    receipt, another = receipt_for(ada, duel), receipt_for(ada, ada.start())
    play_to_the_end(duel, ada)
    own, settings.SIGNING_KEY = settings.SIGNING_KEY, "99" * 32
    strangers, settings.SIGNING_KEY = receipt_for(ada, duel), own

    assert "that the signed receipt was given for" in verify_file(duel, receipt=receipt)
    for false, cause in (
        (receipt | {"hash": "00" * 32}, "signature is false. It shows nothing"),
        ([receipt, another], "for another match"),
        (strangers, "not signed with a trusted key"),
        (receipt | {"version": "3"}, "`version` counts from 1"),
        ({"receipts": [{}]}, "A receipt has match"),
    ):
        with pytest.raises(CommandError, match=cause):
            verify_file(duel, receipt=false)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_them_saved_the_ordinary_ways_reads_like_a_clean_one(tmp_path, encoding):
    receipt = Receipt.signed("match", 3, "ab" * 32)
    text = json.dumps(receipt.as_data(), indent=2).replace("\n", "\r\n")
    (path := tmp_path / "receipt.json").write_bytes(text.encode(encoding))

    assert kept.read(path).receipts == [receipt]


def test_the_desk_checks_one_that_comes_with_a_dispute(ada, duel, desk):  # noqa: F811
    true, path = receipt_for(ada, duel), f"/matches/{duel['id']}/disputes"
    for receipt, found in (
        (true, "The receipt is genuine"),
        (true | {"hash": "00" * 32}, "The receipt is not ours"),
        (Receipt.signed(duel["id"], 2, "00" * 32).as_data(), "has another hash there"),
        (Receipt.signed(duel["id"], 99, "00" * 32).as_data(), "has no such event"),
    ):
        raised = ok(ada.post(path, json={"seq": 1, "reason": "Hm.", "receipt": receipt}), 201)
        assert raised["receipt"] == receipt
        assert found in desk.get(f"/admin/desk/dispute/{raised['id']}/", follow=True).text

    for receipt, field in (
        (receipt_for(ada, ada.start()), "receipt.match"),
        (true | {"signature": "00"}, "receipt.signature"),
    ):
        refused = ada.post(path, json={"seq": 1, "reason": "Hm.", "receipt": receipt})
        assert list(problem(refused, 400, "invalid")["errors"]) == [field]
