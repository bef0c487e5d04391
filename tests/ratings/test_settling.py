"""A rating is the same however its matches were settled, undone or rebuilt."""

import random

import pytest
from django.core.management import call_command

from finalcard.matches import playing, settling
from finalcard.ratings.models import Rating, Step
from tests.ratings.tables import beat, drop_every_rating, entry, every_rating, pool_match, rating
from tests.records.tables import every_record, id_of, sign_up
from tests.support.matches import work


@pytest.fixture
def players(api):
    return [sign_up(api, "Ada"), *(api.guest(name) for name in ("Bob", "Cy", "Di"))]


@pytest.fixture
def season(players):
    ada, bob, cy, di = players
    pairs = [(ada, bob), (bob, cy), (cy, di), (cy, ada), (di, bob), (ada, di), (bob, ada), players]
    return [beat(*pair) for pair in pairs]


def void(match):
    playing.void(id_of(match))
    work(match)


def assert_a_rebuild_agrees():
    live = every_rating(), every_record()
    drop_every_rating()
    call_command("rebuild")
    assert (every_rating(), every_record()) == live


def test_settling_again_in_any_order_or_rebuilding_gives_the_same_ratings(season):
    settled = every_rating()
    assert len(settled[Step]) == 18

    drop_every_rating()
    for match in random.Random(0).sample(season * 2, len(season) * 2):
        settling.settle(id_of(match))
    assert every_rating() == settled

    Step.objects.update(mu=1, change=1, played=9)
    Step.objects.filter(match_id=id_of(season[0])).update(won=False)
    Rating.objects.update(rating=9000, listed=True, established=True)
    call_command("rebuild")
    assert every_rating() == settled


def test_a_void_changes_only_its_players_and_a_reinstatement_undoes_it(players, season):
    settled, before = every_rating(), list(map(rating, players))

    void(season[0])

    ada, bob, *others = map(rating, players)
    assert ada["rating"] < before[0]["rating"] and bob["rating"] > before[1]["rating"]
    assert (ada["played"], others) == (before[0]["played"] - 1, before[2:])
    shown = entry(players[0], season[0])
    assert (shown["rating"], shown["unrated"]["code"]) == (None, "voided")
    assert_a_rebuild_agrees()

    settling.reinstate(id_of(season[0]))
    assert every_rating() == settled

    void(season[-1])
    assert rating(players[0], "four") is None


def test_an_erasure_changes_nobody_elses_rating_and_forfeits_a_running_match(players, season):
    ada, *others = players
    before, running = list(map(rating, others)), pool_match(ada, others[1])

    ada.delete("/me").raise_for_status()

    assert list(map(rating, others)) == before
    work(running)
    assert entry(others[1], running)["rating"]["change"] > 0
    assert not any(row["player_id"] == id_of(ada) for row in every_rating()[Step])
    assert_a_rebuild_agrees()
