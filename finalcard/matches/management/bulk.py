"""What the commands that go through every match share: choosing them, and spreading the work."""

import multiprocessing
import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from datetime import UTC, datetime
from itertools import islice
from typing import Any, TypeVar
from uuid import UUID

from django.core.management.base import CommandError
from django.db import connections
from django.db.models import Q, QuerySet
from tqdm import tqdm

from finalcard.common.arguments import whole_number
from finalcard.engine.state import PLAYING
from finalcard.matches.models import Match
from finalcard.stack.process import die_with

T = TypeVar("T")

MOST_JOBS, AT_A_TIME = 64, 4


def add_jobs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=whole_number(1, MOST_JOBS), default=1, metavar="N", help="processes to use"
    )


def add_choice(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--since",
        type=_day,
        metavar="DATE",
        help="only matches that ended on or after this day in UTC, or are still running",
    )
    parser.add_argument(
        "--match", type=_id, action="append", metavar="ID", help="only this match; may be repeated"
    )


def chosen(since: datetime | None, ids: list[UUID] | None) -> QuerySet[Match]:
    matches = Match.objects.filter(id__in=ids) if ids else Match.objects.all()
    if ids and (unknown := set(ids).difference(matches.values_list("id", flat=True))):
        raise CommandError(f"There is no match {min(unknown)}.")
    return matches.filter(Q(ended_at__gte=since) | Q(status=PLAYING)) if since else matches


def each(
    rows: QuerySet[Any], work: Callable[[UUID], T], jobs: int, title: str
) -> Iterator[tuple[UUID, T]]:
    """Each row's id and what `work` gave for it, with a progress bar. Few are held at a time."""
    unit = str(rows.model._meta.verbose_name)
    pause = 0.1 if sys.stderr.isatty() else 30  # a file should not fill up with bars
    with tqdm(desc=title, total=rows.count(), unit=unit, mininterval=pause) as bar:
        for done in _in_processes(rows, work, jobs) if jobs > 1 else _here(rows, work):
            yield from done
            bar.update(len(done))


def _here(rows: QuerySet[Any], work: Callable[[UUID], T]) -> Iterator[list[tuple[UUID, T]]]:
    return (_do(work, ids) for ids in _shares(rows))


def _in_processes(
    rows: QuerySet[Any], work: Callable[[UUID], T], jobs: int
) -> Iterator[list[tuple[UUID, T]]]:
    connections.close_all()  # or the children would share it
    forking = multiprocessing.get_context("fork")
    pending = deque[Future[list[tuple[UUID, T]]]]()
    try:
        with ProcessPoolExecutor(jobs, forking, _begin, (os.getpid(),)) as pool:
            pool.submit(int).result()  # starts them all
            for ids in _shares(rows):
                pending.append(pool.submit(_do, work, ids))
                if len(pending) > 4 * jobs:
                    yield pending.popleft().result()
            yield from (share.result() for share in pending)
    except BrokenExecutor:
        raise CommandError("One of its processes was killed. Run it again.") from None


def _begin(parent: int) -> None:
    die_with(parent)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent


def _shares(rows: QuerySet[Any]) -> Iterator[list[UUID]]:
    ids = rows.values_list("id", flat=True).iterator()
    while share := list(islice(ids, AT_A_TIME)):
        yield share


def _do(work: Callable[[UUID], T], ids: list[UUID]) -> list[tuple[UUID, T]]:
    return [(id, work(id)) for id in ids]


def _day(text: str) -> datetime:
    try:
        return datetime.strptime(text.strip(), "%Y-%m-%d").replace(tzinfo=UTC)
    except ValueError:
        raise ArgumentTypeError("it is a date, as YYYY-MM-DD") from None


def _id(text: str) -> UUID:
    try:
        return UUID(text.strip())
    except ValueError:
        raise ArgumentTypeError("it is a match's id") from None
