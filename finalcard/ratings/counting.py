"""Which rivals count for a player, so that neither a friend nor fresh guests can lift them.

It is decided before a match is played, so it drops wins and losses alike.
"""

from collections.abc import Hashable, Mapping, Sequence, Set
from typing import TypeVar

Who = TypeVar("Who", bound=Hashable)

RECENT, MOST_MEETINGS, NEWCOMER_MATCHES = 30, 3, 5
MET_OFTEN, NEWCOMER = "met_often", "newcomer"


def objection(player: Who, rival: Who, recent: Mapping[Who, Sequence[Set[Who]]]) -> str | None:
    """Why `rival` does not count for `player`, if they do not.

    `recent` has, for each of the two, the rivals who counted in each of their last `RECENT`
    matches in which any did. That window moves only by meeting other people, and never with time.
    """
    own, theirs = recent[player], recent[rival]
    meetings = max(sum(rival in met for met in own), sum(player in met for met in theirs))
    if meetings >= MOST_MEETINGS:
        return MET_OFTEN
    return NEWCOMER if len(theirs) < NEWCOMER_MATCHES <= len(own) else None
