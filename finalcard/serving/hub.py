"""Wakes open feeds: by one shared subscription to the broker, and by sweeps for what it misses."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import redis.asyncio as redis
from django.conf import settings

from finalcard.common import db
from finalcard.common.feeds import Feed
from finalcard.serving.watching import Reader, Watch, signed_in

logger = logging.getLogger(__name__)

SWEEP_SECONDS, SWEEP_SECONDS_WITHOUT_BROKER = 5.0, 0.5
RECONNECT_SECONDS = 0.5
TICK_SECONDS = 1


class Hub:
    """Make it on the event loop."""

    def __init__(self) -> None:
        self._watching: dict[str, set[Watch]] = {}
        self._readers: dict[type[Feed], Reader] = {}
        self._changed_topics: set[str] = set()  # to subscribe to, or to unsubscribe from
        self._topics_changed = asyncio.Event()
        self._unswept: set[Watch] = set()
        self._sweep_wanted = asyncio.Event()
        self._subscribed = False
        self._thread = ThreadPoolExecutor(1, "sweep")
        jobs = (self._listen(), self._sweep(), self._sweep_all(), self._tick())
        self._jobs = [asyncio.create_task(job) for job in jobs]

    @contextmanager
    def watch(self, feed: Feed) -> Iterator[Watch]:
        if (kind := type(feed)) not in self._readers:
            self._readers[kind] = Reader(kind)
        watch = Watch(feed, self._readers[kind])
        if feed.topic in self._watching:
            self._sweep_soon([watch])  # for anything announced since the view read it
        else:
            self._watching[feed.topic] = set()
            self._topic_changed(feed.topic)
        watches = self._watching[feed.topic]
        watches.add(watch)
        try:
            yield watch
        finally:
            watches.remove(watch)
            if not watches:
                del self._watching[feed.topic]
                self._topic_changed(feed.topic)

    async def _listen(self) -> None:
        while True:
            client = redis.Redis.from_url(
                settings.BROKER_URL, socket_connect_timeout=1, socket_timeout=None, protocol=2
            )
            with suppress(ExceptionGroup, redis.RedisError, OSError):
                async with client, client.pubsub() as subscription, asyncio.TaskGroup() as tasks:
                    await subscription.subscribe("feeds", *self._watching)  # never none
                    self._subscribed = True
                    tasks.create_task(self._follow_topics(subscription))
                    tasks.create_task(self._deliver(subscription))
            self._subscribed = False
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _sweep_all(self) -> None:
        waited = 0.0
        while True:
            await asyncio.sleep(SWEEP_SECONDS_WITHOUT_BROKER)
            waited += SWEEP_SECONDS_WITHOUT_BROKER
            # Sweeps are also the sign of life from a player who is only watching.
            if not self._subscribed or waited >= min(SWEEP_SECONDS, settings.GRACE_SECONDS / 4):
                waited = 0.0
                self._sweep_soon(self._all())

    async def _sweep(self) -> None:
        while await self._sweep_wanted.wait():
            self._sweep_wanted.clear()
            watches, self._unswept = {watch.feed: watch for watch in self._unswept}, set()
            try:
                behind = await db.on_thread(self._thread, _behind, list(watches))
            except db.DATABASE_AWAY:
                continue
            except Exception:
                logger.exception("A sweep of open feeds failed")
                continue
            for feed in behind:
                watches[feed].stir()

    async def _tick(self) -> None:
        """One timer for all: one for each message would cost more than sending it does."""
        while True:
            await asyncio.sleep(TICK_SECONDS)
            now = time.monotonic()
            for watch in self._all():
                watch.tick(now)

    async def _follow_topics(self, subscription: redis.client.PubSub) -> None:
        while await self._topics_changed.wait():
            self._topics_changed.clear()
            topics, self._changed_topics = self._changed_topics, set()
            wanted = {topic for topic in topics if topic in self._watching}
            if wanted:
                await subscription.subscribe(*wanted)
            if topics - wanted:
                await subscription.unsubscribe(*(topics - wanted))

    async def _deliver(self, subscription: redis.client.PubSub) -> None:
        async for message in subscription.listen():
            watches = self._watching.get(message["channel"].decode(), ())
            if message["type"] == "message":
                for watch in watches:
                    if message["data"]:
                        watch.feed.hint(message["data"].decode())
                    watch.stir()
            elif message["type"] == "subscribe":
                self._sweep_soon(watches)  # for anything announced before it took effect

    def _all(self) -> list[Watch]:
        return [watch for watches in self._watching.values() for watch in watches]

    def _topic_changed(self, topic: str) -> None:
        self._changed_topics.add(topic)
        self._topics_changed.set()

    def _sweep_soon(self, watches: Iterable[Watch]) -> None:
        self._unswept.update(watches)
        if self._unswept:
            self._sweep_wanted.set()


def _behind(feeds: list[Feed]) -> list[Feed]:
    """Those that have more to read, or have ended."""
    by_kind: defaultdict[type[Feed], list[Feed]] = defaultdict(list)
    for feed in signed_in(feeds):
        by_kind[type(feed)].append(feed)
    behind = [feed for kind, alike in by_kind.items() for feed in kind.sweep(alike)]
    return behind + [feed for feed in feeds if feed.ended]
