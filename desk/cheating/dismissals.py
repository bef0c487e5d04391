"""Dismissing a flag. The evidence is worked out afresh each time, so only the log remembers."""

from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q

from desk.models import DISMISSED, MATCH, PLAYER, Act
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from finalcard.matches.models import Match

FLAG_DISMISSED = "flag_dismissed"


class Dismissal(NamedTuple):
    act: Act
    later: int  # how many of the flag's matches have ended since
    is_of_flag: bool  # and not of a case that may have been about something else

    @property
    def stands(self) -> bool:
        return self.is_of_flag and not self.later


def on_wins(player: UUID, wins: Collection[UUID]) -> Dismissal | None:
    return _latest(player, wins, Q(kind=FLAG_DISMISSED, player_id=player, match=None))


def on_attempt(player: UUID | None, attempt: UUID) -> Dismissal | None:
    """Nobody else plays in an attempt, so a case on it can only be about how it was played."""
    by_case = Q(kind=DISMISSED, case__kind=MATCH)
    return _latest(player, [attempt], Q(match=attempt) & (Q(kind=FLAG_DISMISSED) | by_case))


@transaction.atomic
def dismiss(
    player: UUID,
    matches: Collection[UUID],
    staff: Staff,
    *,
    attempt: UUID | None,
    reason: str,
    seen: str | None = None,
) -> Act:
    """The flags on one Daily `attempt`, or else on the player's wins. `matches` are behind them."""
    behind = Match.objects.filter(id__in=matches).prefetch_related("seats")
    conflicts = (staff.conflict_with(player), *(staff.clearance(each).conflict for each in behind))
    if conflict := next(filter(None, conflicts), None):
        raise PermissionDenied(conflict)
    Subject(player=player).hold(seen)
    return Act.objects.create(
        kind=FLAG_DISMISSED, player_id=player, match_id=attempt, reason=reason, **staff.signature
    )


def _latest(player: UUID | None, matches: Collection[UUID], of_flag: Q) -> Dismissal | None:
    of_case = Q(kind=DISMISSED, case__kind=MATCH, match__in=matches)
    if player:
        of_case |= Q(kind=DISMISSED, case__kind=PLAYER, player_id=player)
    for about in (of_flag, of_case):
        if act := Act.objects.filter(about).order_by("created_at", "id").last():
            weighed = Match.objects.filter(id__in=matches, ended_at__lte=act.created_at).count()
            if weighed:
                return Dismissal(act, len(matches) - weighed, about is of_flag)
    return None
