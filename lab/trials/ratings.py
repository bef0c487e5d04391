"""Fitting each pool's rating to bots of known strength, and checking it on other matches."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from statistics import fmean, median
from typing import Any, NamedTuple

from bots_worker import arena
from finalcard.engine.setup import LEVELS
from finalcard.ratings import counting, skill
from finalcard.ratings.skill import LOST, WON, Fit, Skill
from finalcard.rooms.pools import POOLS

MATCHES_A_PLAYER, FEWEST_OF_A_LEVEL = 120, 5
LEAGUES = 2  # each deals the same matches out to its players in another way
FIRST_TRY, MOST = Fit(150, 1.0), Fit(1000, 1.0)  # a gamma of 1 is a plain Bayesian update
BETA_STEP, GAMMA_STEP = 25, 0.2
BAND = 0.1


class Played(NamedTuple):
    levels: tuple[str, ...]
    winner: int


@dataclass(frozen=True)
class Trial:
    pool: str
    seed: str

    def play(self, number: int) -> Played:
        pool, seed = POOLS[self.pool], arena.seed_for("ratings", self.pool, self.seed, number)
        levels = Random(seed).choices(LEVELS, k=pool.seats)
        _events, state = arena.play_out(pool.setup(levels), seed)
        return Played(tuple(levels), state.winners[0])


class Rated(NamedTuple):
    """One seat, before one match."""

    level: str
    skill: Skill
    played: int
    chance: float
    won: bool


def chances(skills: Sequence[Skill], fit: Fit) -> list[float]:
    """By the curve that ratings are updated on. OpenSkill's `predict_win` has a steeper one."""

    def odds(rival: Skill, own: Skill) -> float:
        spread = math.hypot(own.sigma, rival.sigma, fit.beta, fit.beta)
        return math.exp((rival.mu - own.mu) / spread)

    shares = [1 / sum(odds(rival, own) for rival in skills) for own in skills]
    return [share / sum(shares) for share in shares]


def league(matches: Sequence[Played], fit: Fit, number: int) -> Iterator[Rated]:
    """Each seat goes to a player who always plays at its level. The service's rules rate them."""
    chance, seats = Random(number), len(matches[0].levels)
    of_a_level = max(FEWEST_OF_A_LEVEL, len(matches) * seats // MATCHES_A_PLAYER // len(LEVELS))
    skills: dict[tuple[str, int], Skill] = defaultdict(Skill)
    played: dict[tuple[str, int], int] = defaultdict(int)
    recent: dict[tuple[str, int], list[set[tuple[str, int]]]] = defaultdict(list)
    for levels, winner in chance.sample(matches, len(matches)):
        players = list(zip(levels, chance.sample(range(of_a_level), seats), strict=True))
        before = [skills[player] for player in players]
        places = {seat: WON if seat == winner else LOST for seat in range(seats)}
        counted = [
            [
                seat
                for seat, rival in enumerate(players)
                if rival != player and not counting.objection(player, rival, recent)
            ]
            for player in players
        ]
        for seat, (player, to_win) in enumerate(zip(players, chances(before, fit), strict=True)):
            yield Rated(levels[seat], before[seat], played[player], to_win, seat == winner)
            if rivals := {players[rival] for rival in counted[seat]}:
                recent[player] = [*recent[player], rivals][-counting.RECENT :]
            if met := skill.meeting(seat, places, counted[seat], dict(enumerate(before))):
                skills[player] = skill.after(before[seat], met, fit)
                played[player] += 1


def fitted(matches: Sequence[Played]) -> Fit:
    """The fit under which the winners were likeliest, found by climbing a step at a time."""

    @cache
    def loss(fit: Fit) -> float:
        return -fmean(math.log(seat.chance) for seat in _leagues(matches, fit) if seat.won)

    def around(fit: Fit) -> list[Fit]:
        steps = ((0, 0), (BETA_STEP, 0), (-BETA_STEP, 0), (0, GAMMA_STEP), (0, -GAMMA_STEP))
        near = [Fit(fit.beta + beta, round(fit.gamma + gamma, 2)) for beta, gamma in steps]
        return [it for it in near if 0 < it.beta <= MOST.beta and 0 < it.gamma <= MOST.gamma]

    fit = FIRST_TRY
    while (better := min(around(fit), key=loss)) != fit:
        fit = better
    return fit


def strengths(matches: Sequence[Played]) -> dict[str, float]:
    """Each level's most likely strength, in log odds about the mean, by Zermelo's iteration."""
    wins = {level: 1 + sum(it.levels[it.winner] == level for it in matches) for level in LEVELS}
    worth = dict.fromkeys(LEVELS, 1.0)
    for _ in range(100):
        exposure = dict.fromkeys(LEVELS, 1e-9)
        for levels, _winner in matches:
            total = sum(worth[level] for level in levels)
            for level in levels:
                exposure[level] += 1 / total
        worth = {level: wins[level] / exposure[level] for level in LEVELS}
    mean = fmean(map(math.log, worth.values()))
    return {level: math.log(worth[level]) - mean for level in LEVELS}


def checked(matches: Sequence[Played], fit: Fit) -> dict[str, Any]:
    seats = _leagues(matches, fit)
    truth, ranked = strengths(matches), [seat for seat in seats if seat.skill.is_established]
    by_band = defaultdict(list)
    for seat in seats:
        by_band[int(seat.chance / BAND)].append(seat)
    bands = [
        {
            "from": number * BAND,
            "to": (number + 1) * BAND,
            "seats": len(band),
            "predicted": fmean(seat.chance for seat in band),
            "won": fmean(seat.won for seat in band),
        }
        for number, band in sorted(by_band.items())
    ]
    par = 1 / len(matches[0].levels)
    return {
        "bands": bands,
        "calibration_error": sum(abs(it["predicted"] - it["won"]) * it["seats"] for it in bands)
        / len(seats),
        "brier": fmean((seat.chance - seat.won) ** 2 for seat in seats),
        "brier_of_par": par * (1 - par),
        "within_margin": fmean(abs(error) <= 2 for error in _errors(seats, truth, fit)),
        "ranked_after": min((seat.played for seat in ranked), default=None),
        "levels": [
            {
                "level": level,
                "strength": _true_rating(truth[level], fit),
                "rating": round(median(found)) if found else None,
            }
            for level in LEVELS
            for found in [[seat.skill.rating for seat in ranked if seat.level == level]]
        ],
    }


def _leagues(matches: Sequence[Played], fit: Fit) -> list[Rated]:
    return [seat for number in range(LEAGUES) for seat in league(matches, fit, number)]


def _scale(beta: float) -> float:
    """The points of rating in one unit of log odds, between players who have just been ranked."""
    return math.sqrt(2) * math.hypot(beta, skill.RANKED_MARGIN / 2)


def _true_rating(strength: float, fit: Fit) -> int:
    return round(Skill().mu + strength * _scale(fit.beta))


def _errors(seats: Sequence[Rated], truth: dict[str, float], fit: Fit) -> Iterator[float]:
    """In sigmas."""
    return ((it.skill.mu - _true_rating(truth[it.level], fit)) / it.skill.sigma for it in seats)
