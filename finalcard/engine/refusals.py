"""Why a command that `legal` does not offer is refused, in a player's words."""

from finalcard.engine import debts, drawing, jump_in, seven_zero
from finalcard.engine.cards import WILDS, Card, spoken, spoken_symbol
from finalcard.engine.commands import Command
from finalcard.engine.state import DRAWN, PENALTY, PLAY, PLAYING, State

REFUSAL_CODES = (
    "match_finished",
    "stale_turn",
    "call_too_late",
    "not_your_turn",
    "card_not_in_hand",
    "card_does_not_fit",
    "illegal_move",
)


class Refusal(Exception):
    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code, self.detail = code, detail


def require_playing(state: State) -> None:
    if state.status != PLAYING:
        raise Refusal("match_finished", "This match has ended.")


def require_current_turn(state: State, command: Command) -> None:
    if command.turn_id not in (None, state.turn_id) and command.move.type != "call":
        raise Refusal("stale_turn", "Play has moved on since you chose that move.")


def require_seat(state: State, seat: object) -> None:
    if type(seat) is not int or not 0 <= seat < state.seats:
        raise Refusal("illegal_move", f"This table has no seat {seat}.")


def explain(state: State, command: Command) -> Refusal:
    seat, card = command.seat, command.move.card
    if command.move.type == "call":
        return Refusal(
            "call_too_late",
            "There is nothing to call. Final Card is called once, with or just after the play"
            " that leaves you one card, and before you are caught.",
        )
    if seat != state.turn and not _is_jump_without_target(state, command):
        return Refusal("not_your_turn", "It is not your turn.")
    if card is not None and card not in state.hands[seat]:
        return Refusal("card_not_in_hand", f"You hold no {spoken(card)}.")
    if card is not None and card not in state.fitting:
        return Refusal("card_does_not_fit", _misfit(state, command, card))
    return Refusal("illegal_move", _broken_rule(state, command))


def _misfit(state: State, command: Command, card: Card) -> str:
    if state.phase != PLAY:  # a card that merely fits would be refused too
        advice = _broken_rule(state, command)
    elif state.top in WILDS:
        advice = f"Play a wild, or the colour that was named: {state.colour}."
    else:
        advice = f"Play a wild, any {state.colour} card, or the same number or symbol."
    return f"{spoken(card)} does not fit on {spoken(state.top)}. {advice}"


def _is_jump_without_target(state: State, command: Command) -> bool:
    return command.move.card in jump_in.cards_to_jump_with(state, command.seat)


def _broken_rule(state: State, command: Command) -> str:
    kind, card, on_turn = command.move.type, command.move.card, command.seat == state.turn
    if kind == "challenge":
        return "Only an unpaid Wild Draw Four can be challenged, and only under the challenge rule."
    if kind == "play" and card is None:
        return "A play names its card."
    if on_turn and state.phase == PENALTY and not (card and debts.stacks(state, card)):
        return f"You owe {state.debt} cards: {' or '.join(_ways_out_of_debt(state))}."
    if on_turn and state.phase == DRAWN and card != state.drawn:
        if drawing.instead_of_playing_drawn(state):
            return "You have drawn: play the card you drew, or pass and keep it."
        return "The card you drew fits, so you must play it."
    if card in WILDS:
        return "A wild is played together with its colour."
    if card and seven_zero.needs_target(state, command.seat, card):
        return "A 7 swaps hands: name another seat as its target."
    if not drawing.instead_of_playing(state, not state.fitting.isdisjoint(state.hands[state.turn])):
        return "You hold a card that fits, so you must play."
    if kind == "draw":
        return "Nothing is left to draw: pass instead."
    return "You can pass only after drawing a card that fits, or when nothing can be drawn."


def _ways_out_of_debt(state: State) -> list[str]:
    ways = ["draw them"]
    if debts.stacks(state, state.top):
        ways.append(f"stack a {spoken_symbol(state.top)}")
    if debts.may_challenge(state):
        ways.append("challenge")
    return ways
