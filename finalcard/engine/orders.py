"""The orders that change who plays a seat, restart a clock or stop the match."""

from finalcard.engine import events as ev
from finalcard.engine import giving_up, seating
from finalcard.engine.commands import PLAYER, SERVICE, TIMER, Order
from finalcard.engine.draft import Draft
from finalcard.engine.refusals import Refusal, require_seat
from finalcard.engine.setup import LEVELS, seats_of
from finalcard.engine.state import State

_RULES = {
    "leave": "Only a person who is at the table can leave it.",
    "return": "Only a person who is away can take their seat back.",
    "hurry": "You can hurry only another person who is on turn, at a table with no timer.",
    "restart_clock": "Only the service restarts a clock, and only one that is running.",
    "abandon": "A match is abandoned only when it is idle or voided, or has nobody at its table.",
    "take_seat": "A seat can be taken only in a branch, against a known level of bot.",
}


def carry_out(draft: Draft, order: Order) -> None:
    state = draft.state
    if order.seat is not None:
        require_seat(state, order.seat)
    if order.seat in state.resigned and order.type in ("leave", "return", "hurry"):
        raise Refusal("illegal_move", "You have resigned, so that seat is no longer yours to play.")
    people = seating.people(state)
    match order:
        case Order(
            "leave", int(seat), "resigned" | "erased" | "timeouts" as cause, None, by, None
        ) if seat in people and _may_give_up(state, seat, cause, by):
            giving_up.give_up(draft, [seat], cause)
        case Order("leave", int(seat), "left" | "absent" | "hurried" as reason, None, by, None) if (
            seat in people and _may_leave(state, seat, reason, by)
        ):
            draft.emit(ev.SEAT_LEFT, seat=seat, reason=reason)
        case Order("return", int(seat), None, None, "player", None) if seat in state.away:
            draft.emit(ev.SEAT_RETURNED, seat=seat)
        case Order("hurry", int(seat), None, None, "player", int(grace)) if (
            seat in people and grace > 0 and _may_hurry(state, seat)
        ):
            draft.emit(ev.SEAT_HURRIED, seat=state.turn, asker=seat, grace=grace)
        case Order("restart_clock", None, "outage" | "resumed" as why, None, "service", None) if (
            seating.time_allowed(state)
        ):
            draft.emit(ev.CLOCK_RESTARTED, seat=state.turn, reason=why)
        case Order("restart_clock", None, "outage", None, "service", int(seconds)) if (
            seating.is_slow(state) and 0 < seconds <= seating.turn_seconds(state)
        ):
            draft.emit(ev.CLOCK_RESTARTED, seat=state.turn, reason="outage", seconds=seconds)
        case Order("abandon", None, "idle" | "voided" as ending, None, "service", None):
            giving_up.abandon(draft, ending)
        case Order("abandon", None, "resigned" | "erased" as cause, None, by, None) if (
            giving_up.has_forfeits(state) and by == _GIVEN_UP_BY[cause]
        ):
            giving_up.give_up(draft, giving_up.remaining(state, people), cause)
        case Order("abandon", None, "resigned", None, "player", None) if (
            seating.is_paused(state) or not people
        ):
            giving_up.end_for_want_of_people(draft)
        case Order("take_seat", int(seat), None, level, "player", None) if (
            state.setup.parent and level in (None, *LEVELS)
        ):
            _take_seat(draft, seat, level)
        case _:
            raise Refusal("illegal_move", _RULES.get(order.type, "There is no such order."))


def for_lateness(state: State) -> Order | None:
    """What takes the place of the timer's move, or the stand-in's, if anything does."""
    seat = state.turn
    if giving_up.is_last_chance(state):
        if seat in state.away:
            return Order("leave", seat, "timeouts", by=SERVICE)
        if seating.turn_seconds(state):
            return Order("leave", seat, "timeouts", by=TIMER)
    if state.hurried:
        return Order("leave", seat, "hurried", by=TIMER)
    return Order("leave", seat, "absent") if _holds_up_a_slow_table(state) else None


def _holds_up_a_slow_table(state: State) -> bool:
    """The person on turn missed their last turn too, and somebody is waiting for them."""
    if not (seating.is_slow(state) and giving_up.has_forfeits(state)):
        return False
    at_table = [seat for seat in seating.people(state) if seat not in state.away]
    is_second = state.turn in at_table and state.missed[state.turn] > state.turn_missed
    return is_second and len(at_table) > 1 and not giving_up.counts_turns(state)


_GIVEN_UP_BY = {"resigned": PLAYER, "erased": SERVICE}


def _may_give_up(state: State, seat: int, cause: str, by: str) -> bool:
    if cause == "timeouts":
        return for_lateness(state) == Order("leave", seat, cause, by=by)
    return by == _GIVEN_UP_BY[cause] and (cause == "resigned" or giving_up.has_forfeits(state))


def _may_leave(state: State, seat: int, reason: str, by: str) -> bool:
    if reason == "hurried":
        return for_lateness(state) == Order("leave", seat, reason, by=by)
    return seat not in state.away and (reason, by) in (("left", PLAYER), ("absent", SERVICE))


def _may_hurry(state: State, seat: int) -> bool:
    if not giving_up.has_forfeits(state):
        raise Refusal("illegal_move", "This match began under rules in which nobody is hurried.")
    is_waiting = seat != state.turn and seat not in state.away
    return is_waiting and not (seating.bot_level(state, state.turn) or seating.time_allowed(state))


def _take_seat(draft: Draft, seat: int, level: str | None) -> None:
    """A branch begins: one person plays on, against bots in every other seat."""
    levels = tuple(
        None if other == seat else level or was or seating.STAND_IN_LEVEL
        for other, was in enumerate(draft.state.setup.levels)
    )
    draft.emit(ev.SEAT_TAKEN, seat=seat, seats=seats_of(levels))
