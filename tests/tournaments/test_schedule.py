from collections import Counter
from itertools import combinations
from random import Random

import pytest

from finalcard.tournaments.schedule import schedule

_chance = Random(28)
SIZES = [
    *((2, 2, 1), (3, 2, 1), (30, 2, 200), (7, 2, 9), (2, 10, 7), (4, 4, 6), (20, 10, 9)),
    *((_chance.randint(2, 14), _chance.randint(2, 10), _chance.randint(1, 9)) for _ in range(20)),
]


def meetings(tables, entrants):
    met = Counter(
        pair
        for table in tables
        for pair in combinations(sorted(each for each in table if each is not None), 2)
    )
    return [met[pair] for pair in combinations(range(entrants), 2)]


@pytest.mark.parametrize(("entrants", "seats", "matches"), SIZES)
def test_everybody_plays_the_same_number_with_seats_and_rivals_spread(entrants, seats, matches):
    tables = schedule(entrants, seats, matches, Random(matches))

    for entrant in range(entrants):
        assert all(table.count(entrant) <= 1 for table in tables)
        by_seat = [sum(table[seat] == entrant for table in tables) for seat in range(seats)]
        assert sum(by_seat) == matches
        assert max(by_seat) - min(by_seat) <= 1
    met = meetings(tables, entrants)
    assert max(met) - min(met) <= (1 if seats == 2 else 4)
    spare = sum(table.count(None) for table in tables)
    assert spare == max(matches * (seats - entrants), -entrants * matches % seats)


@pytest.mark.parametrize("entrants", range(2, 12))
def test_two_seats_make_whole_round_robins(entrants):
    tables = schedule(entrants, 2, 2 * (entrants - 1), Random(0))

    assert set(meetings(tables, entrants)) == {2}


def test_nine_at_tables_of_three_each_meet_once_in_four_matches():
    assert set(meetings(schedule(9, 3, 4, Random(0)), 9)) == {1}
