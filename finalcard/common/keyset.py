"""Keyset paging: each page goes on from a row, so none is counted, repeated or skipped over."""

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import Any, TypeVar

from django.db.models import Q, QuerySet

Row = TypeVar("Row")


def beyond(
    rows: QuerySet[Any, Row], order: Sequence[str], last: Sequence[Any] | None, size: int
) -> list[Row]:
    """The page after the row whose `order` columns hold `last`, and one row more, for `split`.

    `order` must leave no ties and no nulls.
    """
    if last:
        rows = rows.filter(_after(order, last))
    return list(rows.order_by(*order)[: size + 1])


def split(
    found: Iterable[Row], order: Sequence[str], size: int
) -> tuple[list[Row], list[Any] | None]:
    """A page, and the `last` that gives the next, if there is one."""
    rows = list(found)
    if len(rows) <= size:
        return rows, None
    return rows[:size], [getattr(rows[size - 1], name.lstrip("-")) for name in order]


def page(
    rows: QuerySet[Any, Row], order: Sequence[str], last: Sequence[Any] | None, size: int
) -> tuple[list[Row], list[Any] | None]:
    return split(beyond(rows, order, last, size), order, size)


def _after(order: Sequence[str], last: Sequence[Any]) -> Q:
    names = [name.lstrip("-") for name in order]
    further = ["lt" if name.startswith("-") else "gt" for name in order]
    ways = (
        Q(*zip(names[:n], last, strict=False), (f"{names[n]}__{further[n]}", last[n]))
        for n in range(len(order))
    )
    # The first condition is implied by the second, but it is the one that an index can use.
    return Q((f"{names[0]}__{further[0]}e", last[0])) & reduce(or_, ways)
