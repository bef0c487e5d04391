"""What members say to one another. It is stored and sent as the text it is."""

import unicodedata

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import limits, problems
from finalcard.players import sanctions
from finalcard.players.models import MUTE
from finalcard.rooms import access, history
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, RoomEvent

MAX_TEXT_LENGTH = 500


@transaction.atomic
def say(code: str, visitor: Visitor, text: str) -> RoomEvent:
    text = text.replace("\r\n", "\n")
    if any(unicodedata.category(c) == "Cc" and c not in "\n\t" for c in text):
        raise problems.invalid("text", "A message cannot contain control characters.")
    room = access.find(code, visitor, lock=True)
    member = access.require_member(room, visitor)
    access.require_private(room, "chat")
    sanctions.require_free(visitor.player, MUTE)
    limits.spend(limits.CHAT_MESSAGES, visitor.player)
    return history.record(room, history.CHAT, member, text=text)


def messages(code: str, visitor: Visitor) -> QuerySet[RoomEvent]:
    room = access.find(code, visitor)
    access.require_member(room, visitor)
    return room.events.filter(type=history.CHAT)


def mark_seen(code: str, visitor: Visitor, seq: int) -> None:
    """It never goes back, so a device that is behind cannot make messages new again."""
    room = access.find(code, visitor)
    member, seq = access.require_member(room, visitor), min(seq, room.version)
    Member.objects.filter(id=member.id, seen_to__lt=seq).update(seen_to=seq)


def unread(member: Member) -> int:
    if member.removed or member.seen_to >= member.room.version:
        return 0
    later = member.room.events.filter(type=history.CHAT, seq__gt=member.seen_to)
    return later.exclude(player=member.player_id).count()
