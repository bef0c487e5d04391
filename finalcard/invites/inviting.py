"""Sending an invitation, and which are still open.

A blocked sender takes the same steps as any other, spends the same limits and leaves the same row,
so that nothing which they can see tells them of the block.
"""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery

from finalcard.common import broker, clock, limits, problems
from finalcard.invites.models import BLOCKED, DECLINED, SENT, Invite
from finalcard.matches import alerts
from finalcard.matches.models import Delivery
from finalcard.players import blocks, directory, profiles, sanctions
from finalcard.players.models import MUTE, Block, Player
from finalcard.rooms import access, history
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, Room, RoomEvent

LASTS = timedelta(hours=24)
SEEN_WITHIN = timedelta(seconds=7)  # by a page that is open, which then needs no push


@transaction.atomic
def send(code: str, visitor: Visitor, whom: str) -> Invite:
    """It takes the place of the sender's earlier one to the same person and room."""
    room = access.find(code, visitor, lock=True)
    access.require_member(room, visitor)
    sanctions.require_free(visitor.player, MUTE)
    _require_a_seat(room)
    recipient = _recipient(room, visitor.player, whom)
    limits.spend(limits.INVITES_TO_ONE, f"{visitor.player} {recipient.id}")
    limits.spend(limits.INVITES, visitor.player)
    limits.spend(limits.ADDRESS_INVITES, visitor.origin)

    between = {"room": room, "sender_id": visitor.player, "recipient": recipient}
    Invite.objects.filter(**between).delete()
    invite = Invite(**between, room_version=room.version, last_match=room.match_id)
    if blocks.kept_from(visitor.player, [recipient.id]):
        invite.status = BLOCKED
    else:
        # This limit refuses nothing. A refusal would show whose invitations had been counted, and
        # would let a flood keep out a friend's.
        count = limits.add(limits.LOUD_INVITES, recipient.id, 1)
        invite.quiet = bool(count and count.total > limits.LOUD_INVITES.most)
        _announce(invite)
    invite.save(force_insert=True)
    return invite


def _require_a_seat(room: Room) -> None:
    if room.pool:
        raise problems.forbidden("Nobody can be invited to a pool's room.")
    access.require_lobby(room)
    if room.locked:
        raise problems.conflict("room_locked", "The room is locked, so nobody new can join.")
    if len(room.members) >= room.size:
        raise problems.conflict("room_full", f"All {room.size} seats in this room are taken.")


def _recipient(room: Room, sender: UUID, whom: str) -> Player:
    # Locked, so that they are not erased meanwhile.
    found = profiles.lock_all([directory.find(whom).id])
    if not found:
        raise problems.not_found("player")
    [player] = found
    if room.member(player.id):
        raise problems.invalid("player", "They are in this room already.")
    if room.memberships.filter(player=player, let_back=False).exists():
        raise problems.invalid("player", "The host has removed them from this room.")
    if blocks.made_by(sender).filter(blocked=player).exists():
        raise problems.invalid("player", "You have blocked them. Unblock them first.")
    if not player.accepts_invites:
        raise problems.conflict("invites_off", "They have turned invitations off.")
    return player


def _announce(invite: Invite) -> None:
    to, now = invite.recipient, invite.created_at
    broker.announce(f"{alerts.topic(to.id)} {alerts.INVITED}")
    if to.has_push and not invite.quiet:
        Delivery.objects.create(
            app_id=alerts.BROWSERS,
            player_id=to.id,
            type=alerts.INVITED,
            data={"invite": str(invite.id)},
            created_at=now,
            due_at=now,
        )


def still_open() -> QuerySet[Invite]:
    """Those whose recipient could join the room now, for the match that they were asked to."""
    room, sender, recipient = map(OuterRef, ("room_id", "sender_id", "recipient_id"))
    members = Member.objects.filter(room=room, removed=False)
    since = RoomEvent.objects.filter(room=room, seq__gt=OuterRef("room_version"))
    between = Q(player=recipient, blocked=sender) | Q(player=sender, blocked=recipient)
    return Invite.objects.select_related("room", "sender__user").filter(
        Q(room__match=None) | Q(room__match=F("last_match")),
        Exists(members.filter(player=sender)),
        ~Exists(members.filter(player=recipient)),
        ~Exists(since.filter(player=recipient, type=history.JOINED)),
        ~Exists(Block.objects.filter(between)),
        ~Exists(sanctions.in_force().filter(player=sender)),
        status=SENT,
        created_at__gt=clock.now() - LASTS,
        recipient__accepts_invites=True,
        room__locked=False,
        room__size__gt=Subquery(members.values("room").annotate(n=Count("id")).values("n")),
    )


def sender_in_words(invite: Invite) -> str:
    """A guest can take any name, so one is never shown as an account would be."""
    sender = invite.sender
    return sender.public_name if sender.is_account else f"a guest called {sender.name}"


def received(player: UUID) -> QuerySet[Invite]:
    return Invite.objects.filter(recipient=player).exclude(status=BLOCKED)


def decline(player: UUID, invite: UUID) -> None:
    """One that has gone already needs no declining."""
    received(player).filter(id=invite).update(status=DECLINED)


def mark_seen(player: UUID, invite: UUID) -> None:
    received(player).filter(id=invite).update(seen=True)


def forget_old() -> None:
    Invite.objects.filter(created_at__lt=clock.now() - LASTS).delete()
