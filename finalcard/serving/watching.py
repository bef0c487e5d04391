"""Reading open feeds. All of a kind that have news are read together, and share the work."""

import asyncio
import logging
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from finalcard.common import db, fibres, outages
from finalcard.common.feeds import Feed
from finalcard.common.problems import Problem
from finalcard.players import tokens
from finalcard.serving.bridge import STALL_SECONDS

logger = logging.getLogger(__name__)

KEEP_ALIVE_SECONDS = 15
READ_EVERY = 0.015  # at most, so that a busy process reads many feeds in each statement
FAILURE_REST = 0.5


class Watch:
    """One held request. Its feed is read only while it waits, so a slow client piles up nothing."""

    __slots__ = ("_is_stirred", "_news", "_reader", "_since", "_task", "feed", "is_dropped")

    def __init__(self, feed: Feed, reader: "Reader") -> None:
        self.feed, self._reader, self._task = feed, reader, asyncio.current_task()
        self._news: asyncio.Future[bytes] | None = None  # while it waits
        self._since = time.monotonic()  # when it began to wait, or to send
        self._is_stirred = self.is_dropped = False

    async def next(self) -> bytes:
        """Empty if there has long been nothing to say, or if the feed has ended."""
        if self.feed.has_more:
            news = await self._catch_up()
        else:
            self._news, self._since = asyncio.get_running_loop().create_future(), time.monotonic()
            if self._is_stirred:
                self.stir()
            news = await self._news
        self._news, self._since = None, time.monotonic()
        return news

    def stir(self) -> None:
        """There may be more to read."""
        self._is_stirred = not self._is_waiting()
        if not self._is_stirred:
            self._reader.read_soon(self)

    def take_for_reading(self) -> bool:
        self._is_stirred = not self._is_waiting()
        return not self._is_stirred

    def give(self, news: bytes) -> None:
        if self._news and not self._news.done():
            self._news.set_result(news)

    def tick(self, now: float) -> None:
        if not self._is_waiting():
            if now - self._since > STALL_SECONDS:
                self.drop()
        elif now - self._since > KEEP_ALIVE_SECONDS and not self._reader.is_reading(self):
            self.give(b"")

    def hang_up(self) -> None:
        self.feed.ended = True
        self.give(b"")

    def drop(self) -> None:
        """For a client that has stopped reading."""
        self.is_dropped = True
        if self._task:
            self._task.cancel()

    def _is_waiting(self) -> bool:
        return self._news is not None and not self._news.done()

    async def _catch_up(self) -> bytes:
        self._since = float("inf")  # the wait is ours, and has a deadline of its own
        try:
            return await fibres.run(_read_alone, self.feed)
        except (Problem, *db.DATABASE_AWAY):
            self.feed.ended = True  # the client connects again, and is then told why
            return b""


class Reader:
    """For one kind of feed, with a thread of its own, so that a slow kind holds up no other."""

    def __init__(self, kind: type[Feed]) -> None:
        self._kind, self._thread = kind, ThreadPoolExecutor(1, "feeds")
        self._unread: set[Watch] = set()
        self._reading: set[Watch] = set()
        self._running: asyncio.Task[None] | None = None

    def read_soon(self, watch: Watch) -> None:
        self._unread.add(watch)
        self._running = self._running or asyncio.create_task(self._run())

    def is_reading(self, watch: Watch) -> bool:
        return watch in self._reading

    async def _run(self) -> None:
        while self._unread:
            next_at = time.monotonic() + READ_EVERY
            self._reading = {watch for watch in self._unread if watch.take_for_reading()}
            self._unread = set()
            try:
                await self._read(list(self._reading))
            except db.DATABASE_AWAY as error:  # they stay open, and go on when it is back
                outages.report(logger, error)
                self._unread |= self._reading
                next_at = time.monotonic() + FAILURE_REST
            except Exception:
                logger.exception("Open feeds could not be read")
                for watch in self._reading:
                    watch.hang_up()
            self._reading = set()
            await asyncio.sleep(next_at - time.monotonic())
        self._running = None

    async def _read(self, watches: list[Watch]) -> None:
        feeds = [watch.feed for watch in watches]
        all_news = await db.on_thread(self._thread, self._read_all, feeds) if feeds else {}
        for watch in watches:
            feed = watch.feed
            if (news := all_news.get(feed, b"")) or feed.ended or feed.has_more:
                watch.give(news)

    def _read_all(self, feeds: list[Feed]) -> dict[Feed, bytes]:
        feeds = signed_in(feeds)
        return dict(zip(feeds, self._kind.read_all(feeds), strict=True))


def signed_in(feeds: Sequence[Feed]) -> list[Feed]:
    """Ends the others: revoking a token, or banning its player, also ends its streams."""
    valid = tokens.still_valid({feed.token_id for feed in feeds if feed.token_id})
    for feed in feeds:
        feed.ended |= bool(feed.token_id) and feed.token_id not in valid
    return [feed for feed in feeds if not feed.ended]


def _read_alone(feed: Feed) -> bytes:
    return feed.read() if signed_in([feed]) else b""
