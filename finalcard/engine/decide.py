"""The way into the rules: a command and a state give events, or a refusal."""

from typing import NamedTuple

from finalcard.engine import (
    calling,
    dealing,
    debts,
    drawing,
    giving_up,
    orders,
    playing,
    refusals,
    scoring,
    seating,
    seven_zero,
)
from finalcard.engine import events as ev
from finalcard.engine.blinding import Blinding, StoredBlinding
from finalcard.engine.cards import WILDS
from finalcard.engine.commands import PLAYER, SERVICE, Command, Move, Order
from finalcard.engine.draft import Draft
from finalcard.engine.events import Event
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import seed_hash
from finalcard.engine.state import PENALTY, PLAY, PLAYING, State


class Decision(NamedTuple):
    events: list[Event]
    state: State  # the same as folding `events`, which deciding has already done


def start(setup: Setup, seed: bytes, blinding: Blinding | None = None) -> Decision:
    setup.check()
    draft = Draft(State(seed), {"type": "start"}, SERVICE)
    blind: StoredBlinding = blinding.as_data() if blinding else {}
    draft.emit(ev.MATCH_STARTED, seed_hash=seed_hash(seed), **setup.as_data(), **blind)
    dealing.deal(draft, first=0)
    return Decision(draft.events, draft.state)


def decide(state: State, command: Command | Order) -> Decision:
    """Raises `Refusal` if the rules do not allow `command`. Never changes `state`."""
    refusals.require_playing(state)
    if not isinstance(command, Order):
        command = accepted(state, command)
    state = state.copy()
    return Decision(advance(state, command), state)


def advance(state: State, command: Command | Order) -> list[Event]:
    """`decide` in place, for a caller that owns `state` and took the move from `legal`."""
    draft = Draft(state, command.as_data(), command.by)
    if isinstance(command, Order):
        orders.carry_out(draft, command)
    else:
        if state.uncalled is not None:
            calling.catch(draft, command, state.uncalled)
        _carry_out(draft, command)
    if state.version >= seating.EVENT_LIMIT and state.status == PLAYING:
        giving_up.abandon(draft, "event_limit")
    return draft.events


def chosen(state: State, seat: int, move: Move, call: bool, by: str = PLAYER) -> Command:
    """The command for a move from `legal`. A call that it does not need is never stored."""
    card = move.card
    call = bool(call) and card is not None and calling.leaves_one_card(state, seat, card)
    return tuple.__new__(Command, (seat, move, call, by, None))


def accepted(state: State, command: Command) -> Command:
    refusals.require_current_turn(state, command)
    refusals.require_seat(state, command.seat)
    command = _trimmed(state, command)
    if command.move not in legal(state, command.seat):
        raise refusals.explain(state, command)
    seating.require_sender(state, command)
    return command


def _trimmed(state: State, command: Command) -> Command:
    """`command` without whatever its move does not need, which is ignored and never stored."""
    seat, (kind, card, colour, target) = command.seat, command.move
    if kind != "play" or card is None:
        return Command(seat, Move(kind), False, command.by)
    if card not in WILDS:
        colour = None
    if type(target) is not int or not seven_zero.needs_target(state, seat, card):
        target = None
    return chosen(state, seat, Move(kind, card, colour, target), command.call, command.by)


def _carry_out(draft: Draft, command: Command) -> None:
    seat, move = command.seat, command.move
    if move.card is not None:
        playing.play(draft, command, move.card)
    elif move.type == "call":
        calling.call(draft, seat)
    elif move.type == "challenge":
        debts.challenge(draft, seat)
    elif move.type == "pass":
        _pass(draft, seat)
    elif draft.state.phase == PENALTY:
        debts.pay(draft, seat)
        draft.start_turn_after(seat)
    else:
        drawing.draw_on_turn(draft, seat)


def _pass(draft: Draft, seat: int) -> None:
    state = draft.state
    passes = state.passes + 1 if state.phase == PLAY else 0
    draft.emit(ev.TURN_PASSED, seat=seat, passes=passes)
    if passes == state.seats:
        scoring.end_blocked_round(draft)
    else:
        draft.start_turn_after(seat)
