"""Exports as training data. It needs no database and no settings: see docs/training.md."""

import io
import json
from collections.abc import Iterator
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple

from finalcard.common import compression
from finalcard.common.sizes import EXPORT_BYTES
from finalcard.engine import events as ev
from finalcard.engine.commands import Command, LegalMove, stored_command
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.state import State
from finalcard.engine.view import TableView
from finalcard.engine.visibility import table
from replays import reading
from replays.reading import Export, Unreadable
from replays.verify import verify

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


def decisions(source: str | PathLike[str] | bytes | dict[str, Any]) -> Iterator[Decision]:
    """Each move of each match, in order, with the view and the legal moves that it was chosen from.

    `source` is a file's path, or its bytes, holding one export or one a line; or a parsed export.
    Raises `Unreadable` on reaching a match that is no export, or does not verify.
    """
    if isinstance(source, dict):
        yield from _of_match(reading.of_document(source))
        return
    with io.BytesIO(source) if isinstance(source, bytes) else Path(source).open("rb") as file:
        for place, text in _exports_in(file):
            try:
                yield from _of_match(reading.read(text.encode()))
            except Unreadable as error:
                raise Unreadable(f"{place}{error}") from None


def _exports_in(file: IO[bytes]) -> Iterator[tuple[str, str]]:
    """Each export's text, after its place in the file. Only one is in memory at a time."""
    start = file.read(8)
    if packed := compression.named(start):
        raise Unreadable(f"The file is {packed}: unpack it first.")
    file.seek(0)
    text = io.TextIOWrapper(file, json.detect_encoding(start), "replace")
    lines = enumerate(iter(lambda: text.readline(EXPORT_BYTES + 1), ""), 1)
    filled = ((number, line) for number, line in lines if line.strip())
    for number, line in filled:
        if not line.rstrip().endswith("}"):  # a single export, over many lines
            yield "", "\n" * (number - 1) + line + text.read(EXPORT_BYTES)
            return
        for each, whole in chain([(number, line)], filled):
            yield f"Line {each}: ", whole


def _of_match(export: Export) -> Iterator[Decision]:
    verdict = verify(export)
    if verdict.failure:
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
