"""The leaderboard, by wins, points or rating."""

from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any, NotRequired, TypedDict
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.records.rankings import Competitor, Ranked, competitor, programs_switch, ranked_page
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Word
from api.shared.paging import PageQuery
from finalcard.common import problems
from finalcard.engine.options import RULESETS
from finalcard.ratings import current
from finalcard.ratings.models import Rating
from finalcard.records import leaderboard
from finalcard.records.models import ALL, Tally
from finalcard.rooms.pools import POOLS


class LeaderboardQuery(PageQuery):
    by = Word("measure", (*leaderboard.ORDERS, "rating"), default="wins")
    pool = Word("pool", POOLS, default="duel", help_text="For `by=rating`.")
    period = Word("period", leaderboard.PERIODS, default=ALL, help_text="Weeks begin on Monday.")
    ruleset = Word("rule set", (ALL, *RULESETS), default=ALL)
    programs = programs_switch()


class Leader(TypedDict):
    rank: Annotated[int, "Equals share a rank."]
    player: Competitor
    played: Annotated[int, "Ranked matches; by rating, the rated ones in that pool."]
    wins: int
    points: Annotated[int, "By rating, this is 0."]
    rating: NotRequired[Annotated[int, "There when ranked by rating, like `margin`."]]
    margin: NotRequired[int]


class Leaders(Ranked[Leader]):
    pass


class Leaderboard(Endpoint):
    open_methods = ("GET",)

    @extend_schema("get_leaderboard", [LeaderboardQuery])
    def get(self, request: Request) -> Ok[Leaders]:
        """Accounts, by their wins or points in ranked matches, or by their rating in a pool.

        A rating is ranked once its margin is small.
        """
        return Ok(ranked_page(request, *board_asked(self.query(LeaderboardQuery)), self.player_id))


def board_asked(
    asked: Mapping[str, Any], app: UUID | None = None
) -> tuple[QuerySet[Any], Sequence[str], Callable[[Any, int], Leader]]:
    """Its lines, their order, and how one is shown."""
    if asked["by"] == "rating":
        for name in ("period", "ruleset"):
            if asked[name] != ALL:
                raise problems.invalid(name, "A rating is for all time, and for one `pool`.")
        return current.board(asked["pool"], asked["programs"], app), current.ORDER, _rated
    board = leaderboard.board(asked["period"], asked["ruleset"], asked["programs"], app)
    return board, leaderboard.ORDERS[asked["by"]], _leader


def _leader(tally: Tally, rank: int) -> Leader:
    return {
        "rank": rank,
        "player": competitor(tally.player),
        "played": tally.played,
        "wins": tally.wins,
        "points": tally.points,
    }


def _rated(row: Rating, rank: int) -> Leader:
    return {
        "rank": rank,
        "player": competitor(row.player),
        "played": row.played,
        "wins": row.wins,
        "points": 0,
        "rating": row.rating,
        "margin": row.skill.margin,
    }


urlpatterns = routes(("leaderboard", Leaderboard))
