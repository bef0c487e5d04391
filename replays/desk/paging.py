"""Pages of the desk's lists. Each goes on from a row, so none is counted or skipped over."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self
from uuid import UUID

from django.db.models import Q, QuerySet

PAGE_SIZE = 25


@dataclass(frozen=True, slots=True)
class Cursor:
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


def beyond(
    rows: QuerySet[Any, Any], cursor: Cursor | None, key: str = "id", *, oldest_first: bool = False
) -> QuerySet[Any, Any]:
    """One row more than a page, which tells whether there is another."""
    way, sign = ("gt", "") if oldest_first else ("lt", "-")
    if cursor:
        further = Q((f"created_at__{way}", cursor.created_at)) | Q((f"{key}__{way}", cursor.id))
        rows = rows.filter(Q((f"created_at__{way}e", cursor.created_at)), further)
    return rows.order_by(f"{sign}created_at", f"{sign}{key}")[: PAGE_SIZE + 1]


def split(rows: list[Any]) -> tuple[list[Any], Cursor | None]:
    """A page, and the cursor of the next."""
    if len(rows) <= PAGE_SIZE:
        return rows, None
    last = rows[PAGE_SIZE - 1]
    return rows[:PAGE_SIZE], Cursor(last.created_at, last.id)
