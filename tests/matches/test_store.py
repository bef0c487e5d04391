"""The log is append-only, and everything else can be rebuilt from it."""

import io
from uuid import UUID

import orjson
import pytest
import rfc8785
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from finalcard.matches import log, position_bytes, snapshots
from finalcard.matches.models import Event, Keyframe, Snapshot
from tests.support.client import BOT, problem
from tests.support.matches import play_to_the_end, tampering, work


@pytest.fixture
def long_match(ada):
    match = ada.start(seats=[BOT] * 4, seed="11" * 32, options={"jump_in": True, "stacking": True})
    work(match)
    return snapshots.load(UUID(match["id"]))


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE matches_event SET body = ''",
        "DELETE FROM matches_event WHERE seq > 3",
        "TRUNCATE matches_event",
        "INSERT INTO matches_event SELECT * FROM matches_event WHERE seq = 3",
        "UPDATE matches_refusedcommand SET code = ''",
        "DELETE FROM matches_refusedcommand",
        "UPDATE matches_match SET seed = 'x'",
        "UPDATE matches_match SET signature = 'x'",
        "DELETE FROM matches_match",
    ],
)
def test_the_database_refuses_to_change_history(ada, duel, sql):
    problem(ada.command(duel, "pass"), 409, "illegal_move")
    play_to_the_end(duel, ada)

    with pytest.raises(IntegrityError), transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(sql)


def test_the_snapshot_and_every_keyframe_equal_the_folded_log(long_match):
    match_id, seed = long_match.id, long_match.state.seed
    entries = log.entries(match_id)

    assert log.replayed(match_id, seed) == long_match.position
    assert [entry.seq for entry in entries] == list(range(1, long_match.state.version + 1))
    kept = Keyframe.objects.order_by("version")
    assert [c.version for c in kept] == list(range(200, len(entries) + 1, 200)) != []
    start = log.position_at(match_id, seed, 0)
    for keyframe in kept:
        folded = start.after(entries[: keyframe.version])
        assert position_bytes.unpack(bytes(keyframe.position), seed) == folded


def test_what_is_stored_is_rfc_8785(long_match):
    for body in Event.objects.values_list("body", flat=True):
        assert rfc8785.dumps(orjson.loads(body)) == body.encode()


def test_rebuild_makes_every_cache_again(ada, duel, long_match):
    def caches():
        return [
            list(model.objects.order_by("match", "version").values_list("version", "position"))
            for model in (Snapshot, Keyframe)
        ]

    before = caches()
    Keyframe.objects.all().delete()
    Snapshot.objects.filter(match_id=long_match.id).delete()
    Snapshot.objects.update(position=b"nonsense")

    call_command("rebuild", stdout=io.StringIO())

    assert caches() == before


def test_rebuild_names_a_log_that_was_cut_short_and_goes_on(ada, duel, long_match):
    with tampering() as cursor:
        cursor.execute("DELETE FROM matches_event WHERE seq > 100")
    Snapshot.objects.filter(match_id=duel["id"]).delete()

    with pytest.raises(CommandError):
        call_command("rebuild", stdout=io.StringIO(), stderr=(errors := io.StringIO()))

    assert str(long_match.id) in errors.getvalue()
    assert Snapshot.objects.get(match_id=duel["id"]).version == duel["version"]


@pytest.mark.parametrize("damage", [Snapshot.objects.all().delete, None])
def test_a_lost_or_unreadable_snapshot_is_rebuilt_when_it_is_needed(ada, duel, damage):
    damage() if damage else Snapshot.objects.update(position=b"another\nrelease\n[]")

    assert ada.view(duel) == duel
