"""These put the two rankings in the admin. The evidence has no table of its own."""

from finalcard.daily.models import Day
from finalcard.records.models import Record


class Standings(Day):
    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = verbose_name_plural = "standings"


class Leaderboard(Record):
    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = verbose_name_plural = "leaderboard"
