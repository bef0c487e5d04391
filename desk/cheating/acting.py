"""Bots that act as people, honest or not, with no database. The measurement and `demo` use them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from random import Random
from typing import NamedTuple

from bots_worker.policies.sight import History, Memories, sight_of
from bots_worker.policies.turns import POLICIES, next_command, recent
from desk.cheating import scouting
from desk.cheating.scouting import Round
from finalcard.common import clock
from finalcard.daily import days, openings
from finalcard.engine.cards import POINTS, WILDS
from finalcard.engine.commands import DRAW, PASS, Command, Move
from finalcard.engine.decide import decide, start
from finalcard.engine.events import Event, Fact
from finalcard.engine.legal import legal
from finalcard.engine.setup import LEVELS, Setup
from finalcard.engine.state import PLAYING, State
from finalcard.matches.chain import Entry
from finalcard.records.conduct import may_decline

PACE_SPREAD = 0.6  # of the logarithm of a move's time


@dataclass(frozen=True, slots=True)
class Manner:
    """A bot's level, and how a person departs from it."""

    level: str = "smart"
    own_luck: bool = True  # a bot's comes from the deal, so two would make the same random choices
    slips: float = 0.0  # how often they play any card that fits instead
    declines: float = 0.0  # how often they draw or pass with a card that they could play
    sabotages: bool = False  # spends wilds first and keeps dear cards, and never calls
    seconds: float = 3.0  # the median time for a move
    script: Sequence[Round] = ()  # an earlier attempt's rounds, to repeat
    strays: float = 0.0  # how often they ignore it, which loses it for the rest of that round
    copying_seconds: float = 1.0


class Acted(NamedTuple):
    entries: list[Entry]  # with no hashes
    state: State

    @property
    def rounds(self) -> list[Round]:
        return scouting.rounds_of(self.entries)

    @property
    def ended_at(self) -> datetime:
        return clock.parse(self.entries[-1].at)


def anybody(chance: Random) -> Manner:
    """An honest player, of any strength."""
    [level] = chance.choices(LEVELS, weights=(2, 4, 3, 1))
    return Manner(level, slips=chance.uniform(0, 0.4), declines=chance.uniform(0, 0.04))


def best_daily(tries: Iterable[Acted]) -> Acted:
    return max(tries, key=lambda each: each.state.scores[days.SEAT])


def play(
    setup: Setup, seed: bytes, manners: Mapping[int, Manner], chance: Random, at: datetime
) -> Acted:
    entries: list[Entry] = []
    memories: Memories = {}
    own: dict[int, list[Move]] = {}  # by round, for a person who is following a script

    def add(events: Iterable[Event]) -> None:
        stamp = clock.stamp(at)
        for event in events:
            entries.append(Entry(len(entries) + 1, event.type, stamp, event.data, ""))

    def history() -> Sequence[Fact]:
        return recent(state, entries)

    events, state = start(setup, seed)
    add(events)
    while state.status == PLAYING:
        command, seconds = next_command(state, history, memories), setup.bot_delay_ms / 1000
        if command is None:
            manner, made = manners[state.turn], own.setdefault(state.round, [])
            copied = _scripted(manner.script, state, made)
            if copied and chance.random() >= manner.strays:
                command, seconds = Command(state.turn, copied, call=True), manner.copying_seconds
            else:
                command, seconds = _chosen(manner, state, history, memories, chance), manner.seconds
            seconds *= chance.lognormvariate(0, PACE_SPREAD)
        at += timedelta(seconds=seconds)
        round_before, (events, state) = state.round, decide(state, command)
        if move := openings.own_move(events[0]):
            own[round_before].append(move)
        add(events)
    return Acted(entries, state)


def _scripted(script: Sequence[Round], state: State, made: list[Move]) -> Move | None:
    if state.round > len(script) or script[state.round - 1].first != state.first:
        return None
    moves = [step.move for step in script[state.round - 1].steps]
    return moves[len(made)] if len(made) < len(moves) and moves[: len(made)] == made else None


def _chosen(
    manner: Manner, state: State, history: History, memories: Memories, chance: Random
) -> Command:
    seat = state.turn
    moves = legal(state, seat)
    plays = [move for move in moves if move.card]
    if may_decline(state, seat) and chance.random() < manner.declines:
        return Command(seat, DRAW if DRAW in moves else PASS)
    if plays and manner.sabotages:
        return Command(seat, min(plays, key=_worth_keeping))
    if plays and chance.random() < manner.slips:
        return Command(seat, chance.choice(plays), call=True)
    policy = POLICIES[state.setup.bots_version][manner.level]
    sight = sight_of(state, seat, history, memories)
    if manner.own_luck:
        sight = sight._replace(chance=lambda: chance.randbytes(32))
    choice = policy(sight)
    assert choice is not None, "a seat on turn never declines"
    return Command(seat, choice.move, choice.call)


def _worth_keeping(move: Move) -> int:
    return -1 if move.card in WILDS or move.card is None else POINTS[move.card]
