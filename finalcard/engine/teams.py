"""Who is on whose side. Home of `teams`."""

from finalcard.engine.setup import Setup


def side(setup: Setup, seat: int) -> tuple[int, ...]:
    """`seat` and its teammates, who win together and see each other's hands."""
    if setup.options.teams:
        return tuple(range(seat % 2, len(setup.levels), 2))
    return (seat,)


def seated_together(setup: Setup) -> list[tuple[int, ...]]:
    """The groups of seats that a lot fills: each team's, or the whole table."""
    if setup.options.teams:
        return [side(setup, 0), side(setup, 1)]
    return [tuple(range(len(setup.levels)))]


def rivals(setup: Setup, seat: int) -> tuple[int, ...]:
    own = side(setup, seat)
    return tuple(other for other in range(len(setup.levels)) if other not in own)
