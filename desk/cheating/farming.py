"""Judges whether one player is being fed wins by another. It reads no database."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import sqrt
from typing import NamedTuple
from uuid import UUID

from desk.cheating.flags import Flag, share
from finalcard.common.plurals import counted
from finalcard.engine import seating
from finalcard.engine.outcomes import DRAW, LOSS, WIN

LATEST, RIVALS = 200, 5  # how many of a player's matches are read, and of their rivals judged
REGULAR = 3  # meetings; guests who were met less often are judged as one rival

# A strong player often beats a weak one a dozen times running, so that is odd only if the loser
# holds their own elsewhere.
ONE_SIDED_WINS, IF_ABLE, ONE_SIDED_SHARE = 30, 12, 0.96
FEWEST_WON_ELSEWHERE = 3
FEWEST_DECLINED, MARGIN, DEVIATIONS = 8, 0.10, 3.0
LONG_MATCH = 200  # chances to decline; one such match can be worth thousands of points
# Somebody with few other matches is taken to decline about this often, as if seen on so many turns.
ORDINARY, ORDINARY_TURNS = 0.10, 20
MOST_USUAL = 0.30  # or a helper could hide by declining against everybody


class Played(NamedTuple):
    """One player's result in one match. The counts are None if its log has not been read."""

    match_id: UUID
    player_id: UUID
    outcome: str
    ranked: bool
    moves: int | None
    moved_for: int | None
    chances: int | None
    declined: int | None


Meeting = tuple[Played, Played]  # one's own result, and the rival's


class Rate(NamedTuple):
    declined: int
    chances: int

    @classmethod
    def of(cls, results: Collection[Played]) -> "Rate":
        return cls(
            sum(each.declined or 0 for each in results), sum(each.chances or 0 for each in results)
        )

    def __str__(self) -> str:
        return share(self.declined, self.chances) if self.chances else "no such turn"


@dataclass(slots=True)
class Sample:
    """All that is known for judging some players."""

    latest: dict[UUID, list[Played]] = field(default_factory=dict)  # by player
    tables: dict[UUID, list[Played]] = field(default_factory=dict)  # by match
    guests: set[UUID] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Rivalry:
    """Two players' meetings, told from the side of the one who won more of them."""

    winner: UUID
    loser: UUID | None  # None for all the guests whom the winner met only once or twice
    met: int
    won: list[UUID]  # the ranked wins, since no other gains anything
    lost: int  # ranked or not, or resigning would make a record look one-sided
    here: Rate  # how the loser played in these meetings
    elsewhere: Rate
    unread: int
    unranked: int = 0  # wins, such as by forfeit
    won_elsewhere: int = 0  # by the loser
    lost_elsewhere: int = 0

    @property
    def usual(self) -> float:
        declined, chances = self.elsewhere
        return min((declined + ORDINARY * ORDINARY_TURNS) / (chances + ORDINARY_TURNS), MOST_USUAL)

    @property
    def is_loser_able(self) -> bool:
        return self.won_elsewhere >= max(FEWEST_WON_ELSEWHERE, self.lost_elsewhere)

    @property
    def is_one_sided(self) -> bool:
        wins, fewest = len(self.won), IF_ABLE if self.is_loser_able else ONE_SIDED_WINS
        return wins >= fewest and wins >= ONE_SIDED_SHARE * (wins + self.lost)

    @property
    def is_held_back(self) -> bool:
        """The loser declined more than their habit allows for, by more than luck would explain."""
        if len(self.won) <= self.lost or not _is_enough(self.met, self.here.chances):
            return False
        allowed, (declined, chances) = self.usual + MARGIN, self.here
        luck = DEVIATIONS * sqrt(chances * allowed * (1 - allowed))
        return declined >= FEWEST_DECLINED and declined > chances * allowed + luck

    def flags(self, names: Mapping[UUID, str]) -> list[Flag]:
        winner = names[self.winner]
        loser = names[self.loser] if self.loser else "guests who were met only once or twice"
        found = []
        if self.is_one_sided:
            decided = share(len(self.won), len(self.won) + self.lost)
            reason = f"{winner} won {decided} decided matches against {loser}"
            if self.is_loser_able:
                others = share(self.won_elsewhere, self.won_elsewhere + self.lost_elsewhere)
                reason += f", who won {others} other matches"
            found.append(Flag("One-sided", f"{reason}."))
        if self.is_held_back:
            reason = f"Against {winner}, {loser} declined a playable card on {self.here} turns. "
            if self.elsewhere.chances:
                reason += f"In their other matches it was {self.elsewhere}."
            else:
                reason += f"With no other play to go by, {ORDINARY:.0%} is taken as ordinary."
            found.append(Flag("Cards held back", reason))
        return found


def meetings_of(player: UUID, sample: Sample) -> dict[UUID, list[Meeting]]:
    """By rival. A voided or undecided match is no meeting."""
    found = defaultdict(list)
    for own in sample.latest[player]:
        for other in sample.tables[own.match_id]:
            if other.player_id != player and DRAW not in (own.outcome, other.outcome):
                found[other.player_id].append((own, other))
    return found


def closest(player: UUID, sample: Sample) -> list[UUID]:
    """The rivals whose own latest matches `rivalries` needs: the most beaten, or lost to."""
    met = meetings_of(player, sample)
    known = [
        rival
        for rival, meetings in met.items()
        if _is_enough(len(meetings), max(each.chances or 0 for each in meetings[0]))
    ]
    return sorted(known, key=lambda rival: -abs(_lead(met[rival])))[:RIVALS]


def rivalries(player: UUID, sample: Sample) -> list[Rivalry]:
    met = meetings_of(player, sample)
    found = [between(player, rival, sample) for rival in closest(player, sample)]
    passing = [rival for rival in met if rival in sample.guests and len(met[rival]) < REGULAR]
    if len(passing) >= REGULAR:
        meetings = [meeting for rival in passing for meeting in met[rival]]
        found.append(_rivalry(player, None, meetings, []))
    return found


def between(player: UUID, rival: UUID, sample: Sample) -> Rivalry:
    meetings = meetings_of(player, sample).get(rival, [])
    if _lead(meetings) < 0:
        player, rival, meetings = rival, player, [(other, own) for own, other in meetings]
    together = {own.match_id for own, _other in meetings}
    others = [each for each in sample.latest[rival] if each.match_id not in together]
    return _rivalry(player, rival, meetings, others)


def won_by_stand_in(results: Iterable[Played]) -> list[UUID]:
    """Ranked wins that would not be today: they began under release 1.0.0's rules."""
    return [
        each.match_id
        for each in results
        if each.ranked
        and each.outcome == WIN
        and not seating.is_own_work(each.moves or 0, each.moved_for or 0)
    ]


def stand_in_flags(matches: Sequence[UUID]) -> list[Flag]:
    reason = (
        "A stand-in or the timer made more than a quarter of the moves in"
        f" {counted(len(matches), 'ranked win')}, from before such matches were unranked."
    )
    return [Flag("Won by a stand-in", reason)] if matches else []


def _is_enough(meetings: int, chances: int) -> bool:
    return meetings > 1 or chances >= LONG_MATCH


def _rivalry(
    winner: UUID, loser: UUID | None, meetings: Sequence[Meeting], others: Collection[Played]
) -> Rivalry:
    theirs, won = [other for _own, other in meetings], _gained(meetings)
    return Rivalry(
        winner,
        loser,
        met=len({own.match_id for own, _other in meetings}),
        won=won,
        lost=len(_ending(meetings, LOSS, WIN)),
        here=Rate.of(theirs),
        elsewhere=Rate.of(others),
        unread=len({each.match_id for each in theirs if each.chances is None}),
        unranked=len(_ending(meetings, WIN, LOSS)) - len(won),
        won_elsewhere=sum(each.outcome == WIN and each.ranked for each in others),
        lost_elsewhere=sum(each.outcome == LOSS for each in others),
    )


def _ending(meetings: Iterable[Meeting], *outcomes: str) -> list[UUID]:
    found = (own.match_id for own, other in meetings if (own.outcome, other.outcome) == outcomes)
    return list(dict.fromkeys(found))


def _gained(meetings: Iterable[Meeting]) -> list[UUID]:
    return _ending((meeting for meeting in meetings if meeting[0].ranked), WIN, LOSS)


def _lead(meetings: Sequence[Meeting]) -> float:
    """Unranked wins count for so little that they only settle a tie."""
    turned = [(other, own) for own, other in meetings]
    any_wins = len(_ending(meetings, WIN, LOSS)) - len(_ending(turned, WIN, LOSS))
    return len(_gained(meetings)) - len(_gained(turned)) + any_wins / (LATEST + 1)
