"""Which matches are rated, for whom, and that nobody can be handed a rating."""

from datetime import timedelta

import pytest

from finalcard.common import clock
from finalcard.ratings import counting, current
from finalcard.ratings.models import Rating
from finalcard.ratings.skill import FITS, GAVE_UP, LOST, WON, compared
from finalcard.rooms.pools import POOLS
from tests.ratings.tables import beat, entry, pool_match, rating, resign
from tests.records.tables import finish, id_of, order, play, sign_up, table
from tests.rooms import test_pools
from tests.support.client import ok
from tests.support.matches import work

later, paired = test_pools.later, test_pools.paired


@pytest.fixture
def bob(api):
    return api.guest("Bob")


def test_every_pool_has_been_fitted():
    assert FITS.keys() == POOLS.keys()


@pytest.mark.parametrize("pool", POOLS.values(), ids=POOLS)
def test_the_winner_rises_and_the_rest_fall_in_that_pool_alone(api, pool):
    players = [api.guest(f"P{seat}") for seat in range(pool.seats)]
    match = pool_match(*players)
    assert entry(players[0], match)["rating"] is None

    [winner] = finish(match).winners

    for seat, player in enumerate(players):
        [(rated_in, now)] = player.read("/me")["ratings"].items()
        assert (rated_in, now["played"], now["provisional"]) == (pool.id, 1, True)
        assert now["margin"] < 300
        shown = entry(player, match)
        assert (shown["pool"], shown["unrated"], shown["rating"]["gave_up"]) == (
            pool.id,
            None,
            False,
        )
        assert shown["rating"]["change"] == now["rating"] - 1500 != 0
        assert (now["rating"] > 1500) == (seat == winner)
        assert current.of_players(pool.id, [id_of(player)]) == {id_of(player): now["rating"]}


def test_a_table_is_rated_only_if_it_is_a_pools_and_all_of_one_kind(api, ada, bob):
    robot, other_robot = sign_up(api, "Robot"), sign_up(api, "Automaton")
    for program in (robot, other_robot):
        ok(program.patch("/me", json={"program": True}))

    for match in (table(ada, bob), pool_match(ada, None), pool_match(ada, robot)):
        finish(match)
    assert not Rating.objects.exists()

    beat(robot, other_robot)
    assert rating(robot)["rating"] > 1500 > rating(other_robot)["rating"]


def test_becoming_a_program_in_mid_match_does_not_escape_a_loss(api, ada):
    match = pool_match(ada, bob := sign_up(api, "Robert"))
    ok(bob.patch("/me", json={"program": True}))
    resign(match, bob)
    work(match)

    assert rating(ada)["rating"] > 1500 > rating(bob)["rating"]


def test_a_win_by_forfeit_is_ranked_only_where_it_is_rated(ada, bob):
    resign(match := pool_match(ada, bob), bob)
    assert entry(ada, match)["unranked"] is None  # not even before it is settled
    work(match)

    won, lost = entry(ada, match), entry(bob, match)
    assert (won["ranked"], won["unranked"], won["xp"], lost["xp"]) == (True, None, 50, 0)
    assert (won["rating"]["gave_up"], lost["rating"]["gave_up"]) == (False, True)
    *_, unrated = [beat(ada, bob) for _ in range(counting.MOST_MEETINGS)]
    assert entry(ada, unrated)["unranked"]["code"] == "forfeit"


def test_leaving_is_a_loss_even_if_the_stand_in_wins(api):
    rehearsed = play(pool_match(api.guest(), api.guest()))
    [winner] = rehearsed.winners
    players = [api.guest(), api.guest()]
    play(match := pool_match(*players), until=lambda state: state.turn_id == rehearsed.turn_id - 1)
    order(match, "leave", winner, "left", by="player")

    assert finish(match).winners == (winner,)

    assert rating(players[winner])["rating"] < 1500 < rating(players[1 - winner])["rating"]
    assert entry(players[winner], match)["rating"]["gave_up"]


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        (
            (WON, LOST, LOST, GAVE_UP),
            [(True, [1, 2, 3]), (False, [0]), (False, [0]), (False, [0, 1, 2])],
        ),
        ((GAVE_UP, LOST), [(False, [1]), (True, [0])]),
        ((GAVE_UP, GAVE_UP), [(False, [1]), (False, [0])]),
        ((WON, WON), [(True, []), (True, [])]),
    ],
)
def test_who_is_compared_with_whom(places, expected):
    seats = range(len(places))
    found = [compared(n, dict(enumerate(places)), [m for m in seats if m != n]) for n in seats]
    assert found == expected


@pytest.mark.parametrize("friends", [1, 3])
def test_friends_who_meet_again_and_again_stop_counting_for_good(api, ada, friends, time_machine):
    others, pool = [api.guest(f"F{n}") for n in range(friends)], "duel" if friends == 1 else "four"
    for _ in range(counting.MOST_MEETINGS):
        beat(ada, *others)
    reached = rating(ada, pool)

    for _ in range(2):
        time_machine.move_to(clock.now() + timedelta(days=400))
        match = beat(ada, *others)

    assert rating(ada, pool) == reached
    assert (reached["played"], reached["provisional"]) == (counting.MOST_MEETINGS, True)
    assert entry(ada, match)["unrated"]["code"] == "met_often"


def test_rematches_are_rated_until_the_two_have_met_too_often(ada, bob, later):
    match, changes = paired(later, ada, bob), []
    for _ in range(counting.MOST_MEETINGS + 1):
        resign(match, bob)
        work(match)
        changes.append(entry(ada, match)["rating"])
        later(1)
        ok(ada.post(f"{ada.room}/start"), 202)
        match = {"id": ok(bob.post(f"{bob.room}/start"), 201)["match"]}

    assert [change and change["played"] for change in changes] == [1, 2, 3, None]


def test_starting_many_matches_before_any_is_settled_gains_nothing(ada, bob):
    for match in [pool_match(ada, bob) for _ in range(5)]:
        resign(match, bob)
        work(match)

    assert rating(ada)["played"] == counting.MOST_MEETINGS


def test_a_stream_of_newcomers_lifts_nobody_out_of_their_first_matches(api, ada):
    for _ in range(counting.NEWCOMER_MATCHES):
        beat(ada, api.guest())
    reached = rating(ada)

    for fresh in (api.guest(), sign_up(api, "Fresh")):
        match = beat(ada, fresh)
        assert rating(fresh)["rating"] < 1500

    assert rating(ada) == reached
    assert reached["provisional"]
    assert entry(ada, match)["unrated"]["code"] == "newcomer"


def test_rivals_count_again_once_both_have_played_others():
    met, others = [{"bob"}] * 3, [{"cy"}] * counting.RECENT
    their_side = [{"ada"}] * 3

    def objection(own, theirs):
        return counting.objection("ada", "bob", {"ada": own, "bob": theirs})

    assert objection(met, others) == objection(others, their_side) == counting.MET_OFTEN
    assert objection(met[1:] + others[2:], their_side[1:] + others[2:]) is None
