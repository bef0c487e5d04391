"""All that a policy is given. Everything in it has come through the engine's redaction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bots_worker.policies.memory import TELLING, Memory, counts_before
from finalcard.engine import teams
from finalcard.engine.cards import Card
from finalcard.engine.commands import Move
from finalcard.engine.events import Event, Fact
from finalcard.engine.legal import legal
from finalcard.engine.options import Options
from finalcard.engine.shuffle import bot_chance
from finalcard.engine.state import State
from finalcard.engine.view import TableView
from finalcard.engine.visibility import redact, table

HISTORY = 256
# In a long round the oldest events are forgotten this many at a time, so that a memory can be
# carried from one move to the next instead of being built again.
FORGOTTEN_TOGETHER = 64

History = Callable[[], Sequence[Fact]]
# By seat: the seq that a memory starts from, the last it has taken in, and the memory.
Memories = dict[int, tuple[int, int, Memory]]


class Sight(NamedTuple):
    seat: int
    view: TableView
    hand: list[Card]
    moves: list[Move]  # the view's `legal`
    options: Options
    rivals: tuple[int, ...]
    recall: Callable[[], Memory]  # may cost a database query
    chance: Callable[[], bytes]

    def cards_of(self, seat: int) -> int:
        return self.view["seats"][seat]["cards"]

    def seat_ahead(self, steps: int) -> int:
        return (self.seat + steps * self.view["direction"]) % len(self.view["seats"])

    def teammates_cards(self) -> list[Card]:
        return [
            card
            for seat, shown in enumerate(self.view["seats"])
            if seat != self.seat
            for card in shown["hand"] or ()
        ]


def sight_of(state: State, seat: int, history: History, memories: Memories | None = None) -> Sight:
    """`memories`, kept by a caller that plays a whole match, saves work and changes no result."""
    # The moves are kept beside the view as tuples, so the view need not spell them out.
    view = table(state, seat, mid_command=True)
    return Sight(
        seat,
        view,
        view["seats"][seat]["hand"] or [],
        legal(state, seat),
        state.setup.options,
        teams.rivals(state.setup, seat),
        lambda: _recall(state, seat, history(), {} if memories is None else memories),
        lambda: bot_chance(state.seed, state.turn_id, seat),
    )


def shown_to(seat: int, state: State, events: Sequence[Fact]) -> list[Event]:
    """Those of `events` that a memory uses, as `seat` saw them."""
    return [
        Event(event.type, redact(event, state.setup, seat))
        for event in events
        if event.type in TELLING
    ]


def _recall(state: State, seat: int, events: Sequence[Fact], memories: Memories) -> Memory:
    too_old = max(0, state.version - state.round_seq + 1 - HISTORY)
    start = state.round_seq + too_old + -too_old % FORGOTTEN_TOGETHER
    started, noted, memory = memories.get(seat, (0, 0, None))
    if memory is None or started != start:
        memory, noted = None, start - 1
    news = shown_to(seat, state, events[max(0, len(events) - (state.version - noted)) :])
    if memory is None:
        counts = counts_before([len(hand) for hand in state.hands], news)
        memory = Memory(counts, state.setup.levels, state.options)
    for event in news:
        memory.note(event)
    memories[seat] = (start, state.version, memory)
    return memory
