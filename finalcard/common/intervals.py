"""How sure a share of wins is."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson(wins: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a win rate."""
    centre = (wins + Z_95**2 / 2) / (trials + Z_95**2)
    half = Z_95 * math.sqrt(wins * (trials - wins) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return max(0.0, centre - half), min(1.0, centre + half)
