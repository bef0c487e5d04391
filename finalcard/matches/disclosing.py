"""What is held about a person's matches, apart from the logs, which are exported."""

from uuid import UUID

from django.db.models import Q

from finalcard.common import clock
from finalcard.common.rows import Parts, rows
from finalcard.engine.state import PLAYING
from finalcard.matches import journal
from finalcard.matches.alerts import BROWSERS
from finalcard.matches.creating import BOT_NAMES
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.matches.models import Commitment, Delivery, Match, Seat


def disclose(player: UUID) -> Parts:
    seats = Seat.objects.order_by("created_at", "number")
    bots = seats.filter(match__creator=player, player=None)
    # A refused command can name a card in the hand.
    still_secret = Q(match__status=PLAYING) | Q(match__sealed_until__gt=clock.now())
    outbox = Delivery.objects.filter(player_id=player).order_by("id")
    return {
        "seats": rows(
            seats.filter(player=player),
            *("match", "number", "name", "created_at", "ended_at", "seen_at", "seen_to"),
            ruleset="match__ruleset",
            status="match__status",
            voided="match__voided",
        ),
        "matches_created": rows(
            Match.objects.filter(creator=player).order_by("created_at"),
            *("id", "created_at"),
            address_hash="origin",
        ),
        "bots_named": rows(
            bots.exclude(name__in=(*BOT_NAMES, ERASED_NAME)), "match", "number", "name"
        ),
        "refused_commands": [
            {
                "match": each.match_id,
                "seat": each.seat,
                "version": each.version,
                "received_at": clock.stamp(each.received_at),
                "command": each.command,
                "code": each.code,
            }
            for each in journal.sent_from(seats.filter(player=player).exclude(still_secret))
        ],
        "commitments": rows(
            Commitment.objects.filter(Q(player=player) | Q(entropy__has_key=str(player))),
            *("digest", "created_at"),
        ),
        "webhooks": rows(outbox.exclude(app_id=BROWSERS), "type", "created_at"),
        "push_messages": rows(outbox.filter(app_id=BROWSERS), "type", "created_at"),
    }
