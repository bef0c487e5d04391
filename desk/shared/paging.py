"""Pages of the desk's lists, with cursors that read plainly in an address."""

from datetime import datetime
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.db.models import QuerySet

from finalcard.common import keyset

PAGE_SIZE = 25
NEWEST_FIRST = ("-created_at", "-id")


class Cursor(NamedTuple):
    created_at: datetime
    id: UUID

    def __str__(self) -> str:
        return f"{self.created_at.isoformat()}_{self.id}"

    @classmethod
    def read(cls, text: str) -> Self | None:
        """None, which is the first page, for anything that is not a cursor."""
        moment, _, row = text.partition("_")
        try:
            cursor = cls(datetime.fromisoformat(moment), UUID(row))
        except ValueError:
            return None
        return cursor if cursor.created_at.tzname() == "UTC" else None


def page(
    rows: QuerySet[Any], order: tuple[str, str], cursor: Cursor | None
) -> tuple[list[Any], Cursor | None]:
    found, last = keyset.page(rows, order, cursor, PAGE_SIZE)
    return found, Cursor(*last) if last else None
