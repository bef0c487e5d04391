"""The one redaction site: what a viewer may know of an event, and of the table.

A field leaves only if it is listed here by name. One that is missing, or belongs to an event type
that is missing, reaches nobody but a viewer who may see everything.
"""

from collections.abc import Container
from enum import Enum
from typing import Any, Literal

from finalcard.engine import events as ev
from finalcard.engine import teams
from finalcard.engine.events import Data, Fact
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import seed_hash
from finalcard.engine.state import PLAYING, State

ALL: Literal["all"] = "all"
# A seat's number, None for a spectator, or ALL.
Viewer = int | Literal["all"] | None


class Shown(Enum):
    ALWAYS = "to everyone"
    WITH_HAND = "to those who see the hand of the event's seat"
    BY_SEAT = "a list with one entry for each seat, null where that hand is hidden"


def _public(names: str, **guarded: Shown) -> dict[str, Shown]:
    return dict.fromkeys(f"v command by {names}".split(), Shown.ALWAYS) | guarded


SHOWN: dict[str, dict[str, Shown]] = {
    ev.MATCH_STARTED: _public(
        "ruleset options seats seed_hash practice daily parent bot_delay_ms"
        " rules_version bots_version"
    ),
    ev.ROUND_DEALT: _public(
        "round first counts top colour draw_pile shuffles", hands=Shown.BY_SEAT
    ),
    ev.TURN_STARTED: _public("seat phase"),
    ev.TURN_SKIPPED: _public("seat"),
    ev.TURN_PASSED: _public("seat passes"),
    ev.CARD_PLAYED: _public("seat card colour jump_in"),
    ev.CARDS_DRAWN: _public("seat count reason", cards=Shown.WITH_HAND),
    ev.DRAWN_CARD_FITTED: _public("seat", card=Shown.WITH_HAND),
    ev.PILE_RESHUFFLED: _public("draw_pile shuffles"),
    ev.DIRECTION_REVERSED: _public("direction"),
    ev.DEBT_RAISED: _public("seat added debt"),
    ev.DEBT_SETTLED: _public("seat paid forgiven"),
    ev.CHALLENGE_DECIDED: _public("seat accused upheld"),
    ev.HANDS_SWAPPED: _public("seat target counts", hands=Shown.BY_SEAT),
    ev.HANDS_ROTATED: _public("seat direction counts", hands=Shown.BY_SEAT),
    ev.CALL_OMITTED: _public("seat"),
    ev.CALL_MADE: _public("seat automatic"),
    ev.SEAT_CAUGHT: _public("seat catcher"),
    ev.ROUND_ENDED: _public("round winner winners blocked points hands scores"),
    ev.MATCH_FINISHED: _public("winners scores"),
    ev.MATCH_ABANDONED: _public("reason losers"),
    ev.SEAT_LEFT: _public("seat reason"),
    ev.SEAT_RETURNED: _public("seat"),
    ev.SEAT_TAKEN: _public("seat seats"),
    ev.CLOCK_RESTARTED: _public("seat reason"),
}


def hands_seen(setup: Setup, viewer: Viewer) -> Container[int]:
    seats = range(len(setup.levels))
    if viewer == ALL:
        return seats
    # A number that is no seat is still odd or even, and must not join a team by it.
    return teams.side(setup, viewer) if viewer is not None and viewer in seats else ()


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
    state: State, viewer: Viewer, *, mid_command: bool = False, is_open: bool = False
) -> dict[str, Any]:
    """The view, less what the engine does not know: ids, names, times and hashes."""
    setup, seen = state.setup, hands_seen(state.setup, viewer)
    dealt = bool(state.discards)
    in_play = dealt and state.status == PLAYING
    seat = viewer if isinstance(viewer, int) else None
    moves = [] if seat is None or mid_command else legal(state, seat)
    return {
        "version": state.version,
        "status": state.status,
        "practice": setup.practice,
        "daily": setup.daily,
        "parent": setup.parent,
        "ruleset": setup.ruleset,
        "options": setup.options.as_data(),
        "round": state.round,
        "direction": state.direction,
        "turn": state.turn if in_play else None,
        "turn_id": state.turn_id,
        "phase": state.phase if in_play else None,
        "top": state.top if dealt else None,
        "colour": state.colour if dealt else None,
        "debt": state.debt,
        "draw_pile": len(state.pile),
        "drawn": state.drawn if state.turn in seen else None,
        "uncalled": state.uncalled,
        "seat": seat,
        "seats": [_seat(state, number, number in seen) for number in range(state.seats)],
        "legal": [move.as_data() for move in moves],
        "last_round": state.last_round,
        "winners": list(state.winners),
        "seed_hash": seed_hash(state.seed),
        "seed": state.seed.hex() if is_open else None,
    }


def _seat(state: State, seat: int, hand_seen: bool) -> dict[str, Any]:
    level, hand = state.setup.levels[seat], state.hands[seat]
    shown = {
        "kind": "bot" if level else "human",
        "away": seat in state.away,
        "cards": len(hand),
        "hand": list(hand) if hand_seen else None,
        "score": state.scores[seat],
    }
    if level:
        shown["level"] = level
    return shown
