"""A match over time: the view after each event, what each event changed, and its rounds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Annotated, Any, TypedDict, cast
from uuid import UUID

from finalcard.common import problems
from finalcard.engine import events as ev
from finalcard.engine.cards import Card
from finalcard.engine.declaring import Named
from finalcard.engine.state import State
from finalcard.engine.view import View
from finalcard.engine.visibility import Viewer
from finalcard.matches import log, viewing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from finalcard.matches.viewing import SentEvent, Voice
from replays.verify import Verdict


class Frame(TypedDict):
    event: SentEvent
    view: View


class Step(TypedDict):
    event: SentEvent
    changes: Annotated[dict[str, Any], Named("ViewChanges")]


class Round(TypedDict):
    """The fields from `winner` on are null until the round has ended."""

    round: int
    first_seq: int
    last_seq: int
    winner: int | None
    winners: Annotated[list[int] | None, "The winner and its teammates."]
    blocked: bool | None
    points: int | None
    hands: list[list[Card]] | None
    scores: list[int] | None


def steps(start: Position, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Position, bool]]:
    """Each entry, the position after it, and whether its command has more events to come."""
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        start = start.after([entry])
        yield entry, start, following is not None and not ev.opens_command(following)


def stored_frames(
    match: StoredMatch,
    viewer: Viewer,
    player: UUID | None,
    first: int,
    last: int,
    voice: Voice | None = None,
) -> list[Frame]:
    if first > last:
        return []
    start = log.position_at(match.id, match.state.seed, first - 1)
    entries = log.entries(match.id, first - 1, last + 1)  # one more says if a command goes on
    found = frames(match, viewer, player, start, entries, voice)
    return [frame for frame in found if frame["event"]["seq"] <= last]


def stored_view(match: StoredMatch, viewer: Viewer, player: UUID | None, at: int | None) -> View:
    """After event `at`, or else the latest."""
    latest = match.state.version
    if at and at > latest:
        raise problems.invalid("at", f"This match has events 1 to {latest}.")
    [frame] = stored_frames(match, viewer, player, at or latest, at or latest)
    return frame["view"]


def verified_frames(
    verdict: Verdict, viewer: Viewer, voice: Voice | None = None
) -> Iterator[Frame]:
    """The frames of an export, as far as it is sound. It names nobody, so seats go by number."""
    end, seats = verdict.position, range(verdict.position.state.seats)
    # The id is only shown, so it need not be one that this service could have made.
    match_id, names = cast(UUID, verdict.match), [f"Seat {seat}" for seat in seats]
    match = StoredMatch(
        match_id, end, [None for _seat in seats], names, voided=bool(verdict.voided)
    )
    return frames(match, viewer, None, Position(State(end.state.seed)), verdict.entries, voice)


def frames(
    match: StoredMatch,
    viewer: Viewer,
    player: UUID | None,
    start: Position,
    entries: Sequence[Entry],
    voice: Voice | None = None,
) -> Iterator[Frame]:
    """Only the events get words, since a view's would change with nearly every step."""
    told = viewing.events(match, entries, viewer, voice, start.state)
    for event, (_entry, position, mid_command) in zip(told, steps(start, entries), strict=True):
        yield {
            "event": event,
            "view": viewing.view(match, viewer, player, position, mid_command=mid_command),
        }


def as_changes(frames: Iterable[Frame]) -> list[Step]:
    """Each event with only the fields of the view that it changed. The first has them all."""
    found: list[Step] = []
    before: Mapping[str, Any] = {}
    for frame in frames:
        view: Mapping[str, Any] = frame["view"]
        changes = {
            name: value for name, value in view.items() if not before or before[name] != value
        }
        if before and "seats" in changes:
            pairs = zip(before["seats"], view["seats"], strict=True)
            changes["seats"] = [None if was == seat else seat for was, seat in pairs]
        found.append({"event": frame["event"], "changes": changes})
        before = view
    return found


def rounds(match: StoredMatch) -> list[Round]:
    latest = match.state.version
    entries = log.entries(match.id, 0, latest, types=(ev.ROUND_DEALT, ev.ROUND_ENDED))
    told = viewing.events(match, entries, None)
    return [_round(dealt, ended, latest) for dealt, ended in zip_longest(told[::2], told[1::2])]


def _round(dealt: SentEvent, ended: SentEvent | None, latest: int) -> Round:
    result = ended["data"] if ended else {}
    return {
        "round": dealt["data"]["round"],
        "first_seq": dealt["seq"],
        "last_seq": ended["seq"] if ended else latest,
        "winner": result.get("winner"),
        "winners": result.get("winners"),
        "blocked": result.get("blocked"),
        "points": result.get("points"),
        "hands": result.get("hands"),
        "scores": result.get("scores"),
    }
