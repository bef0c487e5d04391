"""The kinds of job. Each Django app declares its own in a module named `jobs`."""

from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import cache
from typing import Any, NamedTuple, TypeVar

from django.utils.module_loading import autodiscover_modules

Handler = TypeVar("Handler", bound=Callable[[Any], timedelta | None])


class Lane(NamedTuple):
    """Each has its own queue and its own places in a worker, so none waits for another."""

    queue: str
    places: int


SHORT = Lane("short", 4)  # over in about a second
LONG = Lane("long", 1)  # computes at length, a slice at a time
OUTBOUND = Lane("outbound", 32)  # waits for other people's servers
LANES = (SHORT, LONG, OUTBOUND)


class Kind(NamedTuple):
    handler: Callable[[Any], timedelta | None]
    lane: Lane
    every: timedelta | None
    due_keys: Callable[[], Iterable[object]] | None
    tries: int | None


_kinds: dict[str, Kind] = {}


def job(
    name: str,
    lane: Lane,
    *,
    every: timedelta | None = None,
    due_keys: Callable[[], Iterable[object]] | None = None,
    tries: int | None = None,
) -> Callable[[Handler], Handler]:
    """Declares a handler. It takes a `Run`, and returns None when done, or how soon to run again.

    With `every`, the job has no key and needs no enqueueing. `due_keys` is for work that waits in
    a table of its own: the scheduler calls it ten times a second, and enqueues what it returns.
    A job that has failed `tries` times in a row is dropped; by default none ever is.
    """

    def declare(handler: Handler) -> Handler:
        if name in _kinds:
            raise ValueError(f"Two kinds of job are named {name}.")
        _kinds[name] = Kind(handler, lane, every, due_keys, tries)
        return handler

    return declare


def tidying(name: str, tidy: Callable[[], object]) -> None:
    """Has a worker call `tidy` every minute."""

    @job(name, SHORT, every=timedelta(minutes=1))
    def handler(_run: object) -> None:
        tidy()


@cache
def declared() -> dict[str, Kind]:
    autodiscover_modules("jobs")
    return _kinds
