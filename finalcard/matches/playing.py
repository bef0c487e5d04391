"""What people ask of a running match: a command, leaving, coming back, and an admin's void."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.engine import refusals, seating
from finalcard.engine.commands import PLAYER, Command, Move, Order
from finalcard.engine.legal import legal
from finalcard.engine.refusals import Refusal
from finalcard.engine.visibility import Viewer
from finalcard.matches import access, presence, waking
from finalcard.matches.chain import Entry
from finalcard.matches.models import Match, RefusedCommand
from finalcard.matches.stored import StoredMatch
from finalcard.matches.writing import Writer, writing

# A seat that floods the journal crowds out only its own later refusals.
REFUSALS_KEPT_PER_VERSION, REFUSALS_KEPT_PER_SEAT = 10, 2000


class Outcome(NamedTuple):
    match: StoredMatch
    entries: list[Entry]
    viewer: Viewer


class Refused(Problem):
    """A 409, with the sender's current `version` and `legal`."""

    def __init__(self, refusal: Refusal, match: StoredMatch, seat: int) -> None:
        moves = [move.as_data() for move in legal(match.state, seat)]
        version = match.state.version
        super().__init__(409, refusal.code, refusal.detail, version=version, legal=moves)
        self.match_id, self.seat, self.version = match.id, seat, version

    def journal(self, command: dict[str, object], received_at: datetime) -> None:
        """Call it outside the request's transaction, which a refusal rolls back."""
        kept = RefusedCommand.objects.filter(match_id=self.match_id, seat=self.seat)
        if (
            kept.filter(version=self.version).count() < REFUSALS_KEPT_PER_VERSION
            and kept.count() < REFUSALS_KEPT_PER_SEAT
        ):
            RefusedCommand.objects.create(
                match_id=self.match_id,
                seat=self.seat,
                version=self.version,
                received_at=received_at,
                command=command,
                code=self.code,
                detail=self.detail,
            )


def send_command(
    match_id: UUID,
    player: UUID,
    move: Move,
    seat: int | None = None,
    call: bool = False,
    turn_id: int | None = None,
) -> Outcome:
    """A command for a seat that is away also takes that seat back."""
    with writing(match_id) as writer:
        seat = access.seat_to_play(writer.match, player, seat)
        presence.note(writer.match, player)
        with _refusing(writer, seat):
            _take_back(writer, [seat])
            writer.submit(Command(seat, move, call, PLAYER, turn_id))
    return Outcome(writer.match, writer.added, seat)


def leave(match_id: UUID, player: UUID, seat: int | None = None) -> Outcome:
    with writing(match_id) as writer:
        seats = access.seats_to_play(writer.match, player, seat)
        with _refusing(writer, seats[0]):
            for held in seats:
                if held not in writer.match.state.away:
                    writer.submit(Order("leave", held, "left", by=PLAYER))
    return Outcome(writer.match, writer.added, access.viewer_for(writer.match, player, seat))


def come_back(match_id: UUID, player: UUID, seat: int | None = None) -> Outcome:
    with writing(match_id) as writer:
        seats = access.seats_to_play(writer.match, player, seat)
        with _refusing(writer, seats[0]):
            _take_back(writer, seats)
        presence.note(writer.match, player)
    return Outcome(writer.match, writer.added, access.viewer_for(writer.match, player, seat))


def void(match_id: UUID) -> None:
    """Ends the match if it is running, and leaves it due, so that it is settled as a draw."""
    with writing(match_id) as writer:
        Match.objects.filter(id=match_id).update(voided=True)
        if writer.match.has_ended:
            waking.wake(match_id, clock.now())
        else:
            writer.submit(Order("abandon", reason="voided"))


@contextmanager
def _refusing(writer: Writer, seat: int) -> Iterator[None]:
    before = replace(writer.match)
    try:
        refusals.require_playing(before.state)
        yield
    except Refusal as refusal:
        raise Refused(refusal, before, seat) from None


def _take_back(writer: Writer, seats: list[int]) -> None:
    was_paused = seating.is_paused(writer.match.state)
    for seat in seats:
        if seat in writer.match.state.away:
            writer.submit(Order("return", seat, by=PLAYER))
    # The clock stood still with the match, so it must not be found to have run out.
    if was_paused and (deadline := writer.match.position.deadline) and deadline <= writer.now:
        writer.submit(Order("restart_clock", reason="resumed"))
