"""Views and events as they are sent: the engine's redaction, with ids, names and times added."""

from collections.abc import Iterable
from typing import Annotated, Any, TypedDict
from uuid import UUID

from finalcard.common import clock
from finalcard.engine.declaring import Named, Time
from finalcard.engine.state import PLAYING
from finalcard.engine.view import SeatPlayer, View
from finalcard.engine.visibility import Viewer, redact, table
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch


class _SentEvent(TypedDict):
    seq: int
    type: str
    at: Time
    data: dict[str, Any]


SentEvent = Annotated[_SentEvent, Named("Event")]  # `engine/events.py` declares each type's `data`


def view(
    match: StoredMatch,
    viewer: Viewer,
    player: UUID | None,
    position: Position | None = None,
    *,
    mid_command: bool = False,
) -> View:
    """The view now, or as it was at `position`. `viewer` must have come through `access`."""
    position = position or match.position
    ended = position.state.status != PLAYING
    is_open, voided = ended and match.is_open, ended and match.voided
    shown = table(position.state, viewer, mid_command=mid_command, is_open=is_open, voided=voided)
    seats = enumerate(zip(shown["seats"], match.names, strict=True))
    deadline = match.deadline(position)
    return {
        "id": str(match.id),
        "hash": position.hash,
        **shown,
        "seats": [{**seat, "name": name, "player": _player(match, n)} for n, (seat, name) in seats],
        "deadline": clock.stamp(deadline) if deadline else None,
        "my_seats": match.seats_of(player),
        "voided": voided,
    }


def _player(match: StoredMatch, seat: int) -> SeatPlayer | None:
    if not (holder := match.holders[seat]):
        return None
    details = match.details_of(seat)
    return {"id": str(holder), "username": details.username, "program": details.program}


def events(match: StoredMatch, entries: Iterable[Entry], viewer: Viewer) -> list[SentEvent]:
    setup = match.state.setup
    return [
        {"seq": entry.seq, "type": entry.type, "at": entry.at, "data": redact(entry, setup, viewer)}
        for entry in entries
    ]
