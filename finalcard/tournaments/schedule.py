"""Who plays whom, and in which seat. Entrants are numbered from 0, and None is a spare seat.

Everybody plays exactly the same number of matches, and has each seat as often as any other, to
within one. Rivals are as even as that at two seats, and nearly so at more.
"""

from itertools import permutations
from operator import add
from random import Random

Table = list[int | None]

SWAPS_PER_SEAT, MOST_SWAPS = 150, 30_000  # tried; a long schedule evens itself out without them


def schedule(entrants: int, seats: int, matches: int, chance: Random) -> list[Table]:
    if entrants <= seats:
        groups = [list(range(entrants)) for _ in range(matches)]
    elif seats == 2:
        groups = _round_robins(entrants, matches)
    else:
        groups = _mixed(entrants, seats, matches, chance)
    drawn = chance.sample(range(entrants), entrants)  # so that joining first gains nothing
    return _seated([[drawn[each] for each in group] for group in groups], seats, chance)


def _round_robins(entrants: int, matches: int) -> list[list[int]]:
    """With everybody in a ring, each plays their neighbours at one distance, then the next."""
    whole, rest = divmod(matches, entrants - 1)
    groups = []
    for rivals in [entrants - 1] * whole + [rest]:
        for distance in range(1, rivals // 2 + 1):
            order = (*range(0, entrants, 2), *range(1, entrants, 2))
            groups += [[each, (each + distance) % entrants] for each in order]
        if rivals % 2:
            half = entrants // 2
            groups += [[each, each + half] for each in range(half)]
            groups += [[entrants - 1]] * (entrants % 2)
    return groups


def _mixed(entrants: int, seats: int, matches: int, chance: Random) -> list[list[int]]:
    """Of those who have played least, each seat goes to whoever has met that table least."""
    met = [[0] * entrants for _ in range(entrants)]
    groups: list[list[int]] = [[]]
    known = [0] * entrants
    for _ in range(matches):
        waiting = chance.sample(range(entrants), entrants)
        while waiting:
            group = groups[-1]
            chosen = min((each for each in waiting if each not in group), key=known.__getitem__)
            waiting.remove(chosen)
            group.append(chosen)
            known = list(map(add, known, met[chosen]))
            if len(group) == seats:
                _count(met, group, 1)
                groups.append([])
                known = [0] * entrants
    _count(met, groups[-1], 1)
    groups = [group for group in groups if group]
    _even_out(groups, met, min(SWAPS_PER_SEAT * entrants * matches, MOST_SWAPS), chance)
    return groups


def _count(met: list[list[int]], group: list[int], times: int) -> None:
    for one, other in permutations(group, 2):
        met[one][other] += times


def _even_out(groups: list[list[int]], met: list[list[int]], tries: int, chance: Random) -> None:
    """Swaps two entrants between nearby tables, unless that makes the meetings less even."""
    for _ in range(tries):
        first = chance.randrange(len(groups))
        here, there = groups[first], chance.choice(groups[first : first + len(met)])
        one, other = chance.choice(here), chance.choice(there)
        if one in there or other in here:
            continue
        stay_here, stay_there = set(here) - {one, *there}, set(there) - {other, *here}
        # A quarter of the change in the sum of the squares of `met`.
        change = sum(met[other][each] - met[one][each] + 1 for each in stay_here)
        change += sum(met[one][each] - met[other][each] + 1 for each in stay_there)
        if change <= 0:
            for group, leaving, coming in ((here, one, other), (there, other, one)):
                _count(met, group, -1)
                group[group.index(leaving)] = coming
                _count(met, group, 1)


def _seated(groups: list[list[int]], seats: int, chance: Random) -> list[Table]:
    """Gives an entrant each seat once in every run of that many matches.

    That is colouring the edges between runs and tables, which König's theorem says can be done.
    """
    Run = dict[int, int]  # the table at which an entrant has each seat
    tables: list[dict[int, tuple[int, Run]]] = [{} for _ in groups]
    runs: dict[int, Run] = {}
    for number, group in enumerate(groups):
        for entrant in chance.sample(group, len(group)):
            if len(run := runs.setdefault(entrant, {})) == seats:
                run = runs[entrant] = {}
            unused = [seat for seat in range(seats) if seat not in run]
            empty = [seat for seat in range(seats) if seat not in tables[number]]
            seat = chance.choice([each for each in unused if each in empty] or unused)
            # Whoever has that seat here takes an empty one, and gives way where they had that.
            spare, at, sitter = empty[0], number, (entrant, run)
            run[seat] = number
            while ousted := tables[at].get(seat):
                tables[at][seat], tables[at][spare] = sitter, ousted
                theirs = ousted[1]
                following, theirs[spare] = theirs.get(spare), at
                if following is None:
                    del theirs[seat]
                    break
                at, sitter = following, tables[following].pop(spare)
                theirs[seat] = at
            else:
                tables[at][seat] = sitter
    return [[table[n][0] if n in table else None for n in range(seats)] for table in tables]
