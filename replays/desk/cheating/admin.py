from django.contrib import admin

from replays.desk.admin import DeskPages
from replays.desk.cheating import pages
from replays.desk.cheating.models import Leaderboard, Standings


@admin.register(Standings)
class StandingsPage(DeskPages):
    pages = {"changelist": pages.day}


@admin.register(Leaderboard)
class LeaderboardPage(DeskPages):
    pages = {"changelist": pages.leaders}
