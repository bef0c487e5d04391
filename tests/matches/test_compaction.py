"""An ended match is kept small, and reads exactly as it did."""

import hashlib
import io
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch
from uuid import UUID

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from desk.matches import auditing
from finalcard.common import clock
from finalcard.jobs import queue
from finalcard.jobs.kinds import LONG
from finalcard.ledger import entering
from finalcard.matches import chain, journal, log, playing, signing, snapshots
from finalcard.matches.compact import blocks, compacting, zstd
from finalcard.matches.models import Event, Keyframe, Match, PackedLog, RefusedCommand, Snapshot
from tests.records.tables import finish, id_of, play, table
from tests.support.client import ok, problem
from tests.support.jobs import run_jobs
from tests.support.matches import at_once, tampering, work

DICTIONARIES = {
    "32769.zdict": "9c9d7c0405fd39dee53dd43aaa16602bfbe2bac8f097cfa9c8852071b7de634f",
    "phrases-1.zst": "4f75494fb29ef05a743d782b2f11ee63a5815d86951e32e007ff1357cdfa0b0e",
}
BLOCK = (
    "28b52ffd26018079940100640200000002401144e443778c4dd1a29142a0a772e2682024a0729b5dcd659951c1"
    "29a5b43d391404cc6ebc7800028c3b25880000313739383736313635393939302039303010000006009c000060"
    "6c61746572207b5bb4d75d7d0100e3c6c68c0100007170ed52"
)


@pytest.fixture
def match(ada):
    """Some hundreds of events, and a refusal."""
    match = table(ada, None, None, ruleset="final_card", target_score=200)
    problem(ada.command(match, "call"), 409, "call_too_late")
    assert finish(match).version > 400
    entering.catch_up()
    return match


@pytest.fixture
def packed(match):
    assert compacting.compact(id_of(match))
    return match


def command(name, *arguments):
    call_command(name, *arguments, stdout=(printed := io.StringIO()))
    return printed.getvalue()


def failing(name, *arguments):
    with pytest.raises(CommandError):
        call_command(name, *arguments, stdout=(printed := io.StringIO()), stderr=printed)
    return printed.getvalue()


def tamper(sql):
    with tampering() as cursor:
        cursor.execute(sql)


def every_read(player, match):
    last = player.view(match)["version"]
    paths = ["", "/export", "/receipt", "/rounds", "/timeline?seat=all", "/verification", "/ledger"]
    paths += [f"/replay?at={at}" for at in (1, 100, 101, 200, 201, 399, last)]
    paths += [f"/events?after={after}&limit=150" for after in (0, 99, 100, last - 1, last)]
    answers = [player.get(f"/matches/{match['id']}{path}") for path in paths]
    assert {answer.status_code for answer in answers} == {200}
    match_id, refusals = id_of(match), journal.refusals(id_of(match))
    return [
        *(answer.content for answer in answers),
        player.read("/me/data")["refused_commands"][0],
        [log.hash_at(match_id, seq) for seq in (0, 1, 100, last, last + 1)],
        [log.having([match_id], kind) for kind in ("seat_left", "match_started", "match_finished")],
        log.entries_in([(match_id, -5, 3), (match_id, 150, 420), (match_id, last, last + 9)]),
        [{k: v for k, v in vars(each).items() if k != "_state"} for each in refusals],
    ]


@pytest.mark.parametrize("block_events", [blocks.BLOCK_EVENTS, 200])
def test_every_read_gives_the_same_bytes(ada, match, monkeypatch, block_events):
    monkeypatch.setattr(blocks, "BLOCK_EVENTS", block_events)
    before = every_read(ada, match)

    assert "Compacted 1 matches" in command("compact")

    assert (Event.objects.count(), RefusedCommand.objects.count()) == (0, 0)
    assert Keyframe.objects.count() == 1
    assert every_read(ada, match) == before
    assert "Every log verifies" in command("verify_all")
    assert "Compacted 0 matches" in command("compact")


def test_it_can_still_be_refused_branched_and_voided(ada, packed):
    problem(ada.command(packed, "draw"), 409, "match_finished")
    ok(ada.post(f"/matches/{packed['id']}/branches", json={"at": 250, "seat": 0}), 201)
    playing.void(id_of(packed))
    work(packed)
    entering.catch_up()

    codes = [each.code for each in journal.refusals(id_of(packed))]
    assert codes == ["call_too_late", "match_finished"]
    assert ada.read("/me")["record"]["draws"] == 1
    assert "Every log verifies" in command("verify_all")


def test_rebuild_keeps_it_small_and_rewrites_nothing_that_is_right(ada, packed):
    def rows(column):
        found = (model.objects.extra({"it": column}) for model in (Snapshot, Keyframe))
        return [list(each.values_list("it", flat=True)) for each in found]

    places, caches = rows("ctid::text"), rows("md5(position)")
    command("rebuild")
    assert rows("ctid::text") == places

    Keyframe.objects.all().delete()
    Snapshot.objects.update(position=zstd.MAGIC + b"nonsense")
    assert "snapshot differs" in failing("verify_all")
    command("rebuild")
    assert rows("md5(position)") == caches


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE matches_packedlog SET events = 1",
        "DELETE FROM matches_packedlog",
        "TRUNCATE matches_packedlog",
        "DELETE FROM matches_event",
        "DELETE FROM matches_refusedcommand",
    ],
)
def test_the_database_refuses_any_other_change(duel, packed, sql):
    with pytest.raises(IntegrityError), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


def test_it_refuses_a_packed_form_that_is_not_of_a_whole_signed_log(duel, match):
    for which, change in ((duel, {}), (match, {"events": 5}), (match, {"last_hash": bytes(32)})):
        events = log.stored(id_of(which))
        row = {"events": len(events), "last_hash": events[-1].hash, "refusal_ids": []} | change
        with pytest.raises(IntegrityError), transaction.atomic():
            PackedLog.objects.create(match_id=which["id"], format=1, blocks=[], **row)
        assert log.stored(id_of(which)) == events


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE matches_event SET body = replace(body, '\"v\":1', '\"v\":2') WHERE seq = 150",
        "UPDATE matches_event SET hash = sha256(hash) WHERE seq = 7",
        "DELETE FROM matches_event WHERE seq > 300",
        "DELETE FROM matches_event WHERE seq = 30",
        "UPDATE matches_match SET signature = NULL",
    ],
)
def test_a_damaged_log_is_left_as_it_is_and_reported(match, sql):
    tamper(sql)
    rows = log.stored(id_of(match))

    assert match["id"] in failing("compact")
    assert match["id"] in failing("verify_all", "--quick")
    assert (log.stored(id_of(match)), PackedLog.objects.count()) == (rows, 0)
    assert not compacting.waiting().exists()


def test_nothing_goes_unless_the_packed_form_gives_it_back(match):
    rows, pack = log.stored(id_of(match)), blocks.pack

    def lossy(events):
        return pack([each._replace(body=each.body.replace(b"gold", b"teal")) for each in events])

    with patch.object(blocks, "pack", lossy):
        assert "does not give back" in failing("compact")
    with patch.object(snapshots, "keep", side_effect=SystemExit), pytest.raises(SystemExit):
        compacting.compact(id_of(match))

    assert (Event.objects.count(), PackedLog.objects.count()) == (len(rows), 0)
    assert "Compacted 1 matches" in command("compact")


@pytest.mark.parametrize("how", ["a byte", "an event", "removed"])
def test_damage_to_the_packed_form_is_found(packed, how):
    [block] = map(bytes, PackedLog.objects.get().blocks)
    damaged = {
        "a byte": [block[:90] + bytes([block[90] ^ 1]) + block[91:]],
        "an event": [zstd.compress(zstd.decompress(block).replace(b'"round":1', b'"round":2', 1))],
        "removed": [],
    }[how]
    with tampering():
        PackedLog.objects.update(blocks=damaged)

    assert auditing.audit(id_of(packed), signing.keyring().public_keys).verdict.failure
    assert packed["id"] in failing("verify_all", "--quick")


def test_a_packed_log_that_was_replaced_and_signed_again_is_found(packed):
    link, hashed, forged = chain.linker(bytes(Match.objects.get().seed)), bytes(32), []
    for seq, body, _hash in log.stored(id_of(packed)):
        body = body.replace(b'"bot_delay_ms":0', b'"bot_delay_ms":1')
        forged.append(blocks.Stored(seq, body, hashed := link(hashed, body)))
    with tampering():
        PackedLog.objects.update(blocks=blocks.pack(forged))
        Match.objects.update(signature=signing.sign(hashed.hex())[1])
    command("rebuild")

    assert "it was replaced" in failing("verify_all")
    assert "it was replaced" in failing("verify_all", "--quick")


def test_the_worker_takes_what_has_ended_and_been_settled(ada, duel, match):
    play(unsettled := table(ada, None))
    with time_machine.travel(clock.now() + timedelta(minutes=1)):
        queue.enqueue("compact")
        run_jobs(LONG)

    assert [row.match_id for row in PackedLog.objects.all()] == [id_of(match)]
    assert log.entries(id_of(duel)) and log.entries(id_of(unsettled))


@pytest.mark.django_db(transaction=True)
def test_readers_and_a_second_compactor_see_no_gap(match):
    match_id = id_of(match)
    whole = log.entries(match_id)

    def read():
        while True:
            is_over = PackedLog.objects.exists()
            assert log.entries(match_id, 90, 310) == whole[90:310]
            assert len(journal.refusals(match_id)) == 1
            if is_over:
                return False

    def compact():
        return compacting.compact(match_id)

    assert sorted(at_once(read, compact, compact)) == [False, False, True]
    assert "Checked 1 matches" in command("verify_all", "--jobs=2")
    assert "Rebuilt 1 matches" in command("rebuild", "--jobs=2")


def test_the_commands_can_be_narrowed(ada, duel, match):
    tomorrow = f"--since={clock.now().date() + timedelta(days=1)}"
    tamper(f"UPDATE matches_event SET body = '' WHERE match_id = '{match['id']}' AND seq = 9")

    assert "Checked 1 matches" in command("verify_all", tomorrow)
    assert "Checked 1 matches" in command("verify_all", "--quick", f"--match={duel['id']}")
    assert "Rebuilt 1 matches" in command("rebuild", tomorrow)
    assert match["id"] in failing("rebuild", f"--match={match['id']}")
    for wrong in ("--since=1901030400000", "--jobs=0", "--match=7", f"--match={'0' * 32}"):
        failing("verify_all", wrong)


def test_the_dictionary_and_the_format_never_change():
    files = (Path(zstd.__file__).parent / "dictionaries").iterdir()
    assert {it.name: hashlib.sha256(it.read_bytes()).hexdigest() for it in files} == DICTIONARIES
    stored = blocks.Packed(1, bytes(32), [bytes.fromhex(BLOCK)])

    first, second = blocks.unpack(UUID(int=7), stored, 0, 9)

    assert first.body == (
        b'{"at":"2027-01-01T00:00:59.990Z","data":{"seat":1,"v":1},'
        b'"match":"00000000-0000-0000-0000-000000000007","seq":1,"type":"turn_skipped"}'
    )
    assert first.hash.hex() == chain.link(bytes(32), chain.NO_HASH, first.body)
    assert second.hash.hex() == chain.link(bytes(32), first.hash.hex(), second.body)
    assert b'{"at":"2027-01-01T00:01:00.890Z","data":{"command":["wild","gold-7"]},' in second.body
