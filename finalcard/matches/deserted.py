"""Ending a table that every person has left. No timer runs there, so it would wait for a day."""

from collections.abc import Iterable
from datetime import timedelta
from uuid import UUID

from finalcard.common import clock
from finalcard.engine import seating
from finalcard.engine.commands import Order
from finalcard.matches import snapshots, uptime
from finalcard.matches.stored import StoredMatch
from finalcard.matches.writing import Writer, write


def end_overdue(match_ids: Iterable[UUID]) -> None:
    """Those that have stood for as long as it takes to forfeit by missing turns."""
    for match in filter(None, snapshots.read_all(list(match_ids))):
        if _is_deserted(match):
            write(match.id, _end_if_overdue)


def end(writer: Writer) -> None:
    if _is_deserted(writer.match):
        writer.submit(Order("abandon", reason="idle"))


def _is_deserted(match: StoredMatch) -> bool:
    return not match.has_ended and seating.is_paused(match.state)


def _end_if_overdue(writer: Writer) -> None:
    state = writer.match.state
    allowed = timedelta(seconds=seating.turn_length(state) * state.options.forfeit_after)
    reach = uptime.reach()
    if reach and max(clock.parse(writer.match.position.at), reach.since) + allowed <= writer.now:
        end(writer)
