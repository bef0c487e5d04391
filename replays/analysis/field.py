"""The field is the people in a day's standings just now. Each one's log is read once, as traces."""

import time
from datetime import date
from typing import Any

from django.db.models import Count, DecimalField, Exists, Func, OuterRef, QuerySet, Sum

from finalcard.daily import standings
from finalcard.daily.models import Day, Standing
from finalcard.engine import events as ev
from finalcard.matches import log
from replays.analysis.choices import choices
from replays.analysis.models import Trace

READ_AT_A_TIME = 100


def of_day(day: date) -> QuerySet[Standing]:
    """A void counts at once, though its line stays in the standings until it has been settled."""
    return standings.of_day(day).filter(match__voided=False)


def traced(day: date) -> QuerySet[Trace]:
    """One row for each attempt that has been read."""
    return Trace.objects.filter(day=day, round=1)


def fingerprint(rows: QuerySet[Any]) -> str:
    """Changes whenever a match joins these rows or leaves them, for whatever reason."""
    hashed = Func(
        "match_id", template="uuid_hash_extended(%(expressions)s, 0)", output_field=DecimalField()
    )
    return "{count} {sum}".format(**rows.aggregate(count=Count("match_id"), sum=Sum(hashed)))


def trace(day: Day, until: float) -> bool:
    """Brings the traces into line with the field. False if `until` came first."""
    field = of_day(day.date)
    gone = traced(day.date).exclude(match_id__in=field.values("match_id"))
    Trace.objects.filter(match_id__in=gone.values("match_id")).delete()
    unread = field.exclude(Exists(Trace.objects.filter(match_id=OuterRef("match_id"), round=1)))
    while batch := list(unread.values_list("match_id", "merit")[:READ_AT_A_TIME]):
        for match_id, merit in batch:
            entries = log.entries(match_id)
            rounds = {
                ended["round"]: Trace(
                    match_id=match_id,
                    day=day.date,
                    merit=merit,
                    round=ended["round"],
                    winner=ended["winner"],
                    points=ended["points"],
                    choices={},
                )
                for entry in entries
                if (ended := ev.read(entry, ev.ROUND_ENDED))
            }
            if 1 not in rounds:  # or it would be read again for ever
                raise ValueError(f"The log of the ranked match {match_id} has no first round.")
            for number, position, at, move in choices(entries, bytes(day.seed)):
                rounds[number].choices.setdefault(position, {"at": at, "move": move})
            Trace.objects.bulk_create(rounds.values(), ignore_conflicts=True)
            if time.monotonic() > until:
                return False
    return True
