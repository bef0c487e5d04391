"""Bans, mutes and reset names, as requests meet them. The desk imposes them."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

from finalcard import hooks
from finalcard.common import clock, db, names, problems
from finalcard.common.problems import Problem
from finalcard.players.models import BAN, MUTE, Player, Sanction

M = TypeVar("M", bound=Model)

# The condition on `players_sanction ban`, for statements that are given `now`.
_IN_FORCE = "(ban.until IS NULL OR ban.until > %(now)s)"
BAN_IN_FORCE = f"ban.kind = '{BAN}' AND {_IN_FORCE}"
_TERMS = f"""
    SELECT reason, until FROM players_sanction ban
    WHERE player_id = %(player)s AND kind = %(kind)s AND {_IN_FORCE}
"""

CODES = {BAN: "banned", MUTE: "muted"}


class Terms(NamedTuple):
    kind: str
    reason: str
    until: datetime | None

    def refusal(self, **extra: Any) -> Problem:
        code, until = CODES[self.kind], self.until and clock.stamp(self.until)
        lasting = f"until {self.until:%Y-%m-%d %H:%M} UTC" if self.until else "for good"
        detail = f"You are {code} {lasting}. The reason given: {self.reason}"
        return Problem(403, code, detail, reason=self.reason, until=until, **extra)


def in_force() -> QuerySet[Sanction]:
    """Nothing has to run for a sanction to end."""
    return Sanction.objects.filter(Q(until=None) | Q(until__gt=clock.now()))


def require_free(player: UUID, kind: str, /, **extra: str) -> None:
    """`extra` is added to the refusal."""
    if found := db.query(_TERMS, {"player": player, "kind": kind, "now": clock.now()}):
        raise Terms(kind, *found[0]).refusal(**extra)


def require_may_be_called(player: UUID, name: str, field: str) -> None:
    require_free(player, MUTE)  # a name is a way to speak too
    if any(map(names.shapes(name).resembles, _reset_names(player))):
        detail = "An admin has reset this name, or one that looks like it. Choose another."
        raise problems.invalid(field, detail)


def seat_names(player: UUID, typed: Sequence[str]) -> list[str]:
    """Those that they may not use come back empty. A refusal would keep them from playing."""
    if not any(typed) or in_force().filter(player_id=player, kind=MUTE).exists():
        return [""] * len(typed)
    reset = _reset_names(player)
    return ["" if any(map(names.shapes(name).resembles, reset)) else name for name in typed]


def in_good_standing(entries: QuerySet[M]) -> QuerySet[M]:
    """A ranking without the banned and the deactivated. Their lines are kept for their return."""
    return entries.exclude(player_id__in=_banned()).exclude(player_id__in=_deactivated())


def barred_from(entries: QuerySet[M]) -> QuerySet[M]:
    """What `in_good_standing` leaves out."""
    return entries.filter(player_id__in=barred())


def barred() -> QuerySet[Any, Any]:
    """The ids of the banned and the deactivated."""
    return _banned().union(_deactivated())


def _reset_names(player: UUID) -> list[names.Shapes]:
    return [names.shapes(name) for found in hooks.run(hooks.NAMING, player) for name in found]


def _banned() -> QuerySet[Any, Any]:
    return in_force().filter(kind=BAN).values("player_id")


def _deactivated() -> QuerySet[Any, Any]:
    return Player.objects.filter(user__is_active=False).values("id")
