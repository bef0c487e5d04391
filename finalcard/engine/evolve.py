"""Folds events into state. It holds no rule, so an old log folds the same under new rules."""

from collections.abc import Iterable
from dataclasses import replace

from finalcard.engine import events as ev
from finalcard.engine.cards import Cards, without
from finalcard.engine.commands import PLAYER, TURN_MOVES
from finalcard.engine.events import Data, Fact
from finalcard.engine.setup import Setup, levels_of
from finalcard.engine.state import ABANDONED, DRAWN, FINISHED, PLAY, State

EVENT_TYPES = tuple(ev.SHAPES)
_changes = ev.Handlers[State]()
_CHANGES = _changes.by_kind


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
    if "command" in data and (command := data["command"])["type"] in TURN_MOVES:
        state.turn_id += 1
        state.hurried = 0
        if state.setup.levels[seat := command["seat"]] is None:
            _count_move(state, seat, data["by"] == PLAYER)
    _CHANGES[kind](state, data)


def _count_move(state: State, seat: int, is_own: bool) -> None:
    state.moves = _added(state.moves, seat, 1)
    if is_own:
        if missed := state.missed[seat]:
            state.missed = _added(state.missed, seat, -missed)
        state.turn_missed = False
        return
    state.moved_for = _added(state.moved_for, seat, 1)
    if seat == state.turn and not state.turn_missed:
        state.missed, state.turn_missed = _added(state.missed, seat, 1), True


def _added(counts: tuple[int, ...], seat: int, more: int) -> tuple[int, ...]:
    changed = list(counts)
    changed[seat] += more
    return tuple(changed)


def _set_hand(state: State, seat: int, hand: Cards) -> None:
    hands = list(state.hands)
    hands[seat] = hand
    state.hands = tuple(hands)


@_changes.on(ev.MATCH_STARTED)
def _match_started(state: State, data: ev.MatchStarted) -> None:
    state.setup = Setup.from_data(data)
    state.hands = ((),) * len(data["seats"])
    state.scores = state.moves = state.moved_for = state.missed = (0,) * len(data["seats"])


@_changes.on(ev.ROUND_DEALT)
def _round_dealt(state: State, data: ev.RoundDealt) -> None:
    state.hands = tuple(map(tuple, data["hands"]))
    state.round, state.round_seq = data["round"], state.version
    state.first = state.turn = data["first"]
    state.shuffles = data["shuffles"]
    state.pile = tuple(data["pile"])
    state.discards, state.colour = (data["top"],), data["colour"]
    state.direction, state.passes, state.bluff = 1, 0, False


@_changes.on(ev.TURN_STARTED)
def _turn_started(state: State, data: ev.TurnStarted) -> None:
    state.turn, state.phase, state.drawn = data["seat"], data["phase"], None
    state.turn_missed = False


@_changes.on(ev.TURN_PASSED)
def _turn_passed(state: State, data: ev.TurnPassed) -> None:
    state.passes = data["passes"]


@_changes.on(ev.CARD_PLAYED)
def _card_played(state: State, data: ev.CardPlayed) -> None:
    seat, card = data["seat"], data["card"]
    _set_hand(state, seat, without(state.hands[seat], card))
    state.discards += (card,)
    state.colour = data["colour"]
    state.turn = state.last_player = seat
    state.phase, state.drawn, state.passes = PLAY, None, 0
    state.bluff = data.get("bluff", False)


@_changes.on(ev.CARDS_DRAWN)
def _cards_drawn(state: State, data: ev.CardsDrawn) -> None:
    seat = data["seat"]
    _set_hand(state, seat, state.hands[seat] + tuple(data["cards"]))
    state.pile = state.pile[data["count"] :]
    if state.uncalled == seat:
        state.uncalled = None


@_changes.on(ev.DRAWN_CARD_FITTED)
def _drawn_card_fitted(state: State, data: ev.DrawnCardFitted) -> None:
    state.phase, state.drawn = DRAWN, data["card"]


@_changes.on(ev.PILE_RESHUFFLED)
def _pile_reshuffled(state: State, data: ev.PileReshuffled) -> None:
    state.pile, state.discards = tuple(data["pile"]), state.discards[-1:]
    state.shuffles = data["shuffles"]


@_changes.on(ev.DIRECTION_REVERSED)
def _direction_reversed(state: State, data: ev.DirectionReversed) -> None:
    state.direction = data["direction"]


@_changes.on(ev.DEBT_RAISED)
def _debt_raised(state: State, data: ev.DebtRaised) -> None:
    state.debt = data["debt"]


@_changes.on(ev.DEBT_SETTLED)
def _debt_settled(state: State, data: ev.DebtSettled) -> None:
    state.debt, state.phase = 0, PLAY


@_changes.on(ev.HANDS_SWAPPED)
@_changes.on(ev.HANDS_ROTATED)
def _hands_moved(state: State, data: ev.HandsSwapped | ev.HandsRotated) -> None:
    state.hands = tuple(map(tuple, data["hands"]))


@_changes.on(ev.CALL_OMITTED)
def _call_omitted(state: State, data: ev.CallOmitted) -> None:
    state.uncalled = data["seat"]


@_changes.on(ev.CALL_MADE)
@_changes.on(ev.SEAT_CAUGHT)
def _call_window_closed(state: State, data: ev.CallMade | ev.SeatCaught) -> None:
    state.uncalled = None


@_changes.on(ev.ROUND_ENDED)
def _round_ended(state: State, data: ev.RoundEnded) -> None:
    state.scores = tuple(data["scores"])
    state.last_round = {
        "first_seq": state.round_seq,
        "last_seq": state.version,
        "round": data["round"],
        "winner": data["winner"],
        "winners": data["winners"],
        "blocked": data["blocked"],
        "points": data["points"],
        "hands": data["hands"],
        "scores": data["scores"],
    }
    state.phase, state.drawn, state.uncalled = PLAY, None, None


@_changes.on(ev.MATCH_FINISHED)
def _match_finished(state: State, data: ev.MatchFinished) -> None:
    _end(state, FINISHED, "forfeit" if data.get("forfeit") else "won")
    state.winners = tuple(data["winners"])
    state.losers = tuple(
        seat
        for seat in range(state.seats)
        if seat not in state.excused and (seat in state.resigned or seat not in state.winners)
    )


@_changes.on(ev.MATCH_ABANDONED)
def _match_abandoned(state: State, data: ev.MatchAbandoned) -> None:
    # Rules version 1 gave a resignation's end the reason `idle`.
    _end(state, ABANDONED, "resigned" if data.get("resigned") else data["reason"])
    state.losers = tuple(data["losers"])


def _end(state: State, status: str, ending: str) -> None:
    state.status, state.ending = status, ending
    state.drawn, state.uncalled, state.hurried = None, None, 0


@_changes.on(ev.SEAT_LEFT)
def _seat_left(state: State, data: ev.SeatLeft) -> None:
    if data["seat"] not in state.away:
        state.away += (data["seat"],)
    if data.get("resigned"):
        state.resigned += (data["seat"],)
    if data["reason"] == "timeouts":
        state.timed_out += (data["seat"],)
    if data["reason"] == "erased":
        state.erased += (data["seat"],)
    if data.get("draw"):
        state.excused += (data["seat"],)
    if data["seat"] == state.turn:
        state.hurried = 0


@_changes.on(ev.SEAT_HURRIED)
def _seat_hurried(state: State, data: ev.SeatHurried) -> None:
    state.hurried = data["grace"]


@_changes.on(ev.SEAT_RETURNED)
def _seat_returned(state: State, data: ev.SeatReturned) -> None:
    state.away = tuple(seat for seat in state.away if seat != data["seat"])


@_changes.on(ev.SEAT_TAKEN)
def _seat_taken(state: State, data: ev.SeatTaken) -> None:
    state.setup = replace(state.setup, levels=levels_of(data["seats"]))
    state.away = state.resigned = state.timed_out = state.erased = state.excused = ()
    state.moves = state.moved_for = state.missed = (0,) * state.seats
    state.turn_missed, state.hurried = False, 0


@_changes.on(ev.TURN_SKIPPED)
@_changes.on(ev.CHALLENGE_DECIDED)
@_changes.on(ev.CLOCK_RESTARTED)
def _told_only(state: State, data: object) -> None:
    """The event explains the ones that follow it, and those make the change."""
