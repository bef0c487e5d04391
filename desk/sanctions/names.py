"""Resetting a player's name, and restoring it."""

from uuid import UUID

from desk.models import NAME_RESET, PLAYER, Case, FormerName
from finalcard.accounts import moderation
from finalcard.accounts.signup import RESERVED_NAMES
from finalcard.common import problems
from finalcard.matches import naming
from finalcard.players import profiles
from finalcard.players.models import Player
from finalcard.tournaments import forgetting as tournaments


def reset(player: Player, hide_username: bool) -> None:
    if player.name != _placeholder(player):
        player.former_names.filter(name=player.name).delete()
        player.former_names.create(
            name=player.name,
            typed=naming.typed_by(player.id, but=player.name),
            username_was_hidden=player.username_hidden,
        )
    hidden = hide_username or player.username_hidden
    moderation.rename_everywhere(player.id, _placeholder(player), hide_username=hidden)
    tournaments.hide_names(player.id, hidden=True)


def last_reset(player: Player) -> FormerName:
    """It is not saved if the reset took no name away."""
    former = player.former_names.exclude(name=_placeholder(player)).order_by("id").last()
    return former or FormerName(player=player, name=player.name)


def restore(player: Player) -> None:
    """Matches that they have played since under a new name of their own keep that name."""
    former = last_reset(player)
    player.former_names.filter(name=former.name).delete()
    if player.user and not profiles.may_take(player.user, former.name, RESERVED_NAMES):
        raise problems.conflict("name_taken", f"It cannot be restored. {profiles.NAME_TAKEN}")
    since = naming.typed_by(player.id, but=_placeholder(player))
    moderation.rename_everywhere(player.id, former.name, hide_username=former.username_was_hidden)
    naming.put_back(player.id, [*since, *former.typed])
    tournaments.hide_names(player.id, hidden=False)


def taken_from(player_id: UUID) -> list[str]:
    """With the name that was reported, which they may have changed before the reset came."""
    hidden = Player.objects.filter(id=player_id, username_hidden=True, user__isnull=False)
    found = list(FormerName.objects.filter(player_id=player_id).values_list("name", flat=True))
    if found:
        reported = Case.objects.filter(player_id=player_id, kind=PLAYER, acts__kind=NAME_RESET)
        found += reported.values_list("name", flat=True)
    return [*found, *filter(None, hidden.values_list("user__username", flat=True))]


def _placeholder(player: Player) -> str:
    return f"Player {player.id.hex[:8]}"
