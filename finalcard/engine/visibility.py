"""The one redaction site: what a viewer may know of an event, and of the table.

An event's field leaves only if its declaration says to whom. One that is unmarked or undeclared
reaches nobody but a viewer who may see everything.
"""

from collections.abc import Container, Sequence
from typing import Literal

from finalcard.engine import events as ev
from finalcard.engine import giving_up, outcomes, teams
from finalcard.engine.commands import Move
from finalcard.engine.declaring import Shown, fields_of
from finalcard.engine.events import Data, Fact
from finalcard.engine.seating import offered
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import seed_hash
from finalcard.engine.state import PLAYING, State
from finalcard.engine.view import TableSeat, TableView

ALL: Literal["all"] = "all"
# A seat's number, None for a spectator, or ALL.
Viewer = int | Literal["all"] | None


SHOWN: dict[str, dict[str, Shown]] = {
    kind: {
        name: shown
        for name, field in (*fields_of(ev.Common), *fields_of(shape))
        if (shown := field.mark(Shown))
    }
    for kind, shape in ev.SHAPES.items()
}


def hands_seen(setup: Setup, viewer: Viewer) -> Sequence[int]:
    if isinstance(viewer, int):
        # A number that is no seat is still odd or even, and must not join a team by it.
        return teams.side(setup, viewer) if 0 <= viewer < len(setup.levels) else ()
    return range(len(setup.levels)) if viewer == ALL else ()


def redact(event: Fact, setup: Setup, viewer: Viewer) -> Data:
    """The event's data as `viewer` may know it."""
    data = event.data
    if viewer == ALL:
        return data
    shown, seen = SHOWN.get(event.type, {}), hands_seen(setup, viewer)
    known: Data = {}
    for name, value in data.items():
        rule = shown.get(name)
        if rule is Shown.ALWAYS or (rule is Shown.WITH_HAND and data["seat"] in seen):
            known[name] = value
        elif rule is Shown.BY_SEAT:
            known[name] = [hand if seat in seen else None for seat, hand in enumerate(value)]
    return known


def table(
    state: State,
    viewer: Viewer,
    *,
    mid_command: bool = False,
    is_open: bool = False,
    voided: bool = False,
) -> TableView:
    """The view, less what the engine does not know: ids, names, times and hashes."""
    setup, seen = state.setup, hands_seen(state.setup, viewer)
    dealt = bool(state.discards)
    in_play = dealt and state.status == PLAYING
    seat = viewer if isinstance(viewer, int) else None
    moves = [] if seat is None or mid_command else offered(state, seat)
    return {
        "version": state.version,
        "status": state.status,
        "ending": state.ending and outcomes.ending(state, voided),
        "practice": setup.practice,
        "daily": setup.daily,
        "parent": setup.parent,
        "ruleset": setup.ruleset,
        "rules_version": setup.rules_version,
        "options": setup.options.as_data(),
        "round": state.round,
        "direction": state.direction,
        "turn": state.turn if in_play else None,
        "turn_id": state.turn_id,
        "phase": state.phase if in_play else None,
        "top": state.discards[-1] if dealt else None,
        "colour": state.colour if dealt else None,
        "debt": state.debt,
        "draw_pile": len(state.pile),
        "drawn": state.drawn if state.turn in seen else None,
        "uncalled": state.uncalled,
        "hurried": state.hurried > 0,
        "seat": seat,
        "seats": _seats(state, seen, voided),
        "legal": list(map(Move.as_data, moves)) if moves else [],
        "last_round": state.last_round,
        "winners": list(state.winners),
        "seed_hash": seed_hash(state.seed),
        "seed": state.seed.hex() if is_open else None,
    }


def _seats(state: State, seen: Container[int], voided: bool) -> list[TableSeat]:
    seats = []
    for seat, level in enumerate(state.setup.levels):
        hand = state.hands[seat]
        shown: TableSeat = {
            "kind": "bot" if level else "human",
            "away": seat in state.away,
            "cards": len(hand),
            "hand": [*hand] if seat in seen else None,
            "score": state.scores[seat],
            "outcome": state.ending and outcomes.of_seat(state, seat, voided),
            "moves": state.moves[seat],
            "stand_in_moves": state.moved_for[seat],
            "missed": state.missed[seat],
            "may_go": False,
        }
        if level:
            shown["level"] = level
        if seat in state.resigned:
            shown["resigned"] = True
            shown["gave_up"] = outcomes.how_given_up(state, seat)
        elif state.resigned and not state.ending:
            shown["may_go"] = giving_up.may_go(state, seat)
        seats.append(shown)
    return seats
