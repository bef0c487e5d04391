"""The ledger: its tree, what enters it, its routes, `verify_all` and the watcher."""

import base64
import hashlib
import json
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError
from django.db import IntegrityError, connection, transaction

from api.proofs import ledger as routes
from finalcard.ledger import entering, merkle, tree
from finalcard.ledger.models import Leaf
from finalcard.matches import playing
from tests.desk.test_auditing import tamper, verify_all
from tests.support.client import eventually, ok, problem
from tests.support.matches import at_once, play_to_the_end

RFC = json.loads(Path(__file__).with_name("rfc6962.json").read_text())
RFC_LEAVES = [bytes.fromhex(leaf) for leaf in RFC["leaves"]]
RFC_ROOTS = [bytes.fromhex(root) for root in RFC["roots"]]


def root_of(leaves):
    frontier = merkle.Frontier()
    for leaf in leaves:
        frontier.add(leaf)
    return frontier.root


def proof_of(ranges):
    return [root_of(RFC_LEAVES[part.start : part.stop]) for part in ranges]


def entries(api):
    return api.read("/ledger/entries")["results"]


def test_the_tree_gives_rfc_6962s_published_roots_and_proofs():
    assert [root_of(RFC_LEAVES[:size]) for size in range(9)] == RFC_ROOTS
    for index, size, published in map(dict.values, RFC["inclusion"]):
        proof = proof_of(merkle.inclusion_ranges(index, size))
        assert [each.hex() for each in proof] == published
        assert merkle.is_included(RFC_LEAVES[index], index, size, proof, RFC_ROOTS[size])
    for old, size, published in map(dict.values, RFC["consistency"]):
        proof = proof_of(merkle.consistency_ranges(old, size))
        assert [each.hex() for each in proof] == published
        assert merkle.is_consistent(old, RFC_ROOTS[old], size, RFC_ROOTS[size], proof)


def spoilt(proof):
    yield [*proof, bytes(32)]
    for place in range(len(proof)):
        yield proof[:place] + proof[place + 1 :]
        yield [*proof[:place], bytes(32), *proof[place + 1 :]]


def test_every_stored_proof_holds_and_no_spoilt_one_does(db):
    texts = [f"leaf {n}" for n in range(21)]
    for some in (texts[:1], texts[1:7], texts[7:16], texts[16:]):
        tree.append([(text, "") for text in some])
    leaves = [text.encode() for text in texts]
    roots = [root_of(leaves[:size]) for size in range(22)]

    assert tree.hashes_of([range(size) for size in range(22)]) == roots
    for size in range(1, 22):
        for n in range(size):
            path = tree.hashes_of(merkle.inclusion_ranges(n, size))
            assert merkle.is_included(leaves[n], n, size, path, roots[size])
            assert not merkle.is_included(leaves[n], n + 1, size, path, roots[size])
            assert not any(
                merkle.is_included(leaves[n], n, size, p, roots[size]) for p in spoilt(path)
            )
            old, path = n + 1, tree.hashes_of(merkle.consistency_ranges(n + 1, size))
            assert merkle.is_consistent(old, roots[old], size, roots[size], path)
            assert not merkle.is_consistent(old, roots[n], size, roots[size], path)
            assert not any(
                merkle.is_consistent(old, roots[old], size, roots[size], p) for p in spoilt(path)
            )


def test_ends_voids_and_days_enter_once_each_and_name_no_match(api, ada, duel):
    daily = ok(ada.post("/daily/today/matches"), 201)
    ended, stopped = play_to_the_end(duel, ada), ada.start()
    playing.void(stopped["id"])
    entering.catch_up()
    playing.void(duel["id"])
    for _ in range(2):
        entering.catch_up()

    stopped_at = ada.view(stopped)["hash"]
    assert entries(api) == [
        f"day {daily['daily']} {daily['seed_hash']}",
        *(f"match {ended['hash']}", f"match {stopped_at}", f"void {stopped_at}"),
        f"void {ended['hash']}",
    ]
    assert [leaf["index"] for leaf in api.read(f"/matches/{duel['id']}/ledger")["leaves"]] == [1, 4]
    assert [leaf["index"] for leaf in ada.read(f"/matches/{daily['id']}/ledger")["leaves"]] == [0]
    problem(api.get(f"/matches/{daily['id']}/ledger"), 403, "sealed")
    assert "agrees with all 5 leaves" in verify_all()[1]


def test_a_checkpoint_is_a_c2sp_note(api, ada):
    playing.void(ada.start()["id"])
    entering.catch_up()
    key = bytes.fromhex(api.read("/keys")["results"][0]["public_key"])

    answer = api.get("/ledger/checkpoint")

    assert answer.headers["Content-Type"] == "text/plain; charset=utf-8"
    text, line = answer.text.split("\n\n")
    origin, size, root = text.split("\n")
    dash, name, signed = line.removesuffix("\n").split(" ")
    assert (dash, name, size) == ("—", origin, "2")
    assert base64.b64decode(root) == root_of(leaf.encode() for leaf in entries(api))
    signed = base64.b64decode(signed)
    assert signed[:4] == hashlib.sha256(f"{origin}\n\1".encode() + key).digest()[:4]
    Ed25519PublicKey.from_public_bytes(key).verify(signed[4:], f"{text}\n".encode())
    assert api.get("/ledger/checkpoint").text == answer.text


def test_entries_come_in_pages_and_bad_ranges_are_named(api, monkeypatch):
    tree.append([(f"leaf {n}", "") for n in range(7)])
    monkeypatch.setattr(routes, "LEAVES_PER_PAGE", 3)

    first = api.read("/ledger/entries", start=1, end=6)
    assert first["results"] == ["leaf 1", "leaf 2", "leaf 3"]
    assert ok(api.get(first["next"])) == {"results": ["leaf 4", "leaf 5"], "next": None}
    assert api.read("/ledger/entries", start=6, end=99)["results"] == ["leaf 6"]
    assert api.read("/ledger/entries", start=99)["results"] == []
    assert api.read("/ledger/consistency", old=0)["proof"] == []
    for query, field in (
        ("entries?start=3&end=2", "start"),
        ("entries?start=-1", "start"),
        ("consistency", "old"),
        ("consistency?old=1&size=8", "size"),
        ("consistency?old=5&size=4", "old"),
    ):
        assert list(problem(api.get(f"/ledger/{query}"), 400, "invalid")["errors"]) == [field]


@pytest.mark.parametrize("sql", ["UPDATE ledger_leaf SET text = ''", "DELETE FROM ledger_leaf"])
def test_the_database_refuses_to_change_a_leaf(db, sql):
    tree.append([("leaf", "")])
    with pytest.raises(IntegrityError), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


@pytest.mark.django_db(transaction=True)
def test_workers_at_once_enter_a_backlog_once(ada, monkeypatch):
    monkeypatch.setattr(entering, "MATCHES_AT_A_TIME", 2)
    monkeypatch.setattr(entering, "MOST_SECONDS", 60)
    for _ in range(7):
        playing.void(ada.start()["id"])

    at_once(*[entering.catch_up] * 4)
    entering.catch_up()

    assert len(set(entries(ada))) == Leaf.objects.count() == 14
    assert verify_all()[0]


def test_a_real_worker_enters_a_match(live_api):
    ada = live_api.guest()
    ended = ok(ada.post(f"/matches/{ada.start()['id']}/resign"))["view"]

    [leaf] = eventually(lambda: live_api.read(f"/matches/{ended['id']}/ledger")["leaves"])

    assert leaf["leaf"] == f"match {ended['hash']}"


@pytest.mark.parametrize(
    ("sql", "found"),
    [
        (
            "DELETE FROM matches_match; DELETE FROM matches_event; DELETE FROM matches_snapshot",
            "has been removed from the database",
        ),
        ("UPDATE matches_event SET hash = sha256(hash)", "so it was replaced"),
        ("UPDATE matches_match SET voided = false", "says that it was voided"),
        ("UPDATE daily_day SET seed = 'x'", "day's seed is not the one in leaf 0"),
        ("UPDATE matches_match SET seed = 'x'", "Its seed is not the day's"),
        ("DELETE FROM ledger_leaf WHERE index = 2", "The ledger lacks its leaf"),
        ("DELETE FROM ledger_leaf WHERE index = 0", "Leaf 0 is missing"),
        ("UPDATE ledger_leaf SET hashes = sha256(hashes) WHERE index = 1", "Leaf 1 does not match"),
    ],
)
def test_verify_all_compares_the_database_with_it(ada, sql, found):
    playing.void(ok(ada.post("/daily/today/matches"), 201)["id"])
    entering.catch_up()
    assert verify_all()[0]

    for table in ("daily_origin", "daily_attempt", "matches_seat"):
        tamper(f"DELETE FROM {table}")
    tamper(sql)

    passed, printed = verify_all()
    assert not passed and found in printed


def test_a_watcher_follows_growth_and_a_new_key(ada, watch, settings):
    assert "0 leaves, and is watched from here on" in watch()
    for size in (2, 4, 6):
        playing.void(ada.start()["id"])
        entering.catch_up()
        assert f"{size} leaves, and extends what was kept" in watch()

    [old] = [key["public_key"] for key in ada.read("/keys")["results"]]
    settings.SIGNING_KEY = "77" * 32
    with pytest.raises(CommandError, match="no longer lists"):
        watch()
    settings.RETIRED_KEYS = [old]
    with pytest.raises(CommandError, match="not signed with a trusted key"):
        watch("--key", old)
    assert "It is now signed with" in watch()


@pytest.mark.parametrize(
    ("sql", "added", "found"),
    [
        ("DELETE FROM ledger_leaf WHERE index > 0", 0, "cut from 3 leaves to 1"),
        ("DELETE FROM ledger_leaf WHERE index > 0", 2, "first 3 leaves have changed"),
        ("DELETE FROM ledger_leaf WHERE index > 1", 5, "first 3 leaves have changed"),
        ("DELETE FROM ledger_ledger", 0, "has been replaced with"),
    ],
)
def test_a_watcher_fails_when_history_changes_and_keeps_its_evidence(
    watch, tmp_path, sql, added, found
):
    tree.append([(f"match {n}", "") for n in range(3)])
    watch()
    kept = (tmp_path / "watch.json").read_text()
    tamper(sql)
    for number in range(added):
        tree.append([(f"match other {number}", "")])

    with pytest.raises(CommandError, match=found) as caught:
        watch()

    assert caught.value.returncode == 1
    assert (tmp_path / "watch.json").read_text() == kept


def test_a_watcher_notices_leaves_that_are_not_the_signed_ones(watch):
    tree.append([("day 2026-01-01 a", ""), ("day 2026-01-01 b", "")])
    tamper("UPDATE ledger_leaf SET text = 'match c' WHERE index = 1")

    with pytest.raises(CommandError, match="not those that its checkpoint signs"):
        watch()


def test_a_watcher_that_cannot_check_accuses_nobody(watch, tmp_path):
    (tmp_path / "watch.json").write_text("{}")

    with pytest.raises(CommandError, match="not a file that watch_ledger wrote") as caught:
        watch()

    assert caught.value.returncode == 3
