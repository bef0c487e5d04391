"""Turns ended matches into records."""

from collections.abc import Collection
from uuid import UUID

from finalcard.matches.stored import StoredMatch


def settle(match: StoredMatch) -> None:
    """Called with the match locked. It may be called again, and after a void."""


def rebuild(skip: Collection[UUID] = ()) -> None:
    """Drops every record, and settles every ended match again."""
