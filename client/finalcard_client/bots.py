"""Playing matches with a function from a view to a move."""

import time
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import Any, Protocol

from finalcard_client.errors import Error, Problem
from finalcard_client.types import Command, Event, HistoryEntry, LegalMove, MyMessage, Outcome, View

# It is asked on its own turns. Final Card is called for it, unless its move says `"call": False`.
Bot = Callable[[View], LegalMove | Command]

LONG_POLL_SECONDS = 30
PAUSE_SECONDS = 1.0
_NEWS = ("match_started", "turn", "match_ended")


class Player(Protocol):
    """What playing needs of a `Client`."""

    patience: float

    def matches(self, **which: Any) -> Iterator[HistoryEntry]: ...
    def view(self, match: str, seat: int | None = None) -> View: ...
    def events(self, match: str, after: int, *, wait: float) -> list[Event]: ...
    def move(self, view: View, move: Command) -> Outcome: ...
    def come_back(self, match: str, seat: int) -> Outcome: ...


def play(client: Player, bot: Bot, view: View) -> View:
    if not view["my_seats"]:
        raise ValueError("You hold no seat in that match.")
    view = _reclaim(client, view)
    while (view := _take_turns(client, bot, view))["status"] == "playing":
        _wait_for_news(client, view)
        view = _reclaim(client, client.view(view["id"]))
    return view


def play_all(
    client: Player, bot: Bot, stream: Iterator[MyMessage | None], forever: bool
) -> Iterator[View]:
    """`stream` gives None for each new connection."""
    running: dict[str, int] = {}  # each with the version up to which its turns have been taken
    missed: set[str] = set()
    for message in stream:
        if message is None:
            before, running = running, _running(client)
            missed = before.keys() - running.keys()  # they ended while there was no connection
            yield from map(client.view, missed)
            for match in running:
                view = _reclaim(client, client.view(match))
                running[match] = _take_turns(client, bot, view)["version"]
        elif message["event"] not in _NEWS or (match := message["data"]["match"]) in missed:
            continue
        elif message["event"] == "match_started":
            running.setdefault(match, 0)
        elif message["event"] == "turn" and message["data"]["version"] > running.get(match, 0):
            view = client.view(match, message["data"]["seat"])
            running[match] = _take_turns(client, bot, view)["version"]
        elif message["event"] == "match_ended":
            running.pop(match, None)
            yield client.view(match)
        # The caller may just have started another, of which the stream has yet to tell.
        if not (forever or running or (running := _running(client))):
            return


def _wait_for_news(client: Player, view: View) -> None:
    """It is never tried again, since a service that comes back restored may be short of `view`."""
    impatient = copy(client)
    impatient.patience = 0
    try:
        impatient.events(view["id"], view["version"], wait=LONG_POLL_SECONDS)
    except Error:  # the next view waits for the service, or raises
        time.sleep(PAUSE_SECONDS)


def _running(client: Player) -> dict[str, int]:
    return {match["id"]: 0 for match in client.matches(status="playing", limit=200)}


def _reclaim(client: Player, view: View) -> View:
    """A seat goes to the service's bot during a long silence, and then waits for nobody."""
    for number in view["my_seats"]:
        seat = view["seats"][number]
        if view["status"] == "playing" and seat["away"] and not seat.get("resigned"):
            view = _unless_too_late(client, view, partial(client.come_back, view["id"], number))
    return view


def _take_turns(client: Player, bot: Bot, view: View) -> View:
    """Moves for as long as the match is waiting on the caller."""
    while view["status"] == "playing" and (turn := view["turn"]) in view["my_seats"]:
        if view["seat"] != turn:
            view = client.view(view["id"], turn)
            continue
        if not view["legal"]:  # the seat has resigned
            break
        move: Command = {"call": True, **bot(view)}
        view = _unless_too_late(client, view, partial(client.move, view, move))
    return view


def _unless_too_late(client: Player, view: View, send: Callable[[], Outcome]) -> View:
    try:
        return send()["view"]
    except Problem as problem:
        if not problem.is_lost_race:
            raise
        return client.view(view["id"], view["seat"])
