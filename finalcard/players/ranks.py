"""Places in a ranking, where more is better and equals share a place: 1, 2, 2, 4."""

from collections.abc import Sequence
from typing import TypeVar
from uuid import UUID

from django.db.models import Model, Q, QuerySet

M = TypeVar("M", bound=Model)


def entrants(app: UUID | None) -> Q:
    """An app's own ranking has all of its players, and the public one only those who are listed."""
    return Q(player__app_id=app) if app else Q(listed=True)


def rank_of(ranking: QuerySet[M], measure: str, row: M) -> int:
    return 1 + ranking.filter(**{f"{measure}__gt": getattr(row, measure)}).count()


def ranks_of(ranking: QuerySet[M], measure: str, page: Sequence[M], is_first: bool) -> list[int]:
    """The rank of each row of a page, best first. The first page needs no query."""
    values = [getattr(row, measure) for row in page]
    if is_first or not page:
        return [1 + values.index(value) for value in values]
    # The page's best value may have begun on an earlier page.
    best, best_rank = values[0], rank_of(ranking, measure, page[0])
    tied_earlier = ranking.filter(**{measure: best}).count() - values.count(best)
    return [
        best_rank if value == best else best_rank + tied_earlier + values.index(value)
        for value in values
    ]
