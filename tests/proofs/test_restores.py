"""A database that went back in time signs under a new origin, and a watcher says what was lost."""

import base64
import json
import shutil
import tempfile

import psycopg
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.core.management import CommandError, call_command
from django.db import connection

from finalcard.ledger import checkpoints, entering, origins, tree
from finalcard.ledger.models import Ledger
from finalcard.matches import playing, signing
from finalcard.stack import archive
from finalcard.stack.database import Database
from finalcard.stack.servers import Postgres
from lab.faults.standby import Standby
from tests.conftest import point_at
from tests.desk.test_auditing import tamper, verify_all
from tests.proofs.conftest import client_of
from tests.proofs.test_ledger import root_of
from tests.releases.record import HERE
from tests.stack.support import User
from tests.support.client import ok
from tests.support.servers import embedded_servers


def signed():
    return checkpoints.opened(tree.checkpoint(), signing.keyring().public_keys)[0]


def add(*texts):
    entering.catch_up()
    tree.append([(f"match {text}", "") for text in texts])
    return signed()


def restore(to):
    """The ledger as a backup from then would bring it back."""
    tamper(f"DELETE FROM ledger_leaf WHERE index >= {to.size}")
    Ledger.objects.update(origin=to.origin, place="elsewhere")


def assert_continues(now, then):
    after = origins.continuation(now.origin).after
    assert after == then._replace(origin=origins.in_short(then.origin))
    assert origins.first(now.origin) == origins.first(then.origin)


def caught(watch, **given):
    with pytest.raises(CommandError) as raised:
        watch(**given)
    assert raised.value.returncode == 1
    return str(raised.value)


def test_each_new_origin_names_the_checkpoint_before_it_at_any_size(db):
    seen = [signed()]
    for size in range(18):
        restore(then := seen[-1])
        seen.append(add(size))
        assert_continues(seen[-1], then)
        assert then.root == root_of(f"match {n}".encode() for n in range(size))
        assert signed() == seen[-1]

    assert len({each.origin for each in seen}) == len(seen)


def test_a_watcher_that_lost_nothing_says_what_happened_once(watch):
    backup = add(*"abc")
    watch()
    add(*"de")
    restore(backup)
    add("f")

    said = watch()

    assert "has 4 leaves, and extends what was kept" in said
    assert f"from the first 3 leaves of {backup.origin}." in said
    assert "restored or moved" in said and "saw none that was lost" in said
    assert "restored" not in watch()


@pytest.mark.parametrize("since", ["", "f", "fghi"])
def test_a_watcher_that_saw_lost_leaves_says_so_and_keeps_its_evidence(watch, tmp_path, since):
    backup = add(*"abc")
    add(*"de")
    watch()
    kept = (state := tmp_path / "watch.json").read_text()
    restore(backup)
    for text in since:
        add(text)

    for _ in range(2):
        said = caught(watch)
        assert "restored or moved" in said and "saw 5, so at least 2 were lost" in said
    assert state.read_text() == kept
    state.unlink()
    assert "from the first 3 leaves" in watch()


def test_the_same_backup_twice_gives_two_origins(watch):
    backup = add(*"abc")
    restore(backup)
    first = add("d")
    watch()
    restore(backup)

    assert add("e").origin != first.origin
    assert "Some of the 4 leaves that this watcher saw are among those lost" in caught(watch)


@pytest.mark.parametrize("saw_lost", [False, True])
def test_a_second_restore_does_not_hide_the_first(watch, saw_lost):
    backup = add(*"abc")
    if saw_lost:
        add("d")
    watch()
    restore(backup)
    restore(add(*"efg"))

    assert "more than once" in (caught(watch) if saw_lost else watch())


def test_a_new_origin_does_not_excuse_a_changed_leaf(watch):
    seen = add(*"abc")
    watch()
    restore(seen._replace(size=1))
    tree.append([("match c", ""), ("match d", "")])

    assert "does not explain why the first 3 leaves have been rewritten" in caught(watch)


def test_an_origin_that_names_a_checkpoint_which_it_does_not_continue(watch):
    restore(add(*"abc"))
    origin = signed().origin
    tamper("DELETE FROM ledger_leaf WHERE index > 0")
    add(*"xyz")

    assert signed().origin == origin
    assert "does not begin with the checkpoint that it says it continues" in caught(watch)


def test_an_origin_that_was_left_cannot_come_back(watch):
    restore(first := add("a"))
    watch()
    Ledger.objects.update(origin=first.origin)

    assert "does not continue it" in caught(watch)


def test_a_proof_saved_before_a_restore_still_holds_and_so_does_a_new_one(api, ada, verify_file):
    match = ok(ada.post(f"/matches/{ada.start()['id']}/resign"))["view"]
    entering.catch_up()
    before = api.read(f"/matches/{match['id']}/ledger")
    restore(signed())
    after = api.read(f"/matches/{match['id']}/ledger")

    assert before["checkpoint"] != after["checkpoint"]
    for proof in (before, after):
        assert "It is in the ledger" in verify_file(match, ledger=proof)
    assert verify_all()[0]


def test_a_lost_match_is_still_reported_with_the_restore_beside_it(ada, duel, watch):
    receipt = client_of(ada).receipt(duel["id"])
    restore(signed())
    tamper("; ".join(f"DELETE FROM matches_{t}" for t in ("seat", "event", "snapshot", "match")))

    said = caught(watch, receipt=receipt)

    assert "has been deleted" in said and "restored or moved" in said


def test_a_backup_from_before_a_new_key_needs_that_key_retired(watch, settings):
    backup, old = add("a"), settings.SIGNING_KEY
    settings.RETIRED_KEYS, settings.SIGNING_KEY = signing.keyring().public_keys, "77" * 32
    [new, _old] = signing.keyring().public_keys
    watch()
    restore(backup)
    settings.RETIRED_KEYS, settings.SIGNING_KEY = [], old

    assert f"no longer lists {new}" in caught(watch)
    settings.RETIRED_KEYS = [new]
    assert "saw none that was lost" in watch()


def test_a_verifier_key_is_as_in_the_specifications_example():
    published = "example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k"
    key = base64.b64decode(published.split("+")[2])[1:].hex()

    assert checkpoints.verifier_key("example.com/foo", key) == published


def test_the_verifier_key_alone_opens_a_checkpoint_before_and_after_a_restore(api, ada, settings):
    settings.RETIRED_KEYS = ["ab" * 32]
    playing.void(ada.start()["id"])
    for _ in range(2):
        entering.catch_up()
        current, retired = (key["verifier_key"] for key in api.read("/keys")["results"])
        name, key_id, key = current.split("+", 2)
        text, line = api.get("/ledger/checkpoint").text.split("\n\n")
        signature = base64.b64decode(line.removeprefix(f"— {name} "))

        assert text.startswith(f"{name}\n") and signature[:4].hex() == key_id
        verifier = Ed25519PublicKey.from_public_bytes(base64.b64decode(key)[1:])
        verifier.verify(signature[4:], f"{text}\n".encode())
        assert retired == checkpoints.verifier_key(name, "ab" * 32)
        restore(signed())


@pytest.fixture
def own(django_db_setup, django_db_blocker, servers):
    """Real servers that no other test uses, with the models on them."""
    before = dict(connection.settings_dict)
    with embedded_servers() as running, django_db_blocker.unblock():
        point_at(running.database_url)
        try:
            yield running
        finally:
            connection.close()
            connection.settings_dict.update(before)


def another_database(own, name, options=""):
    with psycopg.connect(own.postgres.conninfo, dbname="postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} {options}")
    return f"{own.database_url.rpartition('/')[0]}/{name}"


@pytest.mark.slow
def test_real_restores_and_copies_are_noticed_and_a_restart_is_not(own, tmp_path):
    backup = add(*"abc")
    with tempfile.TemporaryFile() as dump:
        Database(own.database_url).dump(dump)
        connection.close()
        own.postgres.stop()
        shutil.copytree(own.postgres.data, tmp_path / "copy")
        own.postgres.start()
        assert signed() == backup
        connection.close()
        cloned = another_database(own, "cloned", "TEMPLATE finalcard")
        Database(restored := another_database(own, "restored")).load(dump)
    copy = Postgres(tmp_path / "copy", own.sockets / "copy", tmp_path / "log", fsync=False)
    copy.start()
    try:
        found = []
        for url in (cloned, restored, copy.url):
            point_at(url)
            found.append(add("d"))
            assert_continues(found[-1], backup)
        assert len({each.origin for each in found}) == 3
    finally:
        copy.stop()


@pytest.mark.slow
def test_a_failover_to_a_standby_that_lagged_is_noticed_without_a_superuser(own):
    with connection.cursor() as cursor:
        cursor.execute("CREATE ROLE plain; ALTER FUNCTION ledger_place OWNER TO plain")
    replicated = add(*"abc")
    (standby := Standby(own.postgres)).start()
    try:
        point_at(standby.url)
        assert signed() == replicated
        point_at(own.database_url)
        standby.fall_behind(0)
        add(*"de")
        connection.close()
        standby.kill_primary()
        standby.take_over()

        assert_continues(add("f"), replicated)
    finally:
        standby.stop()


@pytest.mark.slow
def test_after_restore_does_what_nothing_could_notice(own, tmp_path):
    then = add(*"abc")
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO django_session VALUES ('key', '', now())")

    User(tmp_path).succeeds("after_restore", **own.environment)

    assert_continues(signed(), then)
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM django_session")
        assert not cursor.rowcount
    assert "holds no database" in User(tmp_path).is_refused("after_restore")


@pytest.mark.slow
def test_a_backup_of_1_1_0_gets_its_new_origin_at_once_and_an_upgrade_keeps_it(own):
    """At once, since that release may then be run on it, to go back after an upgrade."""
    seen = json.loads((HERE / "1.1.0/watch.json").read_text())
    then, _key = checkpoints.opened(seen["checkpoint"], [seen["key"]])
    url = another_database(own, "earlier")
    with tempfile.TemporaryFile() as dump:
        archive.unpack(HERE / "1.1.0/backup.tar", dump)
        Database(url).load(dump)
    with Database(url).connection() as earlier:
        [(origin,)] = earlier.execute("SELECT origin FROM ledger_ledger WHERE id = 1")

    assert origins.continuation(origin).after == then
    point_at(url)
    call_command("migrate", "ledger", verbosity=0)
    assert signed() == then._replace(origin=origin)
