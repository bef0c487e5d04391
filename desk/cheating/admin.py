from django.contrib import admin

from desk.admin import DeskPages
from desk.cheating import views
from desk.cheating.models import Leaderboard, Standings


@admin.register(Standings)
class StandingsPage(DeskPages):
    pages = {"changelist": views.day}


@admin.register(Leaderboard)
class LeaderboardPage(DeskPages):
    pages = {"changelist": views.leaders}
