"""The arithmetic of a rating. It needs no database, so the fitting uses it as it is."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from openskill.models import BradleyTerryFull

WON, LOST, GAVE_UP = range(3)  # a seat's place
DRIFT = 3.0  # added to sigma before each match, in quadrature, since people improve
RANKED_MARGIN = 180


class Skill(NamedTuple):
    mu: float = 1500.0
    sigma: float = 150.0

    @property
    def rating(self) -> int:
        return round(self.mu)

    @property
    def margin(self) -> int:
        return round(2 * self.sigma)

    @property
    def is_established(self) -> bool:
        return self.margin <= RANKED_MARGIN


class Fit(NamedTuple):
    beta: float  # the luck in one match, in points of rating
    gamma: float  # how fast the margin narrows


# From `manage.py fit_ratings`.
FITS = {"duel": Fit(150, 1.0), "four": Fit(325, 0.8)}


class Meeting(NamedTuple):
    """A match, as one player's rating takes it: a win over each of `rivals`, or a loss to each."""

    won: bool
    rivals: tuple[Skill, ...]


def compared(seat: int, places: Mapping[int, int], rivals: Iterable[int]) -> tuple[bool, list[int]]:
    """Whether the seat won, and which of `rivals` it beat or lost to. Losers are not compared."""
    place, best = places[seat], min(places.values())
    if place == GAVE_UP:
        return False, list(rivals)
    won = place == best
    return won, [rival for rival in rivals if (places[rival] == best) != won]


def meeting(
    seat: int, places: Mapping[int, int], rivals: Iterable[int], skills: Mapping[int, Skill]
) -> Meeting | None:
    won, met = compared(seat, places, rivals)
    return Meeting(won, tuple(skills[rival] for rival in met)) if met else None


def after(before: Skill, met: Meeting, fit: Fit) -> Skill:
    model = _model(fit)
    teams = [[model.rating(*skill)] for skill in (before, *met.rivals)]
    [own], *_rivals = model.rate(teams, ranks=[1 - met.won, *[int(met.won)] * len(met.rivals)])
    return Skill(own.mu, own.sigma)


@cache
def _model(fit: Fit) -> BradleyTerryFull:
    return BradleyTerryFull(beta=fit.beta, tau=DRIFT, gamma=lambda *_match: fit.gamma)
