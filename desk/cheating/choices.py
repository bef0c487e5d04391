"""Which of a Daily attempt's moves were choices, and which of those good play does not explain."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bots_worker.policies.sight import HISTORY, Memories, Sight, sight_of
from bots_worker.policies.turns import POLICIES
from finalcard.daily import days, openings
from finalcard.engine import events as ev
from finalcard.engine.cards import POINTS, WILDS
from finalcard.engine.commands import DRAW, PASS, Move
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.state import State
from finalcard.matches.chain import Entry
from finalcard.records.conduct import may_decline

GOOD_PLAYERS = ("smart", "master", "expert")  # the cheapest to ask first


class Choices(NamedTuple):
    """By `seq`."""

    all: set[int]  # the moves at which there was more than one way to play a card
    unusual: set[int]  # good players choose alike, so only these can show a copy


def choices_in(seed: bytes, entries: Sequence[Entry]) -> Choices:
    state, found = State(seed), Choices(set(), set())
    memories: Memories = {}

    def history() -> Sequence[Entry]:
        return entries[max(state.round_seq - 1, state.version - HISTORY) : state.version]

    for group in ev.by_command(entries):
        move = openings.own_move(group[0])
        if move and sum(bool(each.card) for each in legal(state, days.SEAT)) > 1:
            found.all.add(group[0].seq)
            saves_wild = move in (DRAW, PASS) and not may_decline(state, days.SEAT)
            good = _good_moves(state, sight_of(state, days.SEAT, history, memories))
            if not saves_wild and not any(_is_as_good(move, each) for each in good):
                found.unusual.add(group[0].seq)
        state = fold(state, group)
    return found


def _good_moves(state: State, sight: Sight) -> Iterable[Move]:
    policies = POLICIES[state.setup.bots_version]
    return (choice.move for level in GOOD_PLAYERS if (choice := policies[level](sight)))


def _is_as_good(move: Move, good: Move) -> bool:
    """A bot has to pick one of two cards of equal value, and a person may well pick the other."""
    if move.card and good.card and move.card not in WILDS:
        return POINTS[move.card] == POINTS[good.card]
    return move == good
