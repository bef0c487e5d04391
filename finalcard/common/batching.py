"""Lets fibres that want the same of the database share one statement."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, TypeVar

from finalcard.common import db, fibres, outages

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_AT_ONCE = 64


class Batch(Generic[Item, Result]):
    """Call it with one item. Those that come while a statement is running share the next one."""

    def __init__(self, run: Callable[[list[Item]], Sequence[Result]]) -> None:
        self._run = run
        self._thread = ThreadPoolExecutor(1, "batch")
        self._waiting: list[tuple[Item, asyncio.Future[Result | Exception]]] = []
        self._running: asyncio.Task[None] | None = None

    def __call__(self, item: Item) -> Result:
        if fibres.on_loop():
            result = fibres.wait(self._join(item))
        elif fibres.in_fibre() and not db.in_transaction():
            result = fibres.hand_over((self, item))
        else:
            return self._run([item])[0]
        if isinstance(result, Exception):
            raise result
        return result

    def results(self, items: list[Item]) -> Sequence[Result | Exception]:
        """One item's failure is not the others'."""
        try:
            return self._run(items)
        except Exception as error:
            is_outage = isinstance(error, db.DATABASE_AWAY) and outages.is_general(error)
            if len(items) == 1 or is_outage:
                return [error] * len(items)
        return [self.results([item])[0] for item in items]

    def _join(self, item: Item) -> asyncio.Future[Result | Exception]:
        answer = asyncio.get_running_loop().create_future()
        self._waiting.append((item, answer))
        self._running = self._running or asyncio.create_task(self._serve())
        return answer

    async def _serve(self) -> None:
        try:
            while group := self._waiting[:MOST_AT_ONCE]:
                del self._waiting[:MOST_AT_ONCE]
                items = [item for item, _answer in group]
                try:
                    results = await db.on_thread(self._thread, self.results, items)
                except Exception as error:
                    results = [error] * len(items)
                for (_item, answer), result in zip(group, results, strict=True):
                    if not answer.done():
                        answer.set_result(result)
        finally:
            self._running = None


def together(jobs: Iterable[Callable[[], None]]) -> None:
    """Runs `jobs` in this thread, each until it calls a batch, so that they share its statement."""
    steps: list[tuple[fibres.Fibre, tuple[Any, ...]]] = [(fibres.Fibre(job), ()) for job in jobs]
    while steps:
        waiting = defaultdict(list)
        for fibre, given in steps:
            if wanted := fibre.switch(*given):
                batch, item = wanted
                waiting[batch].append((fibre, item))
        steps = [
            (fibre, (result,))
            for batch, group in waiting.items()
            for (fibre, _item), result in zip(
                group, batch.results([item for _fibre, item in group]), strict=True
            )
        ]
