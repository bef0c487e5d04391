"""The Daily Match's streak, and a result to pass on."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.daily.routes import DATE, day_named
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Shape
from finalcard.daily import days, sharing, streaks


class Streak(Shape):
    current = s.IntegerField(help_text="Days in a row with a ranked attempt, up to today.")
    best = s.IntegerField()
    today = s.ChoiceField(
        streaks.TODAY,
        help_text="While it is `open`, `current` runs to yesterday. Once it is `missed`, it is 0.",
    )


class SharedResult(Shape):
    text = s.CharField(help_text="A few lines, of which the last is `url`.")
    url = s.URLField(help_text="The day's page.")
    streak = s.IntegerField(help_text="As it stood on that day; 0 if you were not ranked.")


class MyStreak(Endpoint):
    @extend_schema("get_streak", responses=Streak)
    def get(self, request: Request) -> HttpResponse:
        """How many UTC days in a row you have been ranked in the Daily Match, win or lose."""
        return answer(streaks.of_player(self.caller.id)._asdict())


class DayResult(Endpoint):
    @extend_schema("share_result", [DATE], responses=SharedResult)
    def get(self, request: Request, date: str) -> HttpResponse:
        """Your first attempt at a day, in words that spoil nothing.

        404 if there is none, or it is running, abandoned or voided.
        """
        day = days.find(day_named(date)).date
        lines, streak = sharing.result(self.caller.id, day)
        url = f"{request.build_absolute_uri('/')}#/daily/{day}"
        return answer({"text": "\n".join([*lines, url]), "url": url, "streak": streak})


urlpatterns = routes(("me/streak", MyStreak), ("daily/<str:date>/share", DayResult))
