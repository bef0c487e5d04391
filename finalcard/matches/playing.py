"""What people ask of a running match: to move, leave, return, hurry or resign; and a void."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

import orjson
from django.conf import settings

from finalcard.common import clock, db, storage
from finalcard.common.problems import Problem
from finalcard.engine import events as ev
from finalcard.engine import giving_up, refusals, seating
from finalcard.engine.commands import PLAYER, SERVICE, Command, Move, Order
from finalcard.engine.refusals import Refusal
from finalcard.engine.visibility import Viewer
from finalcard.matches import access, log, presence, snapshots, waking
from finalcard.matches.chain import Entry
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch
from finalcard.matches.writing import Sender, Span, Writer, write, writing

# A seat that floods the journal crowds out only its own later refusals.
REFUSALS_KEPT_PER_VERSION, REFUSALS_KEPT_PER_SEAT = 10, 2000
SHORTEST_PAUSE = timedelta(milliseconds=500)

_JOURNAL = """
    INSERT INTO matches_refusedcommand (match_id, seat, version, received_at, command, code, detail)
    SELECT %(match)s, %(seat)s::int, %(version)s::int, %(received_at)s, %(command)s::jsonb,
        %(code)s, %(detail)s
    FROM matches_refusedcommand WHERE match_id = %(match)s AND seat = %(seat)s::int
    HAVING count(*) < %(per_seat)s
        AND count(*) FILTER (WHERE version = %(version)s::int) < %(per_version)s
    RETURNING true
"""


class Outcome(NamedTuple):
    match: StoredMatch
    entries: list[Entry]
    viewer: Viewer


class Refused(Problem):
    """A 409, with the sender's current `version` and `legal`."""

    def __init__(self, refusal: Refusal, match: StoredMatch, seat: int) -> None:
        moves = [move.as_data() for move in seating.offered(match.state, seat)]
        version = match.state.version
        super().__init__(409, refusal.code, refusal.detail, version=version, legal=moves)
        self.match, self.seat, self.version = match, seat, version

    def journal(self, command: dict[str, object], received_at: datetime) -> int:
        """Returns the bytes stored."""
        values = {
            "match": self.match.id,
            "seat": self.seat,
            "version": self.version,
            "received_at": received_at,
            "command": orjson.dumps(command).decode(),
            "code": self.code,
            "detail": self.detail,
            "per_version": REFUSALS_KEPT_PER_VERSION,
            "per_seat": REFUSALS_KEPT_PER_SEAT,
        }
        return len(db.query(_JOURNAL, values)) * storage.EVENT_BYTES


def send_command(
    match_id: UUID,
    player: UUID,
    move: Move,
    seat: int | None = None,
    call: bool = False,
    turn_id: int | None = None,
    sender: Sender | None = None,
) -> Outcome:
    """A command for a seat that is away also takes that seat back."""

    def act(writer: Writer) -> None:
        writer.seat = held = access.seat_to_play(writer.match, player, seat)
        presence.note(writer.match, player)
        with _refusing(writer, held):
            _take_back(writer, [held])
            writer.submit(Command(held, move, call, PLAYER, turn_id))

    return _outcome(write(match_id, act, sender))


def leave(
    match_id: UUID, player: UUID, seat: int | None = None, sender: Sender | None = None
) -> Outcome:
    def act(writer: Writer) -> None:
        with _for_own_seats(writer, player, seat) as seats:
            for held in seats:
                if held not in writer.match.state.away:
                    writer.submit(Order("leave", held, "left", by=PLAYER))

    return _outcome(write(match_id, act, sender))


def come_back(
    match_id: UUID, player: UUID, seat: int | None = None, sender: Sender | None = None
) -> Outcome:
    def act(writer: Writer) -> None:
        with _for_own_seats(writer, player, seat) as seats:
            presence.note(writer.match, player)
            resigned = writer.match.state.resigned
            _take_back(writer, [held for held in seats if held not in resigned] or seats)

    return _outcome(write(match_id, act, sender))


def resign(
    match_id: UUID, player: UUID, seat: int | None = None, sender: Sender | None = None
) -> Outcome:
    """Gives seats up for good. Whoever made a table of bots ends it this way."""

    def act(writer: Writer) -> None:
        if seat is None and access.made_for_bots(writer.match, player):
            with _refusing(writer, 0):
                writer.submit(Order("abandon", reason="resigned", by=PLAYER))
            return
        with _for_own_seats(writer, player, seat) as seats:
            _give_up(writer, seats, "resigned", PLAYER)

    return _outcome(write(match_id, act, sender))


def give_up_erased(writer: Writer) -> None:
    match = writer.match
    erased = [seat for seat in _still_playing(match) if not match.holders[seat]]
    if erased and giving_up.has_forfeits(match.state) and not match.has_ended:
        _give_up(writer, erased, "erased", SERVICE)


def _give_up(writer: Writer, seats: list[int], reason: str, by: str) -> None:
    """Seats that one person gives up together, in Pass and Play, win nothing from each other."""
    match, end = writer.match, Order("abandon", reason=reason, by=by)
    seats = giving_up.remaining(match.state, seats)
    if giving_up.has_forfeits(match.state) and seats[1:] and seats == _still_playing(match):
        writer.submit(end)
    for held in seats:
        if not match.has_ended:
            writer.submit(Order("leave", held, reason, by=by))
    # Under rules version 1 an erased person is only away, and the engine cannot know the rest.
    others = [match.holders[other] for other in _still_playing(match)]
    if seating.is_paused(match.state) and not (match.has_ended or any(others)):
        writer.submit(end)


def hurry(
    match_id: UUID, player: UUID, seat: int | None = None, sender: Sender | None = None
) -> Outcome:
    """Asking again changes nothing, so that a countdown is never put back."""

    def act(writer: Writer) -> None:
        match = writer.match
        with _for_own_seats(writer, player, seat) as seats:
            presence.note(match, player)
            if match.holders[match.state.turn] == player:
                raise Refusal("illegal_move", "It is your own turn.")
            asker = (giving_up.remaining(match.state, seats) or seats)[0]
            _take_back(writer, [asker])
            if not match.state.hurried:
                grace = max(1, settings.GRACE_SECONDS)
                writer.submit(Order("hurry", asker, by=PLAYER, seconds=grace))

    return _outcome(write(match_id, act, sender))


def outcome_of(match_id: UUID, span: Span) -> Outcome:
    """What a move that has been stored was answered with."""
    match = snapshots.load(match_id)
    position = log.position_at(match_id, match.state.seed, span.through)
    then = replace(match, position=position, voided=False)
    return Outcome(then, log.entries(match_id, span.after, span.through), span.seat)


def void(match_id: UUID) -> None:
    """Ends the match if it is running, and leaves it due, so that it is settled as a draw."""
    with writing(match_id) as writer:
        Match.objects.filter(id=match_id).update(voided=True)
        if writer.match.has_ended:
            waking.wake(match_id, clock.now())
        else:
            writer.submit(Order("abandon", reason="voided"))


def _still_playing(match: StoredMatch) -> list[int]:
    return giving_up.remaining(match.state, seating.people(match.state))


def _outcome(writer: Writer) -> Outcome:
    return Outcome(writer.match, writer.added, writer.seat)


@contextmanager
def _for_own_seats(writer: Writer, player: UUID, asked: int | None) -> Iterator[list[int]]:
    seats = access.seats_to_play(writer.match, player, asked)
    writer.seat = seats[0] if len(seats) == 1 else None
    with _refusing(writer, seats[0]):
        yield seats
    # It changes nothing, so refusing it holds up no match, and its address may be asked to pay.
    if not writer.added and (sender := writer.sender) and sender.claim:
        storage.require_room(storage.Payer(sender.player, sender.origin))


@contextmanager
def _refusing(writer: Writer, seat: int) -> Iterator[None]:
    try:
        refusals.require_playing(writer.start.state)
        yield
    except Refusal as refusal:
        raise Refused(refusal, replace(writer.match, position=writer.start), seat) from None


def _take_back(writer: Writer, seats: list[int]) -> None:
    position = writer.match.position
    was_paused = seating.is_paused(position.state)
    for seat in seats:
        if seat in position.state.away:
            writer.submit(Order("return", seat, by=PLAYER))
    # No clock runs in a pause, so the turn gets a fresh one, unless the pause was only a blink.
    if was_paused and (deadline := writer.match.position.deadline):
        paused_at = clock.parse(position.at)
        is_due = writer.now >= min(deadline, paused_at + SHORTEST_PAUSE)
        if is_due and not _has_had_its_fresh_clock(writer.match):
            writer.submit(Order("restart_clock", reason="resumed"))


def _has_had_its_fresh_clock(match: StoredMatch) -> bool:
    """Where missed turns forfeit a seat, coming and going must not put a turn off for ever."""
    if not giving_up.counts_turns(match.state):
        return False
    for entry in reversed(log.entries(match.id, types=(ev.TURN_STARTED, ev.CLOCK_RESTARTED))):
        if entry.data.get("reason") != "outage":
            return entry.type == ev.CLOCK_RESTARTED
    return False
