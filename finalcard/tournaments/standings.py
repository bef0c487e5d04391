"""The standings, and what can honestly be said of them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from finalcard.common.intervals import wilson
from finalcard.players import sanctions
from finalcard.tournaments import entries
from finalcard.tournaments.models import FINISHED, OPEN, REMOVED, UNCOUNTED, Entrant, Tournament


class Line(NamedTuple):
    entrant: Entrant
    is_out: bool
    played: int
    wins: int
    forfeits: int
    rank: int = 0

    @property
    def score(self) -> float:
        return self.wins / self.played if self.played else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.wins, self.played) if self.played else (0.0, 1.0)

    @property
    def state(self) -> str:
        """A ban is nobody else's business."""
        return self.entrant.out or (REMOVED if self.is_out else self.entrant.state)


def of(tournament: Tournament) -> list[Line]:
    entrants = list(tournament.entrants.select_related("player__user").order_by("id"))
    barred = sanctions.barred_from(entries.active().filter(tournament=tournament))
    out = [entrant.id for entrant in entrants if entrant.out]
    left_out = tournament.fixtures.filter(
        entrants__overlap=out, annulled=False, results__contains=[UNCOUNTED]
    )
    uncounted = [
        id
        for seated, results in left_out.values_list("entrants", "results")
        for id, result in zip(seated, results, strict=True)
        if result == UNCOUNTED
    ]
    return ranked(entrants, tournament.matches, set(barred.values_list("id", flat=True)), uncounted)


def ranked(
    entrants: Sequence[Entrant],
    matches: int,
    barred: Collection[int] = (),
    uncounted: Sequence[int] = (),  # an entrant's id for each match of theirs that is left out
) -> list[Line]:
    """Whoever dropped out forfeits what they did not play, and comes after those who stayed."""
    lines = []
    for each in entrants:
        unplayed = matches - each.played - uncounted.count(each.id) if each.out else 0
        is_out = bool(each.out) or each.id in barred
        lines.append(
            Line(each, is_out, each.played + unplayed, each.wins, each.forfeits + unplayed)
        )
    lines.sort(key=_place)
    places = [_place(line) for line in lines]
    return [line._replace(rank=places.index(_place(line)) + 1) for line in lines]


def leaders(lines: Sequence[Line]) -> list[Line]:
    """The first, with all whose intervals overlap its own: any of them may be the best."""
    stayed = [line for line in lines if not line.is_out]
    return [line for line in stayed if line.interval[1] >= stayed[0].interval[0]]


def verdict(tournament: Tournament, lines: Sequence[Line], names: Sequence[str]) -> str:
    """`names` are those of `leaders(lines)`."""
    is_over = tournament.status == FINISHED
    if tournament.status == OPEN:
        return "It has not started."
    if not tournament.started_at:
        return "It was called off."
    if not names:
        return "Nobody stayed in."
    if not any(line.played for line in lines if not line.is_out):
        return "No match was counted." if is_over else "No match has been counted yet."
    if sum(not line.is_out for line in lines) == 1:
        return f"Only {names[0]} stayed in."
    if len(names) == 1:
        return f"{names[0]} {'won' if is_over else 'leads'} by more than luck would explain."
    who = f"{len(names)} entrants" if names[3:] else f"{', '.join(names[:-1])} and {names[-1]}"
    yet = "" if is_over else " yet"
    return f"The leaders cannot be told apart{yet}: any of {who} may be the best."


def _place(line: Line) -> tuple[bool, float]:
    return line.is_out, -line.score
