"""The Daily Match's streak, and a result to pass on."""

from typing import Annotated, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.daily.routes import DATE, day_named
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from finalcard.daily import days, sharing, streaks
from finalcard.engine.declaring import Url


class SharedResult(TypedDict):
    text: Annotated[str, "A few lines, of which the last is `url`."]
    url: Annotated[Url, "The day's page, which has a link preview."]
    streak: Annotated[int, "As it stood on that day; 0 if that day did not count."]


class MyStreak(Endpoint):
    @extend_schema("get_streak")
    def get(self, request: Request) -> Ok[streaks.Streak]:
        """How many UTC days in a row you have played the Daily Match, win or lose."""
        return Ok(streaks.of_player(self.caller.id))


class DayResult(Endpoint):
    @extend_schema("share_result", [DATE])
    def get(self, request: Request, date: str) -> Ok[SharedResult]:
        """Your first attempt at a day, in words that spoil nothing.

        404 if there is none, or it is running, abandoned or voided.
        """
        day = days.find(day_named(date)).date
        lines, streak = sharing.result(self.caller.id, day)
        url = request.build_absolute_uri(f"/daily/{day}")
        return Ok({"text": "\n".join([*lines, url]), "url": url, "streak": streak})


urlpatterns = routes(("me/streak", MyStreak), ("daily/<str:date>/share", DayResult))
