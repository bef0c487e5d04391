"""Exports as training data. It needs no database and no settings: see docs/training.md."""

import io
from collections.abc import Collection, Iterator
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from finalcard.engine import events as ev
from finalcard.engine.commands import Command, LegalMove, stored_command
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.state import State
from finalcard.engine.view import TableView
from finalcard.engine.visibility import table
from replays import reading
from replays.reading import Export, Unreadable
from replays.verify import Unsigned, verify

__all__ = ["Decision", "Unreadable", "decisions"]


class Decision(NamedTuple):
    match: str
    seq: int  # of the first event that the choice caused
    seat: int
    by: str  # player, bot or timer
    view: TableView  # what that seat could see as it chose, and no more
    legal: list[LegalMove]
    choice: LegalMove  # one of `legal`
    call: bool  # Final Card was called with the play
    won: bool  # the seat is among the match's winners


def decisions(
    source: str | PathLike[str] | bytes | dict[str, Any], keys: Collection[str] | None = None
) -> Iterator[Decision]:
    """Each move of each match, in order, with the view and the legal moves that it was chosen from.

    `source` is a file's path, or its bytes, holding one export or one a line; or a parsed export.
    Raises `Unreadable` on reaching a match that is no export, or does not verify. With `keys`, it
    must be signed with one of them. Without, it may have been played offline.
    """
    if isinstance(source, dict):
        yield from _of_match(reading.of_document(source), keys)
        return
    with (
        io.BufferedReader(io.BytesIO(source))
        if isinstance(source, bytes)
        else Path(source).open("rb")
    ) as file:
        for place, text in reading.exports_in(file):
            try:
                yield from _of_match(reading.read(text), keys)
            except Unreadable as error:
                raise Unreadable(f"{place}{error}") from None


def _of_match(export: Export, keys: Collection[str] | None) -> Iterator[Decision]:
    verdict = verify(export, keys)
    if verdict.failure and not (keys is None and isinstance(verdict.failure, Unsigned)):
        raise Unreadable(f"Match {export.match} does not verify. {verdict.failure}")
    end, state = verdict.position.state, State(export.seed)
    # A branch begins with its parent's moves, which were not chosen again.
    copied = end.setup.parent["at"] if end.setup.parent else 1
    for group in ev.by_command(verdict.entries):
        first = group[0]
        if first.seq > copied and isinstance(command := stored_command(first.data), Command):
            seat, view = command.seat, table(state, command.seat, mid_command=True)
            view["legal"] = [move.as_data() for move in legal(state, seat)]
            yield Decision(
                *(export.match, first.seq, seat, command.by),
                view=view,
                legal=view["legal"],
                choice=command.move.as_data(),
                call=command.call,
                won=seat in end.winners,
            )
        state = fold(state, group)
