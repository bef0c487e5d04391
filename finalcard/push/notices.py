"""Whether an alert in the outbox is still worth a notification, and what that says."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple, TypedDict
from uuid import UUID

from finalcard.common import clock
from finalcard.invites import inviting
from finalcard.matches import alerts, presence, snapshots
from finalcard.matches.models import Delivery, Seat
from finalcard.matches.stored import StoredMatch

# An open stream leaves a sign of life more often than this.
SILENCE = timedelta(seconds=20)
UNTIMED_TURN_LASTS = timedelta(hours=1)


class Message(TypedDict):
    """What the service worker is given. It holds no card."""

    type: str
    title: str
    body: str
    url: str
    tag: str  # a later message with the same one takes its place


class Notice(NamedTuple):
    message: Message
    until: datetime  # after this, it is not worth showing


# A time is when to look again, and None is that there is nothing to say.
Verdict = Notice | datetime | None


def judge(deliveries: Sequence[Delivery]) -> list[Verdict]:
    ids = list({UUID(each.data["match"]) for each in deliveries if each.type == alerts.TURN})
    matches = {match.id: match for match in snapshots.read_all(ids) if match}
    seats = {seat.pk: seat for seat in Seat.objects.filter(match_id__in=matches)}

    def verdict(delivery: Delivery) -> Verdict:
        if delivery.type == alerts.INVITED:
            return _of_invite(delivery)
        if not (match := matches.get(UUID(delivery.data["match"]))):
            return None
        return _of_turn(delivery, match, seats[match.id, delivery.data["seat"]])

    return [verdict(each) for each in deliveries]


def _of_turn(delivery: Delivery, match: StoredMatch, seat: Seat) -> Verdict:
    waiting = [(each.player, each.data.get("turn_id")) for each in alerts.present(match)]
    if waiting != [(delivery.player_id, delivery.data["turn_id"])]:
        return None
    if seat.seen_to is None or seat.seen_to >= delivery.data["version"]:
        return None
    # A page marks a slow table as seen at once. At a quick one there are only signs of life.
    if presence.matters(match):
        if seat.seen_at > delivery.created_at:
            return None
        if seat.seen_at + SILENCE > clock.now():
            return seat.seen_at + SILENCE
    others = [name for number, name in enumerate(match.names) if number != seat.number]
    message: Message = {
        "type": alerts.TURN,
        "title": "It is your turn",
        "body": f"At the table with {', '.join(others)}.",
        "url": f"/#/match/{match.id}",
        "tag": match.id.hex,
    }
    return Notice(message, match.deadline() or delivery.created_at + UNTIMED_TURN_LASTS)


def _of_invite(delivery: Delivery) -> Verdict:
    invite = inviting.still_open().filter(id=delivery.data["invite"], seen=False).first()
    if not invite:
        return None
    if (at := invite.created_at + inviting.SEEN_WITHIN) > clock.now():
        return at
    message: Message = {
        "type": alerts.INVITED,
        "title": "You are invited to play",
        "body": f"From {inviting.sender_in_words(invite)}.",
        "url": f"/#/room/{invite.room.code}",
        "tag": invite.room.code,
    }
    return Notice(message, invite.created_at + inviting.LASTS)
