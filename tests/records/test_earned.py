"""A match is ranked for a player only if they made three quarters of their own moves."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from django.core.management import call_command

from bots_worker.policies.turns import HISTORY, timer_command
from finalcard.daily import days
from finalcard.engine import seating
from finalcard.engine.commands import PLAYER
from finalcard.matches import playing
from finalcard.matches.models import ANY_MOVES_RANK, Match
from finalcard.matches.writing import writing
from finalcard.records.models import Result
from tests.records.tables import every_record, finish, id_of, order, play, sign_up, table
from tests.support.client import ok, problem
from tests.support.matches import work


def entry(player, match):
    return player.read(f"/me/matches/{match['id']}")


def left_to_a_bot(account, guest):
    match = table(account, guest, target_score=50)
    order(match, "leave", 0, "left", by=PLAYER)
    return match


@pytest.mark.parametrize(
    ("moves", "moved_for", "ranks"), [(0, 0, True), (8, 2, True), (7, 2, False), (1, 1, False)]
)
def test_exactly_a_quarter_still_ranks(moves, moved_for, ranks):
    assert seating.is_own_work(moves, moved_for) is ranks


def test_a_seat_left_to_a_bot_earns_nothing_and_its_rival_still_does(api, ada):
    farmer = sign_up(api, "Farmer")
    finish(match := left_to_a_bot(farmer, ada))

    own, moves = entry(farmer, match), Result.objects.get(player=id_of(farmer)).moves
    assert (own["ranked"], own["xp"], own["unranked"]["code"]) == (False, 0, "stand_in")
    assert f"made {moves} of your {moves} moves" in own["unranked"]["detail"]
    assert farmer.read("/me/matches")["results"] == [own]
    assert farmer.read("/leaderboard")["results"] == []
    assert farmer.read("/me")["record"]["played"] == 1
    assert (entry(ada, match)["ranked"], entry(ada, match)["unranked"]) == (True, None)


@pytest.mark.parametrize(("every", "ranked"), [(4, True), (3, False)])
def test_the_timers_moves_count_against_a_player(api, ada, every, ranked):
    match, made = table(ada, api.guest(), turn_seconds=15, target_score=200), 0
    with writing(id_of(match)) as writer:
        while not writer.match.has_ended:
            command = timer_command(writer.match.state, partial(writer.recent, HISTORY))
            made += command.seat == 0
            is_timers = command.seat == 0 and made % every == 0
            writer.submit(command if is_timers else command._replace(by=PLAYER))
    work(match)

    result = Result.objects.get(player=id_of(ada))
    assert (result.moves, result.moved_for, result.ranked) == (made, made // every, ranked)


def test_a_match_begun_under_the_release_ranks_as_it_did_whenever_it_is_settled(api, ada):
    farmer = sign_up(api, "Farmer")
    match = left_to_a_bot(farmer, ada)
    Match.objects.update(ranking_version=ANY_MOVES_RANK)
    finish(match)
    settled = every_record()

    call_command("rebuild")

    assert every_record() == settled
    assert (entry(farmer, match)["ranked"], entry(farmer, match)["unranked"]) == (True, None)


def test_every_other_unranked_match_says_why(api, ada, monkeypatch, time_machine):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    time_machine.move_to(datetime(2031, 3, 9, 23, tzinfo=UTC), tick=False)
    leaver, idler, owl = (api.guest() for _ in range(3))
    left, idle, late = (ok(p.post("/daily/today/matches"), 201) for p in (leaver, idler, owl))
    order(left, "leave", 0, "left", by=PLAYER)
    order(left, "return", 0, by=PLAYER)
    finish(left)
    order(idle, "abandon", reason="idle")
    work(idle)
    play(voided := table(ada, None))
    assert entry(ada, voided)["unranked"] is None  # not yet settled
    playing.void(id_of(voided))
    time_machine.shift(timedelta(hours=2))
    finish(late)

    cases = {
        "left_seat": (leaver, left),
        "unfinished": (idler, idle),
        "late": (owl, late),
        "voided": (ada, voided),
        "pass_and_play": (ada, table(ada, ada)),
        "practice": (ada, ada.start(seed="11" * 32)),
    }
    assert [entry(*case)["unranked"]["code"] for case in cases.values()] == list(cases)
    problem(owl.get(f"/me/matches/{voided['id']}"), 404, "not_found")
