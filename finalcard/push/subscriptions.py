"""Keeping and dropping browsers' subscriptions."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import clock, limits
from finalcard.players import profiles, sanctions, tokens
from finalcard.players.models import Player, Token
from finalcard.players.tokens import Caller
from finalcard.push.models import Subscription

MOST_SUBSCRIPTIONS = 10


@transaction.atomic
def keep(caller: Caller, endpoint: str, p256dh: bytes, auth: bytes, host: str) -> None:
    """A browser is one player's at a time. Past the limit, the player's oldest goes."""
    limits.spend(limits.PUSH_SUBSCRIPTIONS, caller.id)
    profiles.lock(caller.id)
    if not Token.objects.select_for_update(no_key=True).filter(id=caller.token_id):
        raise tokens.unknown()
    whose = {"player_id": caller.id, "token_id": caller.token_id, "created_at": clock.now()}
    Subscription.objects.update_or_create(
        endpoint=endpoint, defaults=whose | {"p256dh": p256dh, "auth": auth, "host": host}
    )
    newest_first = Subscription.objects.filter(player=caller.id).order_by("-created_at", "-id")
    Subscription.objects.filter(id__in=newest_first[MOST_SUBSCRIPTIONS:]).delete()
    Player.objects.filter(id=caller.id).update(has_push=True)


def made_with(caller: Caller) -> QuerySet[Subscription]:
    return Subscription.objects.filter(token=caller.token_id)


def drop(caller: Caller, endpoint: str | None) -> None:
    """That one of the player's, or else those that this token gave."""
    own = Subscription.objects.filter(player=caller.id, endpoint=endpoint)
    (own if endpoint else made_with(caller)).delete()
    note_if_none(caller.id)


def of_players(players: Collection[UUID]) -> dict[UUID, list[Subscription]]:
    """A banned player's are kept for their return, and get nothing meanwhile."""
    found: dict[UUID, list[Subscription]] = {player: [] for player in players}
    for each in sanctions.in_good_standing(Subscription.objects.filter(player__in=players)):
        found[each.player_id].append(each)
    return found


@transaction.atomic
def note_if_none(player: UUID) -> None:
    """Their turns then stop going to the outbox."""
    if profiles.lock_all([player]) and not Subscription.objects.filter(player=player).exists():
        Player.objects.filter(id=player).update(has_push=False)
