"""What staff impose on a person everywhere: another name, or the loss of their seats."""

from uuid import UUID

from django.db import transaction

from finalcard.matches import forgetting
from finalcard.matches.models import Seat
from finalcard.players import profiles
from finalcard.rooms import forgetting as rooms
from finalcard.rooms import membership


@transaction.atomic
def rename_everywhere(player_id: UUID, name: str, *, hide_username: bool) -> None:
    """For staff. When players rename themselves, their matches keep the name that they had."""
    profiles.hold_still(player_id)
    rooms.lock_rooms_that_know(player_id)
    player = profiles.lock(player_id)
    player.take_name(name)
    player.username_hidden = hide_username
    player.save()
    rooms.rename(player_id, name)
    forgetting.rename(player_id, name)


def unseat(player_id: UUID) -> None:
    """So that nobody waits for someone who is locked out. Call it with no player locked."""
    membership.leave_all(player_id)
    forgetting.hand_to_bots(shared_seats(player_id))


def shared_seats(player_id: UUID) -> list[tuple[UUID, int]]:
    """Those that somebody else may wait for. A stand-in would unrank a Daily Match for nothing."""
    running = forgetting.running_seats(player_id)
    people = Seat.objects.filter(
        match__in=[match for match, _seat in running], player__isnull=False
    )
    shared = set(people.exclude(player_id=player_id).values_list("match_id", flat=True))
    return [(match, seat) for match, seat in running if match in shared]
