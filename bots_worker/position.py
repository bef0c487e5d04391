"""Whole numbers that describe a position with every hand face up. No policy may use them.

Tuning judges Expert's moves with them after the fact, and the review applies them to deals that
it has made up itself.
"""

from bots_worker.policies.features import MANY, rule_features
from bots_worker.policies.hands import run_of, shape_of
from bots_worker.policies.network import Features
from finalcard.engine import seating, teams
from finalcard.engine.cards import DRAW_TWO, SYMBOL_OF, Cards
from finalcard.engine.state import DRAWN, State

CHANCE_WEIGHTS = "chance-1"

_OF_A_HAND = [
    "one",
    "two",
    "three",
    "four",
    "cards",
    "wilds",
    "has_wild",
    "draw_fours",
    "draw_twos",
    "actions",
    "colours",
    "longest_colour",
    "in_colour",
    "can_follow",
    "points",
]
_PLACES = ("own", "next", "previous", "second")
_NAMES = {place: [f"{place}_{name}" for name in _OF_A_HAND] for place in _PLACES}


def level_of(state: State, seat: int) -> str:
    """The level whose play is expected of `seat`. A person is taken to play like a stand-in."""
    return seating.bot_level(state, seat) or seating.STAND_IN_LEVEL


def position(state: State, seat: int) -> Features:
    seats, hand = state.seats, state.hands[seat]
    rivals = teams.rivals(state.setup, seat)
    sizes = [len(state.hands[rival]) for rival in rivals]
    levels = [level_of(state, rival) for rival in rivals]
    run, runs_out = run_of(hand, state.colour, SYMBOL_OF[state.top]) if seats == 2 else (0, False)
    features = rule_features(state.options, seats) | {
        "is_casual": level_of(state, seat) == "casual",
        "is_expert": level_of(state, seat) == "expert",
        "casual_rivals": 100 * levels.count("casual") // len(rivals),
        "expert_rivals": 100 * levels.count("expert") // len(rivals),
        "off_turn": state.turn != seat,
        "has_drawn": state.phase == DRAWN,
        "debt": min(state.debt, MANY),
        "bluffed": state.debt > 0 and state.bluff,
        "uncalled": state.uncalled == seat,
        "rival_uncalled": state.uncalled in rivals,
        "goes_out": len(hand) == 1 and hand[0] in state.fitting and not state.debt,
        "run": run,
        "runs_out": runs_out,
        "swap_cards": sum([SYMBOL_OF[card] in ("7", "0") for card in hand])
        if state.options.seven_zero
        else 0,
        "leader_cards": min(*sizes, MANY),
        "rivals_threat": sum([12 // size for size in sizes]),
        "rivals_mean_cards": sum(sizes) // len(sizes),
    }
    for number, (place, steps) in enumerate(zip(_PLACES, (0, 1, -1, 2), strict=True)):
        held = state.hands[(seat + steps * state.direction) % seats] if number < seats else ()
        features.update(zip(_NAMES[place], _of_a_hand(held, state), strict=True))
    return features


def _of_a_hand(hand: Cards, state: State) -> tuple[int, ...]:
    size, shape = len(hand), shape_of(hand)
    in_colour = shape.by_colour[state.colour]
    return (
        size == 1,
        size == 2,
        size == 3,
        size == 4,
        min(size, 2 * MANY),
        shape.wilds,
        shape.wilds > 0,
        shape.draw_fours,
        shape.by_symbol.get(DRAW_TWO, 0),
        len(shape.actions),
        shape.colours,
        min(shape.longest_colour, 6),
        min(in_colour, 6),
        in_colour > 0 or SYMBOL_OF[state.top] in shape.by_symbol,
        shape.points,
    )
