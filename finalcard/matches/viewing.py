"""Views and events as they are sent: the engine's redaction, with ids, names and times added."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired, TypedDict, get_args
from uuid import UUID

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine import seating
from finalcard.engine.declaring import Named, Time
from finalcard.engine.state import PLAYING, State
from finalcard.engine.view import SeatPlayer, View
from finalcard.engine.visibility import Viewer, redact, table
from finalcard.matches import log
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from finalcard.words import events as event_words
from finalcard.words import moves, views
from finalcard.words.cast import Cast

# How words are put. Where a voice is None, no words are wanted.
Voice = Literal["names", "you", "public"]
VOICES: tuple[Voice, ...] = get_args(Voice)
NAMES, YOU, PUBLIC = VOICES
_WINS = (ev.ROUND_ENDED, ev.MATCH_FINISHED)


class _SentEvent(TypedDict):
    seq: int
    type: str
    at: Time
    data: dict[str, Any]
    text: NotRequired[str]
    minor: NotRequired[bool]


SentEvent = Annotated[_SentEvent, Named("Event")]  # `engine/events.py` declares each type's `data`


def view(
    match: StoredMatch,
    viewer: Viewer,
    player: UUID | None,
    position: Position | None = None,
    *,
    mid_command: bool = False,
    voice: Voice | None = None,
) -> View:
    """The view now, or as it was at `position`. `viewer` must have come through `access`."""
    position = position or match.position
    ended = position.state.status != PLAYING
    is_open, voided = ended and match.is_open, ended and match.voided
    shown = table(position.state, viewer, mid_command=mid_command, is_open=is_open, voided=voided)
    seats = enumerate(zip(shown["seats"], match.names, strict=True))
    deadline = match.deadline(position)
    sent: View = {
        "id": str(match.id),
        "hash": position.hash,
        **shown,
        "seats": [{**seat, "name": name, "player": _player(match, n)} for n, (seat, name) in seats],
        "deadline": clock.stamp(deadline) if deadline else None,
        "my_seats": match.seats_of(player),
        "voided": voided,
    }
    return worded(sent, voice)


def worded(view: View, voice: Voice | None) -> View:
    """Adds the words to `view` itself, if any are wanted."""
    if voice:
        cast = Cast.at(view["seats"], _you(view["seat"], voice))
        view["labels"] = moves.labels(view, cast)
        view["text"], view["hand_text"] = views.text(view, cast), views.hand_text(view, cast)
    return view


def _player(match: StoredMatch, seat: int) -> SeatPlayer | None:
    if not (holder := match.holders[seat]):
        return None
    details = match.details_of(seat)
    return {"id": str(holder), "username": details.username, "program": details.program}


def events(
    match: StoredMatch,
    entries: Sequence[Entry],
    viewer: Viewer,
    voice: Voice | None = None,
    before: State | None = None,
) -> list[SentEvent]:
    """For words, `entries` must follow one another: in the stored log, or else from `before`."""
    setup = match.state.setup
    sent: list[SentEvent] = [
        {"seq": entry.seq, "type": entry.type, "at": entry.at, "data": redact(entry, setup, viewer)}
        for entry in entries
    ]
    if voice and entries:
        before = before or _seating_before(match, entries)
        cast = Cast.of(match.names, seating.people(before), before.resigned, _you(viewer, voice))
        for entry, event in zip(entries, sent, strict=True):
            data = redact(entry, setup, None) if voice == PUBLIC else event["data"]
            cast = cast.after(entry.type, data)
            event["text"] = event_words.text(entry.type, data, cast)
            event["minor"] = event_words.is_minor(entry.type, data)
    return sent


def _seating_before(match: StoredMatch, entries: Sequence[Entry]) -> State:
    """The latest state will do, unless the words depend on a change of seating since."""
    state, after = match.state, entries[0].seq - 1
    is_inherited = state.setup.parent and after < state.setup.parent["at"]
    if is_inherited or (state.resigned and any(entry.type in _WINS for entry in entries)):
        return log.position_at(match.id, state.seed, after).state
    return state


def _you(viewer: Viewer, voice: Voice) -> int | None:
    return viewer if voice == YOU and isinstance(viewer, int) else None
