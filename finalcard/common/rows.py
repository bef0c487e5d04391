"""Rows of a table as plain data, for `GET /me/data`."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from finalcard.common import clock

Parts = dict[str, list[Any]]


def rows(found: QuerySet[Any], *fields: str, **renamed: str) -> list[dict[str, Any]]:
    """Only the fields that are named, so that a new column is never given out by accident."""
    names = (*fields, *renamed)
    return [
        {
            name: clock.stamp(value) if isinstance(value, datetime) else value
            for name, value in zip(names, row, strict=True)
        }
        for row in found.values_list(*fields, *renamed.values())
    ]
