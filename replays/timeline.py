"""A match over time: the view after each event, and its rounds."""

from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID

from finalcard.engine import events as ev
from finalcard.engine.visibility import Viewer, redact
from finalcard.matches import log, viewing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch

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
    return [
        {
            "event": viewing.events(match, [entry], viewer)[0],
            "view": viewing.view(match, viewer, player, position, mid_command=mid_command),
        }
        for entry, position, mid_command in steps(start, entries)
        if entry.seq <= last
    ]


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
