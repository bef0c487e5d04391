"""A line of play: one seat's moves from a point of a match, and what answers them. Pure.

While the moves are those that were made, the answers are the log's own, since nothing could work
out again what a person or a clock did. From the first that differs, bots play every other seat.
"""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from bots_worker.policies.sight import Memories
from bots_worker.policies.turns import HISTORY, next_command
from finalcard.engine import events as ev
from finalcard.engine import seating
from finalcard.engine.commands import CALL, PASS, Command, Move, Order, stored_command
from finalcard.engine.decide import decide
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.state import PLAYING, State
from finalcard.matches.chain import NO_HASH, Entry


class Tried(NamedTuple):
    move: Move
    call: bool | None = None  # None: as in the match if this was its move, and else called


class Line:
    """`past` ends with the event that led to `state`, and `future` is what really came next."""

    def __init__(
        self, state: State, seat: int, past: Sequence[Entry], future: Iterable[Entry]
    ) -> None:
        self.state, self.seat = state, seat
        self.real: list[Entry] = []
        self.imagined: list[Entry] = []  # these follow `real`
        self.made_at: list[int] = []  # the position in which each move was made
        self.is_over = False
        self._log, self._future = list(past), deque(ev.by_command(future))
        self._memories: Memories = {}

    def __len__(self) -> int:
        return len(self.real) + len(self.imagined)

    def offers(self, tried: Tried) -> bool:
        moves = legal(self.state, self.seat)
        return self._declines(tried) or any(move[:2] == tried.move[:2] for move in moves)

    def make(self, tried: Tried) -> None:
        """Raises `Refusal` if the rules do not allow it now."""
        self.made_at.append(self.state.version)
        real = self._next_real_move(calls=tried.move == CALL)
        was_seats = real is not None and real.seat == self.seat
        if self._declines(tried):
            if was_seats:
                self._part()
            self._go_on()
            return
        command = Command(self.seat, tried.move, tried.call is not False)
        events, _state = decide(as_imagined(self.state, self.seat), command)
        made = stored_command(events[0].data)  # without whatever its move does not need
        assert isinstance(made, Command)
        if real and was_seats and made.move == real.move and tried.call in (None, real.call):
            while self._follow() != real:
                pass
        else:
            self._part()
            self._imagine(command)

    def answer(self, most_events: int, before: Tried | None = None) -> None:
        """Goes on to the seat's next decision, or until the line is longer than `most_events`.

        `before` is the move that will be made there, if it is known.
        """
        while not self.is_over and len(self) <= most_events:
            if self._is_seats_decision(before):
                return
            self._go_on()

    def _is_seats_decision(self, before: Tried | None) -> bool:
        is_on_turn = self.state.turn == self.seat
        if not self._future:
            return not self._bots_move() if is_on_turn else bool(legal(self.state, self.seat))
        coming = stored_command(self._future[0][0].data)
        if isinstance(coming, Order):
            real = self._next_real_move()
            return is_on_turn and (real is None or real.seat == self.seat)
        # A call that followed its play is part of repeating that play, unless it is spelt out.
        is_wanted = coming.move != CALL or (before is not None and before.move == CALL)
        return coming.seat == self.seat and is_wanted

    def _declines(self, tried: Tried) -> bool:
        """Out of turn, a pass lets a chance to jump in or to call go by."""
        is_off_turn = self.state.turn != self.seat
        return tried.move == PASS and is_off_turn and bool(legal(self.state, self.seat))

    def _next_real_move(self, calls: bool = False) -> Command | None:
        commands = (stored_command(group[0].data) for group in self._future)
        moves = (each for each in commands if isinstance(each, Command))
        return next((each for each in moves if calls or each.move != CALL), None)

    def _bots_move(self) -> Command | None:
        return next_command(self.state, lambda: self._log[-HISTORY:], self._memories)

    def _go_on(self) -> None:
        if self._future:
            self._follow()
        else:
            command = self._bots_move()
            assert command, "a bot is on turn, or has something to do before the seat moves"
            self._imagine(command)

    def _follow(self) -> Command | Order:
        group = self._future.popleft()
        self._add(group, self.real)
        return stored_command(group[0].data)

    def _part(self) -> None:
        self._future.clear()
        self.state = as_imagined(self.state, self.seat)

    def _imagine(self, command: Command) -> None:
        # With no hash, so that nothing here can pass for a receipt.
        events, at = decide(self.state, command).events, self._log[-1].at
        numbered = enumerate(events, self.state.version + 1)
        self._add([Entry(seq, e.type, at, e.data, NO_HASH) for seq, e in numbered], self.imagined)

    def _add(self, entries: Sequence[Entry], to: list[Entry]) -> None:
        """A line ends with its round, so the next deal is left out."""
        dealt = next((n for n, entry in enumerate(entries) if entry.type == ev.ROUND_DEALT), None)
        kept = entries[:dealt]
        to += kept
        self._log += kept
        self.state = fold(self.state, kept)
        self.is_over = dealt is not None or self.state.status != PLAYING


def as_imagined(state: State, seat: int) -> State:
    """A person is at `seat`, whoever played it, and a bot at every other."""
    levels = tuple(
        None if n == seat or n in state.away else level or seating.STAND_IN_LEVEL
        for n, level in enumerate(state.setup.levels)
    )
    return replace(
        state,
        setup=replace(state.setup, levels=levels),
        away=tuple(n for n in state.away if n != seat),
        resigned=tuple(n for n in state.resigned if n != seat),
        hurried=0,
    )
