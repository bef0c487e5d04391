"""The desk's gate: what one member of staff may see, rule on and act on."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet

from desk.models import Case, Look
from finalcard.engine.state import PLAYING
from finalcard.matches import stored
from finalcard.matches.models import Match, Seat
from finalcard.players.models import App, Player

OWN_MATCH = "You play in this match."
OWN_PLAYER = "This player is you."
OWN_DEAL = "This is today's Daily Match, and you could still play its deal."
OWN_RIVAL = "You are playing against them just now."
STAFF_PLAYER = "This player is staff, on whom only a superuser may act."
STAFF_MATCH = "Staff play in this match, so only a superuser may take it up without a complaint."
AN_APP = "This is an app, which is stopped by revoking its keys."


@dataclass(frozen=True, slots=True)
class Clearance:
    is_open: bool
    is_sealed: bool
    conflict: str | None  # why they may not rule, nor look before the match is open

    @property
    def is_barred(self) -> bool:
        """Even a dispute's text is kept from them, since it can name hidden cards."""
        return self.conflict is not None and not self.is_open


class Staff:
    """One member of staff, for the length of one request."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.player_id = Player.objects.filter(user=user).values_list("id", flat=True).first()
        self._could_play = cache(self._could_play_deal)

    @property
    def signature(self) -> dict[str, object]:
        return {"staff": self.user, "staff_name": self.user.get_username()}

    def clearance(self, match: Match) -> Clearance:
        sealed, conflict = stored.is_sealed(match.sealed_until), None
        if self.player_id and any(seat.player_id == self.player_id for seat in match.seats.all()):
            conflict = OWN_MATCH
        elif sealed and self.player_id and self._could_play(self.player_id, match.sealed_until):
            conflict = OWN_DEAL
        return Clearance(stored.is_open(match.status, match.sealed_until), sealed, conflict)

    def conflict_over(self, case: Case) -> str | None:
        """Why they may not rule on it."""
        if match := case.match:
            complaints = case.reports.filter(Q(player=None) | ~Q(player=self.player_id))
            if conflict := self.clearance(match).conflict:
                return conflict
            if not complaints.exists() and (conflict := self.conflict_in_picking(match)):
                return conflict
        if case.player_id is None:
            return None
        if case.against_id and not match:  # upholding that appeal acts on the player
            return self.conflict_with(case.player_id)
        if case.player_id == self.player_id:
            return OWN_PLAYER
        # There may be nobody else to answer a complaint about a superuser.
        colleagues = self._protected().filter(id=case.player_id, user__is_superuser=False)
        return STAFF_PLAYER if colleagues.exists() else None

    def conflict_in_picking(self, match: Match) -> str | None:
        """Why they may not open a case on it, or void it, when nobody has complained."""
        if conflict := self.clearance(match).conflict:
            return conflict
        seated = [seat.player_id for seat in match.seats.all()]
        return STAFF_MATCH if self._protected().filter(id__in=seated).exists() else None

    def conflict_with(self, player_id: UUID | None) -> str | None:
        """Why they may not act on that player."""
        if player_id is None:
            return None
        if player_id == self.player_id:
            return OWN_PLAYER
        if self._protected().filter(id=player_id).exists():
            return STAFF_PLAYER
        if App.objects.filter(pk=player_id).exists():
            return AN_APP
        if self.player_id and not self.user.is_superuser:
            running = Seat.objects.filter(player_id=self.player_id, match__status=PLAYING)
            if running.filter(match__seats__player_id=player_id).exists():
                return OWN_RIVAL
        return None

    def look(self, match: Match, seq: int) -> None:
        """Call it before showing any secret. It raises, or else logs the look."""
        clearance = self.clearance(match)
        if clearance.is_barred:
            raise PermissionDenied(clearance.conflict)
        if not clearance.is_open:
            Look.objects.create(match=match, seq=seq, **self.signature)

    def has_looked(self, match: Match) -> bool:
        return match.looks.filter(staff=self.user).exists()

    def _protected(self) -> QuerySet[Player]:
        if self.user.is_superuser:
            return Player.objects.none()
        return Player.objects.filter(Q(user__is_staff=True) | Q(user__is_superuser=True))

    @staticmethod
    def _could_play_deal(player_id: UUID, sealed_until: datetime | None) -> bool:
        """They have their ranked attempt still to play, or an attempt that is running."""
        attempts = Seat.objects.filter(player_id=player_id, match__sealed_until=sealed_until)
        statuses = set(attempts.values_list("match__status", flat=True))
        return not statuses or PLAYING in statuses
