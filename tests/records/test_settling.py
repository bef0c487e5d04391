"""A match is settled exactly once, whatever dies, races or is rebuilt."""

import random
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest
from django.core.management import CommandError, call_command
from django.db import transaction

from finalcard.daily import attempts, days
from finalcard.daily.models import Day, Standing
from finalcard.matches import playing, settling, snapshots, waking
from finalcard.matches.models import Match
from finalcard.records import totals
from finalcard.records.models import Progress, Record, Result, Tally
from tests.records.tables import every_record, finish, id_of, order, play, sign_up, table
from tests.support.client import Api
from tests.support.matches import at_once, tampering, work

CACHES = (Result, Record, Tally, Progress, Standing)


def settle(match):
    settling.settle(id_of(match))


def drop_every_record():
    for model in CACHES:
        model.objects.all().delete()
    Day.objects.update(players=0)


@pytest.fixture
def season(api, time_machine, monkeypatch):
    """Settled matches of every kind, over the turn of a week."""
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    time_machine.move_to(datetime(2031, 3, 9, 6, tzinfo=UTC), tick=False)
    ada, grace, guest = sign_up(api, "Ada"), sign_up(api, "Grace"), api.guest()
    matches = []
    for seed, player in enumerate((ada, guest, grace)):
        matches += [
            table(ada, grace, guest, None, seed=seed, teams=seed == 1),
            table(player, player, ruleset="scuffed", seed=seed),
            attempts.start(id_of(player), days.today()).match,
        ]
        for match in matches[-3:]:
            finish(match)
        time_machine.shift(timedelta(hours=10))
    matches.append(table(ada, grace))
    order(matches[-1], "abandon", reason="idle")
    playing.void(id_of(matches[0]))
    for match in (matches[0], matches[-1]):
        work(id_of(match))
    sign_up(guest, "Alan")
    assert all(every_record().values())
    return matches


def test_settling_again_and_in_any_order_gives_the_same_records(season):
    settled = every_record()

    for seed in range(2):
        drop_every_record()
        for match in random.Random(seed).sample(season * 2, len(season) * 2):
            settle(match)
        assert every_record() == settled


def test_a_rebuild_restores_records_that_were_lost_or_are_wrong(season, api):
    stranger = api.guest()
    running = table(stranger, None)
    settled = every_record()

    drop_every_record()
    call_command("rebuild")
    assert every_record() == settled

    Result.objects.update(points=999)
    Record.objects.update(wins=999)
    Tally.objects.update(listed=False)
    Progress.objects.update(feats={})
    Standing.objects.update(merit=1, is_account=False)
    Day.objects.update(players=9)
    for match in (running, season[3]):
        Result.objects.create(
            match_id=id_of(match), player_id=id_of(stranger), ended_on=days.today(), outcome="win"
        )
    Record.objects.create(player_id=id_of(stranger), wins=2)
    call_command("rebuild")
    assert every_record() == settled


def test_a_rebuild_keeps_the_results_of_the_matches_it_cannot_read(api):
    ada = api.guest()
    finish(table(ada, None))
    Result.objects.update(rounds_won=7)

    with tampering() as cursor:
        cursor.execute("DELETE FROM matches_event WHERE seq > 9")

    with pytest.raises(CommandError):
        call_command("rebuild")

    assert ada.read("/me")["record"]["rounds_won"] == 7


def test_a_rebuild_that_is_stopped_leaves_no_match_out_of_the_totals(api, monkeypatch):
    ada = api.guest()
    play(unsettled := table(ada, None))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(totals, "recount", Mock(side_effect=KeyboardInterrupt))
        call_command("rebuild")

    work(unsettled)

    assert ada.read("/me")["record"]["played"] == 1


def test_a_worker_that_dies_while_settling_leaves_the_match_due(api, monkeypatch):
    ada = api.guest()
    play(match := table(ada, None))

    def die(*_args):
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit), transaction.atomic():
        patch.setattr(waking, "wake", die)
        work(match)
    assert ada.read("/me")["record"]["played"] == 0

    work(match)
    assert ada.read("/me")["record"]["played"] == 1


def test_a_void_that_came_after_the_match_was_loaded_is_seen(api, monkeypatch):
    ada = api.guest()
    play(match := table(ada, None))
    loaded = snapshots.load(id_of(match))
    Match.objects.update(voided=True)

    with monkeypatch.context() as patch:
        patch.setattr(snapshots, "load", lambda *_args, **_how: loaded)
        settle(match)

    assert ada.read("/me")["record"]["draws"] == 1


def test_settling_rebuilding_signing_up_and_erasure_at_once(transactional_db):
    ada, grace, alan, leaver = players = [Api().guest(name) for name in "ABCD"]
    matches = [table(*random.Random(seed).sample(players, 4), seed=seed) for seed in range(6)]
    for match in matches:
        play(match)

    at_once(
        *(lambda match=match: settle(match) for match in matches * 2),
        lambda: call_command("rebuild"),
        lambda: sign_up(ada, "Ada"),
        lambda: leaver.delete("/me").raise_for_status(),
    )

    assert [p.read("/me")["record"]["played"] for p in (ada, grace, alan)] == [6, 6, 6]
    assert ada.read("/leaderboard")["me"]["played"] == 6
    raced = every_record()
    drop_every_record()
    call_command("rebuild")
    assert every_record() == raced
