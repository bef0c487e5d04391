"""Bans and mutes, as requests meet them. The desk imposes them, and keeps their history."""

from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Q, QuerySet

from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.players.models import BAN, MUTE, Sanction

# The condition on `players_sanction ban`, for statements that are given `now`.
BAN_IN_FORCE = f"ban.kind = '{BAN}' AND (ban.until IS NULL OR ban.until > %(now)s)"

CODES = {BAN: "banned", MUTE: "muted"}


class Terms(NamedTuple):
    kind: str
    reason: str
    until: datetime | None

    def refusal(self) -> Problem:
        code, until = CODES[self.kind], self.until and clock.stamp(self.until)
        lasting = f"until {self.until:%Y-%m-%d %H:%M} UTC" if self.until else "for good"
        detail = f"You are {code} {lasting}. The reason given: {self.reason}"
        return Problem(403, code, detail, reason=self.reason, until=until)


def in_force() -> QuerySet[Sanction]:
    """Nothing has to run for a sanction to end."""
    return Sanction.objects.filter(Q(until=None) | Q(until__gt=clock.now()))


def require_free(player: UUID, kind: str) -> None:
    if sanction := in_force().filter(player_id=player, kind=kind).first():
        raise Terms(kind, sanction.reason, sanction.until).refusal()
