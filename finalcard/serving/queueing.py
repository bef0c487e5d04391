"""A few places, shared fairly: first between addresses, then between the callers at each."""

import asyncio
import logging
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from finalcard.common import logs, problems

logger = logging.getLogger(__name__)

MOST_WAITING_FOR_A_CALLER, MOST_WAITING_FOR_AN_ADDRESS, MOST_WAITING = 200, 1000, 5000


class Who(NamedTuple):
    caller: str  # a player, or the address again for a request without a token
    origin: str


class FairQueue:
    def __init__(
        self, what: str, places: int, *, per_caller: int, per_address: int, wait_seconds: float
    ) -> None:
        self._what, self._free, self._wait_seconds = what, places, wait_seconds
        self._per_caller, self._per_address = per_caller, per_address
        self._of_caller, self._of_address = Counter[str](), Counter[str]()
        # By address, then by caller. Whoever is served goes to the back of both.
        self._lines: dict[str, dict[str, deque[asyncio.Future[None]]]] = {}
        self._waiting = 0

    @asynccontextmanager
    async def place(self, who: Who) -> AsyncIterator[None]:
        """Raises 503 if the line is too long, or the wait."""
        turn = self._join(who)
        try:
            if not turn.done():
                await asyncio.wait([turn], timeout=self._wait_seconds)
            if not turn.done():
                raise self._busy()
            yield
        finally:
            if turn.done():
                self._count(who, -1)
                self._serve()
            else:
                self._leave_line(who, turn)

    def _join(self, who: Who) -> asyncio.Future[None]:
        callers = self._lines.get(who.origin, {})
        if (
            len(callers.get(who.caller, ())) >= MOST_WAITING_FOR_A_CALLER
            or sum(map(len, callers.values())) >= MOST_WAITING_FOR_AN_ADDRESS
            or self._waiting >= MOST_WAITING
        ):
            raise self._busy()
        turn = asyncio.get_running_loop().create_future()
        self._lines.setdefault(who.origin, callers).setdefault(who.caller, deque()).append(turn)
        self._waiting += 1
        self._serve()
        return turn

    def _serve(self) -> None:
        while self._free and (who := self._next()):
            callers = self._lines[who.origin] = self._lines.pop(who.origin)
            line = callers[who.caller] = callers.pop(who.caller)
            turn = line[0]
            self._leave_line(who, turn)
            self._count(who, 1)
            turn.set_result(None)

    def _next(self) -> Who | None:
        """A long line is seldom read to its end, since nearly all in it hold no place."""
        idle = next((who for who in self._eligible() if not self._of_address[who.origin]), None)
        return idle or min(self._eligible(), key=self._load, default=None)

    def _eligible(self) -> Iterator[Who]:
        return (
            Who(caller, origin)
            for origin, callers in self._lines.items()
            if self._of_address[origin] < self._per_address
            for caller in callers
            if self._of_caller[caller] < self._per_caller
        )

    def _load(self, who: Who) -> tuple[int, int]:
        return self._of_address[who.origin], self._of_caller[who.caller]

    def _count(self, who: Who, places: int) -> None:
        self._free -= places
        for held, key in ((self._of_caller, who.caller), (self._of_address, who.origin)):
            held[key] += places
            if not held[key]:
                del held[key]

    def _leave_line(self, who: Who, turn: asyncio.Future[None]) -> None:
        callers = self._lines[who.origin]
        callers[who.caller].remove(turn)
        self._waiting -= 1
        if not callers[who.caller]:
            del callers[who.caller]
        if not callers:
            del self._lines[who.origin]

    def _busy(self) -> problems.Problem:
        logs.warn_sparingly(logger, f"Too much is waiting for {self._what}", "busy")
        return problems.unavailable(f"Too much is waiting for {self._what}. Try again shortly.")
