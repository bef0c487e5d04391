"""Lets plain code wait without a thread.

A fibre is a greenlet. Where its code would block, it hands whoever runs it the thing to wait for,
and others run meanwhile. So the same function serves the event loop, a worker, and a plain thread.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from greenlet import getcurrent, greenlet

T = TypeVar("T")

_locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()


class Fibre(greenlet):
    pass


class _OnLoop(Fibre):
    pass


def in_fibre() -> bool:
    return isinstance(getcurrent(), Fibre)


def on_loop() -> bool:
    """If so, nothing here may block: see `wait`."""
    return isinstance(getcurrent(), _OnLoop)


async def run(work: Callable[..., T], *arguments: Any) -> T:
    """Runs `work` on the event loop, in a fibre."""
    fibre = _OnLoop(work)
    given = fibre.switch(*arguments)
    while not fibre.dead:
        try:
            result = await given
        except BaseException as error:
            given = fibre.throw(error)
        else:
            given = fibre.switch(result)
    return given


def wait(awaitable: Awaitable[T]) -> T:
    """`await`, for code that `run` is running."""
    return hand_over(awaitable)


def hand_over(wanted: object) -> Any:
    """Pauses this fibre until whoever runs it has an answer to `wanted`."""
    runner = getcurrent().parent
    assert runner, "Only a fibre can be paused."
    return runner.switch(wanted)


def sleep(seconds: float) -> None:
    if on_loop():
        wait(asyncio.sleep(seconds))
    else:
        time.sleep(seconds)


@contextmanager
def one_at_a_time(key: Hashable) -> Iterator[None]:
    """Fibres on the event loop that give the same key go in the order that they came."""
    if not on_loop():
        yield
        return
    lock = _locks.setdefault(key, asyncio.Lock())
    wait(lock.acquire())
    try:
        yield
    finally:
        lock.release()
