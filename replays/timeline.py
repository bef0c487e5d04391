"""A match over time: the view after each event, what each event changed, and its rounds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast
from uuid import UUID

from finalcard.common import problems
from finalcard.engine import events as ev
from finalcard.engine.state import State
from finalcard.engine.view import View
from finalcard.engine.visibility import Viewer, redact
from finalcard.matches import log, viewing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from replays.verify import Verdict

Frame = dict[str, Any]  # {"event": ..., "view": ...}

_ROUND_RESULT = ("winner", "winners", "blocked", "points", "hands", "scores")


def steps(start: Position, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Position, bool]]:
    """Each entry, the position after it, and whether its command has more events to come."""
    for entry, following in zip(entries, [*entries[1:], None], strict=False):
        start = start.after([entry])
        yield entry, start, following is not None and not ev.opens_command(following)


def stored_frames(
    match: StoredMatch, viewer: Viewer, player: UUID | None, first: int, last: int
) -> list[Frame]:
    if first > last:
        return []
    start = log.position_at(match.id, match.state.seed, first - 1)
    entries = log.entries(match.id, first - 1, last + 1)  # one more says if a command goes on
    frames = _frames(match, viewer, player, start, entries)
    return [frame for frame in frames if frame["event"]["seq"] <= last]


def stored_view(match: StoredMatch, viewer: Viewer, player: UUID | None, at: int | None) -> View:
    """After event `at`, or else the latest."""
    latest = match.state.version
    if at and at > latest:
        raise problems.invalid("at", f"This match has events 1 to {latest}.")
    [frame] = stored_frames(match, viewer, player, at or latest, at or latest)
    return frame["view"]


def verified_frames(verdict: Verdict, viewer: Viewer) -> Iterator[Frame]:
    """The frames of an export, as far as it is sound. It names nobody, so seats go by number."""
    end, seats = verdict.position, range(verdict.position.state.seats)
    # The id is only shown, so it need not be one that this service could have made.
    match_id, names = cast(UUID, verdict.match), [f"Seat {seat}" for seat in seats]
    match = StoredMatch(
        match_id, end, [None for _seat in seats], names, voided=bool(verdict.voided)
    )
    return _frames(match, viewer, None, Position(State(end.state.seed)), verdict.entries)


def _frames(
    match: StoredMatch,
    viewer: Viewer,
    player: UUID | None,
    start: Position,
    entries: Sequence[Entry],
) -> Iterator[Frame]:
    for entry, position, mid_command in steps(start, entries):
        yield {
            "event": viewing.events(match, [entry], viewer)[0],
            "view": viewing.view(match, viewer, player, position, mid_command=mid_command),
        }


def as_changes(frames: Iterable[Frame]) -> list[dict[str, Any]]:
    """Each event with only the fields of the view that it changed. The first has them all."""
    found: list[dict[str, Any]] = []
    before: dict[str, Any] = {}
    for frame in frames:
        view = frame["view"]
        changes = {
            name: value for name, value in view.items() if not before or before[name] != value
        }
        if before and "seats" in changes:
            pairs = zip(before["seats"], view["seats"], strict=True)
            changes["seats"] = [None if was == seat else seat for was, seat in pairs]
        found.append({"event": frame["event"], "changes": changes})
        before = view
    return found


def rounds(match: StoredMatch) -> list[dict[str, Any]]:
    latest = match.state.version
    found: list[dict[str, Any]] = []
    for entry in log.entries(match.id, 0, latest, types=(ev.ROUND_DEALT, ev.ROUND_ENDED)):
        data = redact(entry, match.state.setup, None)
        if entry.type == ev.ROUND_DEALT:
            begun = {"round": data["round"], "first_seq": entry.seq, "last_seq": latest}
            found.append(begun | dict.fromkeys(_ROUND_RESULT))
        else:
            found[-1] |= {"last_seq": entry.seq} | {name: data[name] for name in _ROUND_RESULT}
    return found
