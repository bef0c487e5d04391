"""A decision in progress: each event is applied as it is emitted, so the next rule sees it."""

from finalcard.engine.commands import StoredCommand
from finalcard.engine.events import SCHEMA_VERSION, TURN_SKIPPED, TURN_STARTED, Event, Fields, Kind
from finalcard.engine.evolve import apply
from finalcard.engine.state import PLAY, State


class Draft:
    """It changes the state that it is given."""

    __slots__ = ("_cause", "events", "state")

    def __init__(self, state: State, command: StoredCommand, by: str) -> None:
        self.state = state
        self.events: list[Event] = []
        self._cause = (command, by)

    def emit(self, kind: Kind[Fields, object], /, *_: Fields.args, **data: Fields.kwargs) -> None:
        data["v"] = SCHEMA_VERSION
        if not self.events:
            data["command"], data["by"] = self._cause
        self.events.append(tuple.__new__(Event, (kind, data)))  # twice as quick as `Event(…)`
        apply(self.state, kind, data)

    def start_turn_after(self, seat: int) -> None:
        self.emit(TURN_STARTED, seat=self.state.after(seat), phase=PLAY)

    def skip(self, seat: int) -> None:
        self.emit(TURN_SKIPPED, seat=seat)
        self.start_turn_after(seat)
