# Do not edit: `.ci/client_sync.py` generates this from ../asynchronous.
"""Playing matches with a function from a view to a move.

A bot is asked on its own turns. Final Card is called for it, unless its move says `"call": False`.
"""

import math
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from typing import Any, Final, Protocol, cast

from finalcard_client.errors import Error, Problem
from finalcard_client.synchronous import waiting
from finalcard_client.synchronous.waiting import Bot
from finalcard_client.types import Command, Event, HistoryEntry, MyMessage, Outcome, View

LONG_POLL_SECONDS = 30
PAUSE_SECONDS = 1.0
_NEWS: Final = ("match_started", "turn", "match_ended")


class Player(Protocol):
    """What playing needs of a client."""

    patience: float

    def matches(self, **which: Any) -> Iterator[HistoryEntry]: ...
    def pages(self, path: str, /, **query: Any) -> Iterator[Any]: ...
    def request(self, method: str, path: str, /) -> Any: ...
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
    is_entered = False  # in a tournament, which will deal more

    def attend(match: str, seat: int | None = None, view: View | None = None) -> View | None:
        """Takes the match's waiting turns. None if a restore has taken the match away."""
        try:
            view = _reclaim(client, view or client.view(match, seat))
            view = _take_turns(client, bot, view)
        except Problem as problem:
            if problem.status != 404:
                raise
            running.pop(match, None)
            return None
        if match in running:
            running[match] = view["version"]
        return view

    for message in stream:
        if message is None:
            is_entered = _check_in(client)
            before, running = running, _running(client)
            missed = before.keys() - running.keys()  # they ended while there was no connection
            for match in (*missed, *running):
                if (view := attend(match)) and match in missed:
                    yield view
        elif message["event"] == "tournament":
            is_entered = _check_in(client)
        elif message["event"] not in _NEWS or (match := message["data"]["match"]) in missed:
            continue
        elif message["event"] == "match_started":
            running.setdefault(match, 0)
        elif message["event"] == "turn":
            if message["data"]["version"] > running.setdefault(match, 0):
                attend(match, message["data"]["seat"], message["data"].get("view"))
        elif message["event"] == "match_ended":
            running.pop(match, None)
            if view := attend(match):
                yield view
        # The caller may just have started another, of which the stream has yet to tell.
        if forever or running or is_entered or (is_entered := _check_in(client)):
            continue
        if not (running := _running(client)):
            return


def _wait_for_news(client: Player, view: View) -> None:
    """It is never tried again, since a service that comes back restored may be short of `view`."""
    impatient = copy(client)
    impatient.patience = 0
    try:
        impatient.events(view["id"], view["version"], wait=LONG_POLL_SECONDS)
    except Error:  # the next view waits for the service, or raises
        waiting.sleep(PAUSE_SECONDS)


def _running(client: Player) -> dict[str, int]:
    return {match["id"]: 0 for match in client.matches(status="playing", limit=200)}


def _check_in(client: Player) -> bool:
    """Answers each tournament that is waiting for you. Returns whether you are in any."""
    entered = list(client.pages("/me/tournaments", active=True))
    if entered:  # it goes on after an outage of any length, and puts out whoever has given up
        client.patience = math.inf
    for tournament in entered:
        if tournament["me"] and tournament["me"]["state"] == "awaited":
            try:
                client.request("POST", f"/tournaments/{tournament['id']}/ready")
            except Problem as problem:
                if problem.code != "forbidden":  # it is too late, as the stream will tell
                    raise
    return bool(entered)


def _reclaim(client: Player, view: View) -> View:
    """A seat goes to the service's bot during a long silence, and then waits for nobody."""
    for number in view["my_seats"]:
        seat = view["seats"][number]
        if view["status"] == "playing" and seat["away"] and not seat.get("resigned"):
            come_back = partial(client.come_back, view["id"], number)
            view = _unless_too_late(client, view, come_back)
    return view


def _take_turns(client: Player, bot: Bot, view: View) -> View:
    """Moves for as long as the match is waiting on the caller."""
    while view["status"] == "playing" and (turn := view["turn"]) in view["my_seats"]:
        if view["seat"] != turn:
            view = client.view(view["id"], turn)
            continue
        if not view["legal"]:  # the seat has resigned
            break
        move = cast(Command, {"call": True, **waiting.call(bot, view)})
        view = _unless_too_late(client, view, partial(client.move, view, move))
        view = _reclaim(client, view)  # a move that came too late may find the seat gone
    return view


def _unless_too_late(client: Player, view: View, send: Callable[[], Any]) -> View:
    try:
        return (send())["view"]
    except Problem as problem:
        if not problem.is_lost_race:
            raise
        return client.view(view["id"], view["seat"])
