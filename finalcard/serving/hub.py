"""Wakes open feeds: by one shared subscription to the broker, and by sweeps for what it misses."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar

import redis.asyncio as redis
from django.conf import settings

from finalcard.common import db
from finalcard.common.feeds import Feed

logger = logging.getLogger(__name__)
T = TypeVar("T")

SWEEP_SECONDS, SWEEP_SECONDS_WITHOUT_BROKER = 5.0, 0.5
RECONNECT_SECONDS = 0.5


async def on_thread(threads: ThreadPoolExecutor, work: Callable[[], T]) -> T:
    def with_live_connection() -> T:
        db.drop_dead_connection()
        return work()

    return await asyncio.get_running_loop().run_in_executor(threads, with_live_connection)


class Hub:
    def __init__(self) -> None:
        self._watching: dict[str, dict[Feed, asyncio.Event]] = {}
        self._changed_topics: set[str] = set()  # to subscribe to, or to unsubscribe from
        self._topics_changed = asyncio.Event()
        self._unswept: set[Feed] = set()
        self._sweep_wanted = asyncio.Event()
        self._subscribed = False
        self._thread = ThreadPoolExecutor(1, "sweep")

    @contextmanager
    def watch(self, feed: Feed) -> Iterator[asyncio.Event]:
        """The event is set whenever `feed` may have more to read."""
        if feed.topic in self._watching:
            self._sweep_soon([feed])  # for anything announced since the view read it
        else:
            self._watching[feed.topic] = {}
            self._topic_changed(feed.topic)
        watchers = self._watching[feed.topic]
        watchers[feed] = asyncio.Event()
        try:
            yield watchers[feed]
        finally:
            del watchers[feed]
            if not watchers:
                del self._watching[feed.topic]
                self._topic_changed(feed.topic)

    async def listen(self) -> None:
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

    async def sweep_all(self) -> None:
        waited = 0.0
        while True:
            await asyncio.sleep(SWEEP_SECONDS_WITHOUT_BROKER)
            waited += SWEEP_SECONDS_WITHOUT_BROKER
            # Sweeps are also the sign of life from a player who is only watching.
            if not self._subscribed or waited >= min(SWEEP_SECONDS, settings.GRACE_SECONDS / 4):
                waited = 0.0
                self._sweep_soon(feed for feeds in self._watching.values() for feed in feeds)

    async def sweep(self) -> None:
        while await self._sweep_wanted.wait():
            self._sweep_wanted.clear()
            feeds, self._unswept = self._unswept, set()
            try:
                behind = await on_thread(self._thread, partial(_behind, feeds))
            except db.DATABASE_AWAY:
                continue
            except Exception:
                logger.exception("A sweep of open feeds failed")
                continue
            for feed in behind:
                if woken := self._watching.get(feed.topic, {}).get(feed):
                    woken.set()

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
            watchers = self._watching.get(message["channel"].decode(), {})
            if message["type"] == "message":
                for woken in watchers.values():
                    woken.set()
            elif message["type"] == "subscribe":
                self._sweep_soon(watchers)  # for anything announced before it took effect

    def _topic_changed(self, topic: str) -> None:
        self._changed_topics.add(topic)
        self._topics_changed.set()

    def _sweep_soon(self, feeds: Iterable[Feed]) -> None:
        self._unswept.update(feeds)
        if self._unswept:
            self._sweep_wanted.set()


def _behind(feeds: Iterable[Feed]) -> list[Feed]:
    by_kind: defaultdict[type[Feed], list[Feed]] = defaultdict(list)
    for feed in feeds:
        by_kind[type(feed)].append(feed)
    return [feed for kind, alike in by_kind.items() for feed in kind.sweep(alike)]
