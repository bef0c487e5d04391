"""Taking a person, or their name, out of their matches. The logs name only seats, so they stay."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db.models import Exists, F, OuterRef, TextField, Value
from django.db.models.functions import Cast, Concat

from finalcard.common import broker, db
from finalcard.engine.commands import PLAYER, Order
from finalcard.engine.state import PLAYING
from finalcard.matches import commitments, playing
from finalcard.matches.creating import BOT_NAMES
from finalcard.matches.models import Delivery, Match, Seat
from finalcard.matches.stored import topic
from finalcard.matches.writing import Writer, write

ERASED_NAME = "Erased player"


def forget(player_id: UUID) -> list[tuple[UUID, int]]:
    """Removes every name that the player typed. Returns their running seats, for `hand_to_bots`."""
    running = running_seats(player_id)
    _unname_bots(player_id)
    Seat.objects.filter(player_id=player_id).update(player=None, name=ERASED_NAME)
    broker.announce(*{topic(match_id) for match_id, _seat in running})  # for their open streams
    Match.objects.filter(creator_id=player_id).update(creator=None, origin="")
    Delivery.objects.filter(player_id=player_id).delete()
    commitments.forget(player_id)
    return running


def rename(player_id: UUID, name: str) -> None:
    """Replaces every name that the player typed, in ended matches too."""
    _unname_bots(player_id)
    seats = Seat.objects.filter(player_id=player_id)
    passed_to = Exists(seats.filter(match_id=OuterRef("match_id"), number__lt=OuterRef("number")))
    seats.filter(~passed_to).update(name=name)
    seats.filter(passed_to).update(name=_numbered("Player"))
    broker.announce(*{topic(match_id) for match_id, _seat in running_seats(player_id)})


def running_seats(player_id: UUID) -> list[tuple[UUID, int]]:
    seats = Seat.objects.filter(player_id=player_id, match__status=PLAYING)
    return list(seats.values_list("match_id", "number"))


def hand_to_bots(seats: Iterable[tuple[UUID, int]]) -> None:
    """Call it with no player locked, since a match's lock comes before a player's."""
    for match_id, seat in seats:
        # The erasure or ban stands either way, and a worker does this when the match is next due.
        with suppress(*db.DATABASE_AWAY):
            write(match_id, partial(_leave, seat))


def _unname_bots(creator: UUID) -> None:
    bots = Seat.objects.filter(match__creator_id=creator, player__isnull=True)
    bots.exclude(name__in=(*BOT_NAMES, ERASED_NAME)).update(name=_numbered("Bot"))


def _numbered(word: str) -> Concat:
    return Concat(Value(f"{word} "), Cast(F("number") + 1, TextField()), output_field=TextField())


def _leave(seat: int, writer: Writer) -> None:
    playing.give_up_erased(writer)
    if not writer.match.has_ended and seat not in writer.match.state.away:
        writer.submit(Order("leave", seat, "left", by=PLAYER))
