"""What is held about a person's matches, apart from the logs, which are exported."""

from uuid import UUID

from django.db.models import F, Q

from finalcard.common import clock
from finalcard.common.rows import Parts, rows
from finalcard.engine.state import PLAYING
from finalcard.matches.creating import BOT_NAMES
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.matches.models import Commitment, Delivery, Match, RefusedCommand, Seat


def disclose(player: UUID) -> Parts:
    seats = Seat.objects.order_by("created_at", "number")
    bots = seats.filter(match__creator=player, player=None)
    refused = RefusedCommand.objects.filter(
        match__seats__player=player, match__seats__number=F("seat")
    )
    # A refused command can name a card in the hand.
    still_secret = Q(match__status=PLAYING) | Q(match__sealed_until__gt=clock.now())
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
        "refused_commands": rows(
            refused.exclude(still_secret).order_by("id"),
            *("match", "seat", "version", "received_at", "command", "code"),
        ),
        "commitments": rows(
            Commitment.objects.filter(Q(player=player) | Q(entropy__has_key=str(player))),
            *("digest", "created_at"),
        ),
        "webhooks": rows(
            Delivery.objects.filter(player_id=player).order_by("id"), "type", "created_at"
        ),
    }
