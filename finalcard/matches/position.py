"""A place in a stored log: the engine's state, and the hash and times that the engine ignores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine import seating
from finalcard.engine.commands import PLAYER
from finalcard.engine.evolve import fold
from finalcard.engine.state import State
from finalcard.matches.chain import NO_HASH, Entry

# Time to read the scores before a later round's first turn.
SCORES_CLOCK_SECONDS = 5
SCORES_BOT_DELAYS, SCORES_BOT_MAX_MS = 4, 5000

STARTS_CLOCK = (ev.TURN_STARTED, ev.CLOCK_RESTARTED, ev.SEAT_TAKEN, ev.SEAT_HURRIED)


@dataclass(slots=True)
class Position:
    state: State
    hash: str = NO_HASH
    at: str = ""
    moved_at: str = ""  # the last command other than a call, from which bots wait
    person_at: str = ""  # the last command from a person
    clock_at: str = ""  # when the turn began, moved on by any time that it has been given back
    scores_showing: bool = False  # nothing has happened since a later round was dealt
    clock_extended: bool = False

    def after(self, entries: Sequence[Entry], state: State | None = None) -> "Position":
        """The position once `entries` have happened. Pass `state` if it is already folded."""
        moved = replace(self, state=state or fold(self.state, entries))
        for _seq, kind, at, data, _hash in entries:
            if "command" in data:
                if data["command"]["type"] != "call":
                    moved.moved_at, moved.scores_showing = at, False
                if data["by"] == PLAYER or kind == ev.MATCH_STARTED:
                    moved.person_at = at
            if kind in STARTS_CLOCK:
                moved.clock_at, moved.clock_extended = at, moved.scores_showing
                if "seconds" in data:
                    spent = seating.turn_length(moved.state) - data["seconds"]
                    moved.clock_at = clock.stamp(clock.parse(at) - timedelta(seconds=spent))
            elif kind == ev.ROUND_DEALT:
                moved.scores_showing = data["round"] > 1
        if entries:
            moved.hash, moved.at = entries[-1].hash, entries[-1].at
        return moved

    @property
    def deadline(self) -> datetime | None:
        seconds = seating.time_allowed(self.state)
        if not seconds or not self.clock_at:
            return None
        extra = SCORES_CLOCK_SECONDS if self.clock_extended else 0
        return clock.parse(self.clock_at) + timedelta(seconds=seconds + extra)

    @property
    def bots_due(self) -> datetime:
        delay = self.state.setup.bot_delay_ms
        if self.scores_showing:
            delay += min(delay * SCORES_BOT_DELAYS, SCORES_BOT_MAX_MS)
        return clock.parse(self.moved_at) + timedelta(milliseconds=delay)
