"""What a ranked match earns, and the levels that it adds up to."""

from math import isqrt

FOR_FINISHING, FOR_A_WIN, FOR_A_ROUND = 10, 40, 5
POINTS_PER_XP = 10
LEVEL_STEP = 100  # level 2 takes this much, and each later level this much more than the last


def for_match(finished: bool, won: bool, rounds_won: int, points: int) -> int:
    return (
        FOR_FINISHING * finished
        + FOR_A_WIN * won
        + FOR_A_ROUND * rounds_won
        + points // POINTS_PER_XP
    )


def needed_for(level: int) -> int:
    return LEVEL_STEP * level * (level - 1) // 2


def level_at(xp: int) -> int:
    """The highest level whose `needed_for` is `xp` or less."""
    return (1 + isqrt(1 + 8 * (xp // LEVEL_STEP))) // 2
