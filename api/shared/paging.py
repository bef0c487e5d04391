"""Lists: `{"results": [...], "next": URL or null}`."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import Any, Generic, TypedDict, TypeVar
from uuid import UUID

from django.core import signing
from django.db.models import Model, QuerySet
from rest_framework import serializers
from rest_framework.request import Request

from api.shared.answers import Ok
from api.shared.fields import Integer, Shape, read
from finalcard.common import keyset, problems
from finalcard.engine.declaring import Url

PAGE_SIZE, MAX_PAGE_SIZE = 50, 200
M = TypeVar("M", bound=Model)
T = TypeVar("T")


class PageQuery(Shape):
    cursor = serializers.CharField(required=False, max_length=500, help_text="Taken from `next`.")
    limit = Integer(1, MAX_PAGE_SIZE, default=PAGE_SIZE)


class Page(TypedDict, Generic[T]):
    results: list[T]
    next: Url | None


def listed(results: Sequence[T], next_url: str | None = None) -> Ok[Page[T]]:
    return Ok({"results": list(results), "next": next_url})


def url_with(request: Request, **changes: object) -> str:
    query = request.query_params.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return request.build_absolute_uri(f"{request.path}?{query.urlencode()}")


def page(request: Request, rows: QuerySet[M], order: Sequence[str]) -> tuple[list[M], str | None]:
    """One page of `rows` and the address of the next. `order` must leave no ties and no nulls."""
    found, last = keyset.page(rows, order, *page_asked(request, order))
    return found, url_after(request, order, last)


def page_asked(request: Request, order: Sequence[str]) -> tuple[list[Any] | None, int]:
    """The row that the page goes on from, if any, and its size."""
    asked = read(PageQuery, {k: v for k, v in request.query_params.dict().items() if v})
    try:
        after = signing.loads(asked["cursor"], salt=_salt(order)) if "cursor" in asked else None
    except signing.BadSignature:
        raise problems.invalid("cursor", "It is not a cursor from this list.") from None
    return after, asked["limit"]


def url_after(request: Request, order: Sequence[str], last: Sequence[Any] | None) -> str | None:
    if last is None:
        return None
    return url_with(request, cursor=signing.dumps(list(map(_plain, last)), salt=_salt(order)))


def _salt(order: Sequence[str]) -> str:
    return f"cursor:{','.join(order)}"


def paged(
    request: Request, rows: QuerySet[M], order: Sequence[str], shown: Callable[[M], T]
) -> Ok[Page[T]]:
    found, next_url = page(request, rows, order)
    return listed([shown(row) for row in found], next_url)


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, date | UUID) else value
