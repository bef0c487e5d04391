"""Who plays each seat, and the orders that change it or stop the match.

Home of `turn_seconds` and `turn_hours`.
"""

from finalcard.engine import events as ev
from finalcard.engine.commands import BOT, PLAYER, SERVICE, TIMER, Command, Move, Order
from finalcard.engine.draft import Draft
from finalcard.engine.legal import legal
from finalcard.engine.refusals import Refusal, require_seat
from finalcard.engine.setup import LEVELS, seats_of
from finalcard.engine.state import PLAYING, State

STAND_IN_LEVEL = "smart"  # plays for the timer, and for a person who is away
EVENT_LIMIT = 50_000
RESIGNED = "resigned"  # the reason of a `leave` that is for good, or of a person's `abandon`

_ORDER_RULES = {
    "leave": "Only a person who is at the table can leave it.",
    "return": "Only a person who is away can take their seat back.",
    "restart_clock": "Only the service restarts a clock, and only one that is running.",
    "abandon": "A match is abandoned only when it is idle or voided, or has nobody at its table.",
    "take_seat": "A seat can be taken only in a branch, against a known level of bot.",
}


def bot_level(state: State, seat: int) -> str | None:
    """The level of the bot that is playing `seat` now, or None if a person is."""
    return STAND_IN_LEVEL if seat in state.away else state.setup.levels[seat]


def people(state: State) -> list[int]:
    return [seat for seat, level in enumerate(state.setup.levels) if level is None]


def is_paused(state: State) -> bool:
    """Bots do not play on while every person is away."""
    return bool(state.away) and len(state.away) == len(people(state))


def offered(state: State, seat: int) -> list[Move]:
    """What the seat's holder may send: `legal`, unless they have given the seat up."""
    return [] if seat in state.resigned else legal(state, seat)


def is_slow(state: State) -> bool:
    return state.options.turn_hours > 0


def turn_length(state: State) -> int:
    """The seconds in a whole turn, or 0 at a table with no timer."""
    return state.options.turn_seconds or state.options.turn_hours * 3600


def turn_seconds(state: State) -> int:
    """How long the seat on turn has, or 0 if no clock is running."""
    seconds = turn_length(state)
    return seconds if seconds and state.status == PLAYING and not is_paused(state) else 0


def bots_to_ask(state: State) -> list[int]:
    """The bots' seats that could act, in the order they get the chance.

    The seat on turn is last, or no bot could ever call or jump in ahead of another bot.
    """
    if is_paused(state):
        return []
    seats = state.seats
    order = [(state.turn + step * state.direction) % seats for step in range(1, seats + 1)]
    return [seat for seat in order if bot_level(state, seat) and legal(state, seat)]


def require_sender(state: State, command: Command) -> None:
    seat, by = command.seat, command.by
    if by == (BOT if bot_level(state, seat) else PLAYER):
        return
    if by == TIMER and seat == state.turn and turn_seconds(state):
        return
    if by == PLAYER and seat in state.away:
        raise Refusal("illegal_move", "A bot is playing your seat: return to it first.")
    raise Refusal("illegal_move", f"Seat {seat} is not the {by}'s to play.")


def carry_out(draft: Draft, order: Order) -> None:
    state = draft.state
    if order.seat is not None:
        require_seat(state, order.seat)
    if order.seat in state.resigned and order.type in ("leave", "return"):
        raise Refusal("illegal_move", "You have resigned, so that seat is no longer yours to play.")
    match order:
        case Order("leave", int(seat), "resigned", None, "player", None) if seat in people(state):
            _resign(draft, seat)
        case Order("leave", int(seat), "left" | "absent" as reason, None, by, None) if (
            seat in people(state)
            and seat not in state.away
            and (reason, by) in (("left", PLAYER), ("absent", SERVICE))
        ):
            draft.emit(ev.SEAT_LEFT, seat=seat, reason=reason)
        case Order("return", int(seat), None, None, "player", None) if seat in state.away:
            draft.emit(ev.SEAT_RETURNED, seat=seat)
        case Order(
            "restart_clock", None, "outage" | "resumed" as reason, None, "service", None
        ) if turn_seconds(state):
            draft.emit(ev.CLOCK_RESTARTED, seat=state.turn, reason=reason)
        case Order("restart_clock", None, "outage", None, "service", int(seconds)) if is_slow(
            state
        ) and 0 < seconds <= turn_seconds(state):
            draft.emit(ev.CLOCK_RESTARTED, seat=state.turn, reason="outage", seconds=seconds)
        case Order("abandon", None, "idle" | "voided" as reason, None, "service", None):
            abandon(draft, reason)
        case Order("abandon", None, "resigned", None, "player", None) if is_paused(
            state
        ) or not people(state):
            _end_for_want_of_people(draft)
        case Order("take_seat", int(seat), None, level, "player", None) if (
            state.setup.parent and level in (None, *LEVELS)
        ):
            _take_seat(draft, seat, level)
        case _:
            raise Refusal("illegal_move", _ORDER_RULES.get(order.type, "There is no such order."))


def abandon(draft: Draft, reason: ev.AbandonReason) -> None:
    draft.emit(ev.MATCH_ABANDONED, reason=reason, losers=sorted(_to_blame(draft.state, reason)))


# A resignation is told in the first release's words, with `resigned` added, since a client that
# was generated from that release fails on an event's type or a reason that it does not know.
def _resign(draft: Draft, seat: int) -> None:
    draft.emit(ev.SEAT_LEFT, seat=seat, reason="left", resigned=True)
    if len(draft.state.resigned) == len(people(draft.state)):
        _end_for_want_of_people(draft)


def _end_for_want_of_people(draft: Draft) -> None:
    draft.emit(ev.MATCH_ABANDONED, reason="idle", losers=people(draft.state), resigned=True)


def _to_blame(state: State, reason: str) -> set[int]:
    """Whoever left or stalled the match."""
    if reason == "voided":
        return set()
    if reason == "idle" and turn_seconds(state):
        # The timer kept the turns coming, so nobody was waiting for anyone: they had all gone.
        return set(people(state))
    if reason == "idle" and bot_level(state, state.turn) is None:
        return {*state.away, state.turn}
    return set(state.away)


def _take_seat(draft: Draft, seat: int, level: str | None) -> None:
    """A branch begins: one person plays on, against bots in every other seat."""
    levels = tuple(
        None if other == seat else level or was or STAND_IN_LEVEL
        for other, was in enumerate(draft.state.setup.levels)
    )
    draft.emit(ev.SEAT_TAKEN, seat=seat, seats=seats_of(levels))
