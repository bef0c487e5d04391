"""Taking a person out of their matches. The logs name only seats, so they stay as they are."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db.models import F, TextField, Value
from django.db.models.functions import Cast, Concat

from finalcard.common import broker, db
from finalcard.engine.commands import PLAYER, Order
from finalcard.engine.state import PLAYING
from finalcard.matches.creating import BOT_NAMES
from finalcard.matches.models import Match, Seat
from finalcard.matches.stored import topic
from finalcard.matches.writing import Writer, write

ERASED_NAME = "Erased player"


def forget(player_id: UUID) -> list[tuple[UUID, int]]:
    """Removes every name that the player typed. Returns their running seats, for `hand_to_bots`."""
    seats = Seat.objects.filter(player_id=player_id)
    running = list(seats.filter(match__status=PLAYING).values_list("match_id", "number"))
    started = Match.objects.filter(creator_id=player_id)
    Seat.objects.filter(match__in=started, player__isnull=True).exclude(
        name__in=(*BOT_NAMES, ERASED_NAME)
    ).update(
        name=Concat(Value("Bot "), Cast(F("number") + 1, TextField()), output_field=TextField())
    )
    seats.update(player=None, name=ERASED_NAME)
    broker.announce(*{topic(match_id) for match_id, _seat in running})  # for their open streams
    started.update(creator=None, origin="")
    return running


def hand_to_bots(seats: Iterable[tuple[UUID, int]]) -> None:
    """Call it with no player locked, since a match's lock comes before a player's."""
    for match_id, seat in seats:
        # The erasure stands either way, and a worker gives a seat that stays silent to a bot.
        with suppress(*db.DATABASE_AWAY):
            write(match_id, partial(_leave, seat))


def _leave(seat: int, writer: Writer) -> None:
    if not writer.match.has_ended and seat not in writer.match.state.away:
        writer.submit(Order("leave", seat, "left", by=PLAYER))
