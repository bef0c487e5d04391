"""Who plays each seat, and how long they have. Home of `turn_seconds` and `turn_hours`."""

from finalcard.engine.commands import BOT, PLAYER, TIMER, Command, Move
from finalcard.engine.legal import legal
from finalcard.engine.refusals import Refusal
from finalcard.engine.state import PLAYING, State

STAND_IN_LEVEL = "smart"  # plays for the timer, and for a person who is away
EVENT_LIMIT = 50_000


def bot_level(state: State, seat: int) -> str | None:
    """The level of the bot that is playing `seat` now, or None if a person is."""
    return STAND_IN_LEVEL if seat in state.away else state.setup.levels[seat]


def people(state: State) -> list[int]:
    return [seat for seat, level in enumerate(state.setup.levels) if level is None]


def is_own_work(moves: int, moved_for: int) -> bool:
    """A stand-in and the timer made a quarter of the moves at most."""
    return 4 * moved_for <= moves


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


def time_allowed(state: State) -> int:
    """`turn_seconds`, or the grace of someone who has been hurried."""
    return turn_seconds(state) or state.hurried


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
