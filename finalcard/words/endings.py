"""How a round or a match ended, whether an event or a view tells of it."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from finalcard.words.cast import Cast


def round_won(cast: Cast, winners: Sequence[int], number: int, points: int) -> str:
    if len(winners) == 1:
        yours = ngettext(
            "You won round {round} and scored {count} point.",
            "You won round {round} and scored {count} points.",
            points,
        )
        theirs = ngettext(
            "{name} won round {round} and scored {count} point.",
            "{name} won round {round} and scored {count} points.",
            points,
        )
    else:
        yours = ngettext(
            "You and {names} won round {round} and scored {count} point each.",
            "You and {names} won round {round} and scored {count} points each.",
            points,
        )
        theirs = ngettext(
            "{names} won round {round} and scored {count} point each.",
            "{names} won round {round} and scored {count} points each.",
            points,
        )
    return _of(cast.as_winners(), winners, yours, theirs, round=number, count=points)


def match_won(cast: Cast, winners: Sequence[int], points: int, *, forfeit: bool) -> str:
    if forfeit and len(winners) == 1:
        yours, theirs = _("You won the match by forfeit."), _("{name} won the match by forfeit.")
    elif forfeit:
        yours = _("You and {names} won the match by forfeit.")
        theirs = _("{names} won the match by forfeit.")
    elif len(winners) == 1:
        yours = ngettext(
            "You won the match with {count} point.",
            "You won the match with {count} points.",
            points,
        )
        theirs = ngettext(
            "{name} won the match with {count} point.",
            "{name} won the match with {count} points.",
            points,
        )
    else:
        yours = ngettext(
            "You and {names} won the match with {count} point.",
            "You and {names} won the match with {count} points.",
            points,
        )
        theirs = ngettext(
            "{names} won the match with {count} point.",
            "{names} won the match with {count} points.",
            points,
        )
    return _of(cast.as_winners(), winners, yours, theirs, count=points)


def abandoned(cast: Cast, reason: str, losers: Sequence[int]) -> str:
    why = {
        "idle": _("The match was abandoned, because nobody had moved for too long."),
        "resigned": _("The match ended, with nobody left to play it."),
        "voided": _("An admin voided the match."),
        "event_limit": _("The match was abandoned, because its log reached the limit."),
    }[reason]
    if not losers:
        return why
    if len(losers) == 1:
        yours, theirs = _("You took the loss."), _("{name} took the loss.")
    else:
        yours, theirs = _("You and {names} took the loss."), _("{names} took the loss.")
    return f"{why} {_of(cast, losers, yours, theirs)}"


def _of(cast: Cast, seats: Sequence[int], yours: str, theirs: str, **values: object) -> str:
    if len(seats) == 1:
        return cast.about(seats[0], yours, theirs, **values)
    return cast.together(seats, yours, theirs, **values)
