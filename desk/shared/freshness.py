"""The one rule against acting on a stale page.

Every form carries the version of its subject that the page showed. Acts and reports are only ever
added, so counting them gives that version.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Self
from uuid import UUID

from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize

from desk import log
from desk.models import Act, Case, Report
from finalcard.common import db, problems
from finalcard.players import profiles

MOST_NAMED = 3
_LOCK_MATCH = "SELECT pg_advisory_xact_lock(hashtextextended(%(match)s, 0))"


@dataclass(frozen=True, slots=True)
class Subject:
    """All that an act concerns."""

    case: UUID | None = None
    player: UUID | None = None
    matches: Collection[UUID] = ()

    @classmethod
    def of(cls, case: Case) -> Self:
        return cls(case.id, case.player_id, [case.match_id] if case.match_id else [])

    def version(self) -> str:
        """Read it before anything that the page shows."""
        return f"{self._acts().count()}.{self._reports().count()}"

    def hold(self, seen: str | None) -> None:
        """Keeps other staff off it until this transaction ends. `seen` is None if no page asks."""
        if self.player:
            profiles.hold_still(self.player)
        for match in sorted(self.matches):
            db.query(_LOCK_MATCH, {"match": str(match)})
        if self.case:
            Case.objects.select_for_update().get(id=self.case)  # a new report takes the same lock
        if seen is not None:
            self.require(seen)

    def require(self, seen: str) -> None:
        if news := self.news_since(seen):
            raise problems.conflict("stale", f"Nothing was done. {news} Read it, then try again.")

    def news_since(self, seen: str) -> str | None:
        if seen == (now := self.version()):
            return None
        try:
            acts, reports = (
                int(count) - int(before)
                for count, before in zip(now.split("."), seen.split("."), strict=True)
            )
        except ValueError:
            acts = reports = 0
        latest = self._acts()[: max(0, min(acts, MOST_NAMED))]
        news = [f"{act.words} ({act.staff_name})" for act in latest][::-1]
        news += [f"{acts - MOST_NAMED} more"] * (acts > MOST_NAMED)
        news += [f"{reports} new report{pluralize(reports)}"] * (reports > 0)
        listed = f": {'; '.join(news)}" if news else ""
        return f"Something has happened since you opened this page{listed}."

    def _acts(self) -> QuerySet[Act]:
        about = Q(match__in=self.matches)
        if self.case:
            about |= Q(case=self.case)
        if self.player:
            about |= log.aimed_at(self.player)
        return log.everything().filter(about)

    def _reports(self) -> QuerySet[Report]:
        cases = Case.objects.filter(Q(id=self.case) | Q(match__in=self.matches))
        return Report.objects.filter(case__in=cases)
