"""Lists: `{"results": [...], "next": URL or null}`."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, reduce
from operator import or_
from typing import Any, TypeVar
from uuid import UUID

from django.core import signing
from django.db.models import Model, Q, QuerySet
from django.http import HttpResponse
from rest_framework import serializers
from rest_framework.request import Request

from api.endpoint import answer
from api.fields import Integer, Shape, read
from finalcard.common import problems

PAGE_SIZE, MAX_PAGE_SIZE = 50, 200
M = TypeVar("M", bound=Model)


class PageQuery(Shape):
    cursor = serializers.CharField(required=False, max_length=500, help_text="Taken from `next`.")
    limit = Integer(1, MAX_PAGE_SIZE, default=PAGE_SIZE)


@cache
def list_of(item: type[Shape], name: str = "") -> type[Shape]:
    """The shape of a list of `item`, for the OpenAPI document."""
    shape = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    return type(name or f"{item.__name__}List", (Shape,), shape)


def listed(results: Sequence[Any], next_url: str | None = None, **extra: Any) -> HttpResponse:
    return answer({"results": results, "next": next_url, **extra})


def url_with(request: Request, **changes: object) -> str:
    query = request.query_params.copy()
    for name, value in changes.items():
        query[name] = str(value)
    return request.build_absolute_uri(f"{request.path}?{query.urlencode()}")


def page(request: Request, rows: QuerySet[M], order: Sequence[str]) -> tuple[list[M], str | None]:
    """One page of `rows` and the address of the next. `order` must leave no ties and no nulls."""
    asked = read(PageQuery, {k: v for k, v in request.query_params.dict().items() if v})
    salt, limit = f"cursor:{','.join(order)}", asked["limit"]
    if "cursor" in asked:
        try:
            rows = rows.filter(_beyond(order, signing.loads(asked["cursor"], salt=salt)))
        except signing.BadSignature:
            raise problems.invalid("cursor", "It is not a cursor from this list.") from None
    found = list(rows.order_by(*order)[: limit + 1])
    if len(found) <= limit:
        return found, None
    last = [_plain(getattr(found[limit - 1], name.lstrip("-"))) for name in order]
    return found[:limit], url_with(request, cursor=signing.dumps(last, salt=salt))


def paged(
    request: Request, rows: QuerySet[M], order: Sequence[str], shown: Callable[[M], Any]
) -> HttpResponse:
    found, next_url = page(request, rows, order)
    return listed([shown(row) for row in found], next_url)


def _beyond(order: Sequence[str], last: Sequence[Any]) -> Q:
    names = [name.lstrip("-") for name in order]
    further = ["lt" if name.startswith("-") else "gt" for name in order]
    ways = (
        Q(*zip(names[:n], last, strict=False), (f"{names[n]}__{further[n]}", last[n]))
        for n in range(len(order))
    )
    # The first condition is implied by the second, but it is the one that an index can use.
    return Q((f"{names[0]}__{further[0]}e", last[0])) & reduce(or_, ways)


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, date | UUID) else value
