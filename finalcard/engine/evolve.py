"""Folds events into state. It holds no rule, so an old log folds the same under new rules."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from finalcard.engine import events as ev
from finalcard.engine.cards import Cards, without
from finalcard.engine.commands import TURN_MOVES
from finalcard.engine.events import Data, Fact
from finalcard.engine.setup import Setup, levels_of
from finalcard.engine.state import ABANDONED, DRAWN, FINISHED, PLAY, State


def evolve(state: State, event: Fact) -> State:
    return fold(state, (event,))


def fold(state: State, events: Iterable[Fact]) -> State:
    state = state.copy()
    for event in events:
        apply(state, event.type, event.data)
    return state


def apply(state: State, kind: str, data: Data) -> None:
    """`evolve` in place, for a caller that owns `state`."""
    state.version += 1
    if "command" in data and data["command"]["type"] in TURN_MOVES:
        state.turn_id += 1
    _CHANGES[kind](state, data)


def _set_hand(state: State, seat: int, hand: Cards) -> None:
    hands = list(state.hands)
    hands[seat] = hand
    state.hands = tuple(hands)


def _match_started(state: State, data: Data) -> None:
    state.setup = Setup.from_data(data)
    state.hands = ((),) * len(data["seats"])
    state.scores = (0,) * len(data["seats"])


def _round_dealt(state: State, data: Data) -> None:
    _hands_moved(state, data)
    state.round, state.round_seq = data["round"], state.version
    state.first = state.turn = data["first"]
    state.shuffles = data["shuffles"]
    state.pile = tuple(data["pile"])
    state.discards, state.colour = (data["top"],), data["colour"]
    state.direction, state.passes, state.bluff = 1, 0, False


def _turn_started(state: State, data: Data) -> None:
    state.turn, state.phase, state.drawn = data["seat"], data["phase"], None


def _turn_passed(state: State, data: Data) -> None:
    state.passes = data["passes"]


def _card_played(state: State, data: Data) -> None:
    seat, card = data["seat"], data["card"]
    _set_hand(state, seat, without(state.hands[seat], card))
    state.discards += (card,)
    state.colour = data["colour"]
    state.turn = state.last_player = seat
    state.phase, state.drawn, state.passes = PLAY, None, 0
    state.bluff = data.get("bluff", False)


def _cards_drawn(state: State, data: Data) -> None:
    seat = data["seat"]
    _set_hand(state, seat, state.hands[seat] + tuple(data["cards"]))
    state.pile = state.pile[data["count"] :]
    if state.uncalled == seat:
        state.uncalled = None


def _drawn_card_fitted(state: State, data: Data) -> None:
    state.phase, state.drawn = DRAWN, data["card"]


def _pile_reshuffled(state: State, data: Data) -> None:
    state.pile, state.discards = tuple(data["pile"]), state.discards[-1:]
    state.shuffles = data["shuffles"]


def _direction_reversed(state: State, data: Data) -> None:
    state.direction = data["direction"]


def _debt_raised(state: State, data: Data) -> None:
    state.debt = data["debt"]


def _debt_settled(state: State, data: Data) -> None:
    state.debt, state.phase = 0, PLAY


def _hands_moved(state: State, data: Data) -> None:
    state.hands = tuple(map(tuple, data["hands"]))


def _call_omitted(state: State, data: Data) -> None:
    state.uncalled = data["seat"]


def _call_window_closed(state: State, data: Data) -> None:
    state.uncalled = None


def _round_ended(state: State, data: Data) -> None:
    state.scores = tuple(data["scores"])
    state.last_round = {
        "first_seq": state.round_seq,
        "last_seq": state.version,
        **{name: data[name] for name in _ROUND_SUMMARY},
    }
    state.phase, state.drawn, state.uncalled = PLAY, None, None


def _match_finished(state: State, data: Data) -> None:
    state.status, state.winners = FINISHED, tuple(data["winners"])


def _match_abandoned(state: State, data: Data) -> None:
    state.status, state.drawn, state.uncalled = ABANDONED, None, None


def _seat_left(state: State, data: Data) -> None:
    state.away += (data["seat"],)


def _seat_returned(state: State, data: Data) -> None:
    state.away = tuple(seat for seat in state.away if seat != data["seat"])


def _seat_taken(state: State, data: Data) -> None:
    state.setup, state.away = replace(state.setup, levels=levels_of(data["seats"])), ()


def _told_only(state: State, data: Data) -> None:
    """The event explains the ones that follow it, and those make the change."""


_ROUND_SUMMARY = ("round", "winner", "winners", "blocked", "points", "hands", "scores")

_CHANGES: dict[str, Callable[[State, Data], None]] = {
    ev.MATCH_STARTED: _match_started,
    ev.ROUND_DEALT: _round_dealt,
    ev.TURN_STARTED: _turn_started,
    ev.TURN_SKIPPED: _told_only,
    ev.TURN_PASSED: _turn_passed,
    ev.CARD_PLAYED: _card_played,
    ev.CARDS_DRAWN: _cards_drawn,
    ev.DRAWN_CARD_FITTED: _drawn_card_fitted,
    ev.PILE_RESHUFFLED: _pile_reshuffled,
    ev.DIRECTION_REVERSED: _direction_reversed,
    ev.DEBT_RAISED: _debt_raised,
    ev.DEBT_SETTLED: _debt_settled,
    ev.CHALLENGE_DECIDED: _told_only,
    ev.HANDS_SWAPPED: _hands_moved,
    ev.HANDS_ROTATED: _hands_moved,
    ev.CALL_OMITTED: _call_omitted,
    ev.CALL_MADE: _call_window_closed,
    ev.SEAT_CAUGHT: _call_window_closed,
    ev.ROUND_ENDED: _round_ended,
    ev.MATCH_FINISHED: _match_finished,
    ev.MATCH_ABANDONED: _match_abandoned,
    ev.SEAT_LEFT: _seat_left,
    ev.SEAT_RETURNED: _seat_returned,
    ev.SEAT_TAKEN: _seat_taken,
    ev.CLOCK_RESTARTED: _told_only,
}
EVENT_TYPES = tuple(_CHANGES)
