"""Positions and moves written as text, so that a rule's test reads as given, when, then.

A card is its colour's initial and its symbol: `g7`, `vS` (Skip), `cR` (Reverse), `o+2`, and the
wilds `W` and `W+4`. A wild's colour follows a colon and a 7's target an arrow: `W:gold`, `g7>2`.
A closing `!` is the Final Card call.
"""

from collections import Counter
from dataclasses import replace

import pytest

from finalcard.engine.cards import COLOUR_OF, COLOURS, FRESH_DECK
from finalcard.engine.commands import MOVE_TYPES, PLAYER, Command, Move, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.refusals import Refusal
from finalcard.engine.setup import Setup
from finalcard.engine.visibility import redact, table

SEED = bytes(range(32))

_WILDS = {"W": "wild", "W+4": "wild-draw4"}
_SYMBOLS = {"S": "skip", "R": "reverse", "+2": "draw2"}
_COLOURS = {colour[0]: colour for colour in COLOURS}


def card(text):
    return _WILDS.get(text) or f"{_COLOURS[text[0]]}-{_SYMBOLS.get(text[1:], text[1:])}"


def cards(text):
    return tuple(map(card, text.split()))


def move(text):
    if text in MOVE_TYPES:
        return Move(text)
    text, _, target = text.partition(">")
    text, _, colour = text.partition(":")
    return Move("play", card(text), colour or None, int(target) if target else None)


def given(hands, top="g5", pile="v1 v2 v3 v4 v6 v8 v9 c8 c9 o8 o9", under="", levels=None, **more):
    """A table with only these cards on it. `hands` are parted by `|`; seat 0 is on turn.

    `under` is the discards below the top card, oldest first. Other arguments are options, on top
    of the `final_card` preset's but for one round, or else fields of the state.
    """
    held = tuple(map(cards, hands.split("|")))
    fields = {
        name: more.pop(name) for name in ("turn", "direction", "first", "scores") if name in more
    }
    rules = {name: more.pop(name) for name in ("rules_version",) if name in more}
    options = {"draw_when_able": True, "call": "before_play", **more}
    setup = Setup.of("scuffed", levels or [None] * len(held), options, **rules)
    _, top_card, colour, _ = move(top)
    state = replace(
        start(setup, SEED).state,
        hands=held,
        pile=cards(pile),
        discards=(*cards(under), top_card),
        colour=colour or COLOUR_OF[top_card],
        **{"turn": 0, "direction": 1, "shuffles": 1, **fields},
    )
    assert not Counter(every_card(state)) - Counter(FRESH_DECK), "the deck has too few copies"
    return Game(state)


def dealt(deck="", seats=3, ruleset="final_card", seed=SEED, **options):
    """A match as it starts, with `deck` on top of the first deal."""
    events, state = start(
        Setup.of(ruleset, [None] * seats, options, practice=True, deck=cards(deck)), seed
    )
    return Game(state, events)


def every_card(state):
    return [card for place in (*state.hands, state.pile, state.discards) for card in place]


class Game:
    """A state, whose fields read as the game's own, and the last command's events."""

    def __init__(self, state, events=()):
        self.state, self.events = state, list(events)

    def __getattr__(self, name):
        return getattr(self.state, name)

    def when(self, seat, text, by=PLAYER, turn_id=None):
        return self.send(Command(seat, move(text.rstrip("!")), text.endswith("!"), by, turn_id))

    def order(self, *fields, **named):
        return self.send(Order(*fields, **named))

    def send(self, command):
        events, state = decide(self.state, command)
        assert fold(self.state, events) == state
        self.state, self.events = state, events
        return self

    def refusal(self, *fields, **named):
        """Why a move (a seat first) or an order (its type first) is refused. Nothing changes."""
        before = self.state.copy()
        with pytest.raises(Refusal) as refused:
            (self.order if isinstance(fields[0], str) else self.when)(*fields, **named)
        assert self.state == before
        return refused.value

    def refuses(self, *fields, **named):
        return self.refusal(*fields, **named).code

    def offers(self, seat, text):
        """Whether `legal` is exactly these moves, each once."""
        return Counter(legal(self.state, seat)) == Counter(map(move, text.split()))

    def holds(self, text):
        """Whether the hands, parted by `|`, are exactly these."""
        return self.hands == tuple(map(cards, text.split("|")))

    @property
    def counts(self):
        return [len(hand) for hand in self.hands]

    @property
    def happened(self):
        return [event.type for event in self.events]

    def event(self, kind, viewer="all"):
        """The data of the last command's only event of this type, as `viewer` gets it."""
        (event,) = [event for event in self.events if event.type == kind]
        return redact(event, self.setup, viewer)

    def view(self, viewer):
        return table(self.state, viewer)
