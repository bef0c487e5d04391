"""A move is tried on a remembered position, and nothing stands on that alone."""

from datetime import timedelta
from uuid import UUID

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from finalcard.accounts import erasure
from finalcard.common import clock
from finalcard.engine.commands import Command, Move, Order
from finalcard.matches import cache, log, playing, position_bytes, snapshots, writing
from finalcard.matches.models import Keyframe, RefusedCommand, Seat, Snapshot
from finalcard.players import idempotency
from finalcard.players.models import Answer, Token
from tests.support.client import ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, seat_together


@pytest.fixture
def bob(api):
    return api.guest("Bob")


@pytest.fixture
def match(ada, bob):
    """Ada has played once and is on turn again, so this process remembers her and the match."""
    match = seat_together(ada, bob, deck=QUICK_DECK, target_score=0, draw_when_able=True)
    ok(ada.command(match, "play", card=QUICK_HAND[0]))
    assert cache.recall(UUID(match["id"]))
    return match


def elsewhere(match, command):
    """As another process would, which this one hears nothing of."""
    with writing.writing(UUID(match["id"])) as writer:
        writer.submit(command)


def test_a_move_with_its_key_is_one_statement(ada, match):
    with CaptureQueriesContext(connection) as statements:
        ok(ada.command(match, "play", "k", card=QUICK_HAND[1]))

    assert len(statements) == 1


def test_a_move_that_the_cache_would_refuse_is_accepted(bob, match):
    elsewhere(match, Command(0, Move("draw")))
    if snapshots.load(UUID(match["id"])).state.turn == 0:
        elsewhere(match, Command(0, Move("pass")))

    ok(bob.command(match, "draw"))
    assert not RefusedCommand.objects.exists()


def test_a_move_that_the_cache_would_accept_is_refused_at_the_true_version(ada, match):
    playing.void(UUID(match["id"]))

    refusal = problem(ada.command(match, "play", card=QUICK_HAND[1]), 409, "match_finished")

    assert refusal["version"] == ada.view(match)["version"]


def test_a_name_that_changed_with_no_event_is_not_shown_again(ada, bob, match):
    Seat.objects.filter(player_id=bob.player["id"]).update(name="Robert")

    view = ok(ada.command(match, "play", card=QUICK_HAND[1]))["view"]

    assert view["seats"][1]["name"] == "Robert"


def test_a_wrong_snapshot_that_has_been_rebuilt_is_not_written_back(ada, match):
    match_id = UUID(match["id"])
    wrong = snapshots.load(match_id).position
    wrong.state.scores = (0, 99)
    Snapshot.objects.update(position=position_bytes.pack(wrong))
    assert ada.view(match)["seats"][1]["score"] == 99
    snapshots.rebuild(match_id)

    assert ok(ada.command(match, "play", card=QUICK_HAND[1]))["view"]["seats"][1]["score"] == 0


@pytest.mark.parametrize("key", [None, "new", "used"])
@pytest.mark.parametrize("command", [{"card": QUICK_HAND[2]}, {"card": "gold-9"}, {"card": 7}])
def test_a_revoked_token_is_a_401_whatever_it_sends(api, ada, match, key, command):
    ok(ada.command(match, "play", "used", card=QUICK_HAND[1]))
    before = api.view(match)
    Token.objects.filter(player_id=ada.player["id"]).delete()

    problem(ada.command(match, "play", key, **command), 401, "unauthenticated")
    assert (api.view(match), RefusedCommand.objects.count()) == (before, 0)


def test_a_writer_that_keeps_losing_the_race_takes_the_lock(match):
    tries = []

    def act(writer):
        tries.append(writer.match.basis)
        if writer.match.basis:
            away = 1 in writer.match.state.away
            elsewhere(match, Order(*("return", 1) if away else ("leave", 1, "left"), by="player"))
        writer.submit(Command(0, Move("play", QUICK_HAND[1])))

    stored = writing.write(UUID(match["id"]), act).match

    assert len(tries) == writing.RACES_BEFORE_LOCKING + 1
    assert log.replayed(stored.id, stored.state.seed) == stored.position


class TestARepeat:
    def test_it_has_the_first_answers_bytes_however_the_match_went_on(self, ada, match):
        firsts = [
            ada.command(match, "play", str(n), card=QUICK_HAND[n], call=True) for n in range(1, 7)
        ]
        playing.void(UUID(match["id"]))
        Keyframe.objects.all().delete()

        for n, first in enumerate(firsts, 1):
            again = ada.command(match, "play", str(n), card=QUICK_HAND[n], call=True)
            assert (again.content, again.headers["Idempotent-Replayed"]) == (first.content, "true")
        assert {len(bytes(answer.sealed_body)) for answer in Answer.objects.all()} == {7}

    def test_it_does_not_bring_an_erased_name_back(self, ada, bob, match):
        assert "Bob" in ada.command(match, "play", "k", card=QUICK_HAND[1]).text
        erasure.erase(UUID(bob.player["id"]))

        assert "Bob" not in str(ok(ada.command(match, "play", "k", card=QUICK_HAND[1])))

    def test_a_return_that_changed_nothing_changes_nothing_later(self, ada, match):
        path, key = f"/matches/{match['id']}", {"Idempotency-Key": "k"}
        first = ok(ada.post(f"{path}/return", headers=key))
        ok(ada.post(f"{path}/leave"))

        assert ok(ada.post(f"{path}/return", headers=key)) == first
        assert ada.view(match)["seats"][0]["away"]

    def test_it_gets_an_answer_that_the_first_release_kept_whole(self, ada, match):
        request = f'/api/v1/matches/{match["id"]}/commands?\n{{"type":"draw"}}'.encode()
        claim = idempotency.claim(UUID(ada.player["id"]), "k", request)
        idempotency.keep(claim, idempotency.Reply(200, b'{"kept": "whole"}'))
        before = ada.view(match)

        assert ok(ada.command(match, "draw", "k")) == {"kept": "whole"}
        assert ada.view(match) == before

    def test_a_moves_key_cannot_start_a_match_nor_the_other_way_round(self, ada, match):
        ok(ada.command(match, "play", "move", card=QUICK_HAND[1]))
        ok(ada.post("/matches", headers={"Idempotency-Key": "start"}), 201)

        reused = (422, "idempotency_key_reused")
        problem(ada.post("/matches", headers={"Idempotency-Key": "move"}), *reused)
        problem(ada.command(match, "play", "start", card=QUICK_HAND[2]), *reused)


@pytest.mark.parametrize("key", [None, "k"])
def test_a_refused_move_is_a_sign_of_life(ada, match, key):
    with time_machine.travel(later := clock.now() + timedelta(seconds=30), tick=False):
        problem(ada.command(match, "pass", key), 409, "illegal_move")

    assert abs(Seat.objects.get(number=0).seen_at - later) < timedelta(seconds=1)
