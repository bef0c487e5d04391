"""What would have come of other moves in an open match. Nothing is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, TypedDict
from uuid import UUID

from bots_worker.policies.turns import HISTORY
from finalcard.common import problems
from finalcard.engine import events as ev
from finalcard.engine.legal import legal
from finalcard.engine.refusals import Refusal
from finalcard.engine.state import PLAYING
from finalcard.engine.view import View
from finalcard.matches import access, log, viewing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from finalcard.matches.viewing import Voice
from replays import timeline
from replays.branches import MOST_EVENTS_A_COMMAND
from replays.lines import Line, Tried, as_imagined
from replays.timeline import Frame, Step

MOST_MOVES, MOST_EVENTS = 200, 3000  # a seat makes about 15 moves in a round of 150 events
USUAL_REACH = 400  # events that nearly always hold the rest of a round


class WhatIf(TypedDict):
    steps: Annotated[list[Step], "Each event of the line, as the seat would see it."]
    view: Annotated[View, "At the seat's next decision. `legal` is empty once the round is over."]
    made_at: Annotated[list[int], "For each of `moves`, the `seq` of the event before it."]
    real_through: Annotated[int, "Events up to this `seq` happened, and later ones did not."]


def what_if(
    match: StoredMatch,
    player: UUID | None,
    at: int,
    seat: int | None,
    moves: Sequence[Tried],
    voice: Voice | None = None,
) -> WhatIf:
    """`seat` makes `moves`, beginning once the command that holds event `at` is done."""
    access.require_open(match, "A what-if")  # first, so that no other refusal tells of the match
    if at > match.state.version:
        raise problems.invalid("at", f"This match has events 1 to {match.state.version}.")
    if seat is not None and seat >= match.state.seats:
        raise problems.invalid("seat", f"This match has seats 0 to {match.state.seats - 1}.")
    past, rest, future = _log_around(match.id, at)
    start = log.position_at(match.id, match.state.seed, at).after(rest)
    if start.state.status != PLAYING:
        raise problems.invalid("at", "The match is over by then. Choose an earlier move.")
    seat = start.state.turn if seat is None else seat
    line = Line(start.state, seat, past + rest, future)
    _play(line, moves)
    frames = list(_frames(match, player, start, line, voice))
    view = frames[-1]["view"] if frames else viewing.view(match, seat, player, start)
    # Also for a seat that had been given up, which the match itself offered nothing.
    view["legal"] = [] if line.is_over else [move.as_data() for move in legal(line.state, seat)]
    return {
        "steps": timeline.as_changes(frames),
        "view": viewing.worded(view, voice),
        "made_at": line.made_at,
        "real_through": start.state.version + len(line.real),
    }


def _log_around(match_id: UUID, at: int) -> tuple[list[Entry], list[Entry], list[Entry]]:
    """What bots recall up to `at`, the rest of its command, and then at least its round."""
    after = max(0, at - HISTORY)
    for reach in (USUAL_REACH, MOST_EVENTS + 2 * MOST_EVENTS_A_COMMAND):
        entries = log.entries(match_id, after, at + reach)
        past, later = entries[: at - after], entries[at - after :]
        rest = list(takewhile(lambda entry: not ev.opens_command(entry), later))
        future = later[len(rest) :]
        if any(entry.type == ev.ROUND_ENDED for entry in future[:-1]):
            break
    return past, rest, future


def _play(line: Line, moves: Sequence[Tried]) -> None:
    if not (line.offers(moves[0]) if moves else legal(line.state, line.seat)):
        _answer(line, moves)
    for number, tried in enumerate(moves):
        if line.is_over:
            raise problems.invalid(f"moves.{number}", "The round is over by then.")
        try:
            line.make(tried)
        except Refusal as refusal:
            detail = f"Move {number + 1} of the line is refused. {refusal.detail}"
            offered = [move.as_data() for move in legal(line.state, line.seat)]
            version = line.state.version
            raise problems.Problem(
                409, refusal.code, detail, version=version, legal=offered
            ) from None
        _answer(line, moves[number + 1 :])


def _answer(line: Line, to_come: Sequence[Tried]) -> None:
    line.answer(MOST_EVENTS, to_come[0] if to_come else None)
    if len(line) > MOST_EVENTS:
        raise problems.invalid("moves", f"A line may have {MOST_EVENTS:,} events at most.")


def _frames(
    match: StoredMatch, player: UUID | None, start: Position, line: Line, voice: Voice | None
) -> Iterator[Frame]:
    yield from timeline.frames(match, line.seat, player, start, line.real, voice)
    parting = start.after(line.real)
    parting.state = as_imagined(parting.state, line.seat)
    unruled = replace(match, voided=False)  # a void is a ruling on what did happen
    for frame in timeline.frames(unruled, line.seat, player, parting, line.imagined, voice):
        frame["view"]["deadline"] = None
        yield frame
