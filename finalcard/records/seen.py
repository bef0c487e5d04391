"""How far a player has seen each of their matches, so that a client can say what is new."""

from datetime import datetime
from uuid import UUID

from finalcard.matches import snapshots
from finalcard.matches.models import Seat


def mark(seat: Seat, version: int) -> None:
    """It never goes back, so a device that is behind cannot make an ending new again."""
    match = snapshots.load(seat.match_id)
    version = min(version, match.state.version)
    is_all = match.has_ended and version == match.state.version
    behind = Seat.objects.filter(pk=seat.pk, seen_to__lte=version)
    behind.update(seen_to=None if is_all else version)


def mark_endings(player: UUID, until: datetime) -> None:
    unseen = Seat.objects.filter(player_id=player, seen_to__isnull=False)
    unseen.filter(ended_at__lte=until).update(seen_to=None)


def by_match(player: UUID, matches: list[UUID]) -> dict[UUID, int | None]:
    """In Pass and Play, the first of the player's seats keeps it."""
    # The player is picked out here, or Postgres may go through their whole history.
    seats = Seat.objects.filter(match_id__in=matches).order_by("-number")
    found = seats.values_list("match_id", "player_id", "seen_to")
    return {match: seen_to for match, holder, seen_to in found if holder == player}
