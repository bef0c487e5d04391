"""What anyone may see: an account's page, and the matches that can be watched."""

from collections.abc import Sequence
from typing import Annotated, TypedDict
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from api.players.profile import PlayerRecord, shown_record
from api.records.rankings import Competitor, competitor
from api.records.ratings import Ratings, ratings_of
from api.records.routes import HistorySeat
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Word
from api.shared.paging import Page, PageQuery, listed, page, paged
from finalcard.common import clock
from finalcard.engine.declaring import Id, Time, only
from finalcard.engine.options import OptionsData, RulesetName
from finalcard.engine.outcomes import Ending, SeatOutcome
from finalcard.engine.state import Status
from finalcard.matches import snapshots, viewing
from finalcard.matches.models import Match
from finalcard.players import directory
from finalcard.ratings import changes
from finalcard.ratings.changes import RatingChange
from finalcard.ratings.models import Step
from finalcard.records import history, public, xp
from finalcard.records.models import Record
from finalcard.rooms.pools import POOLS, PoolId

PLAYER = OpenApiParameter(
    "player",
    {"type": "string", "maxLength": directory.LONGEST},
    OpenApiParameter.PATH,
    description="An account's id or username.",
)


class PublicProfile(Competitor):
    created_at: Time
    record: PlayerRecord
    level: int
    ratings: Ratings


class _FromView(TypedDict):
    id: Id
    status: Status
    ending: Ending | None
    voided: bool
    ruleset: RulesetName
    options: OptionsData
    round: int
    winners: list[int]


class PublicMatch(_FromView):
    pool: Annotated[PoolId | None, "Null for a tournament's match."]
    seats: list[HistorySeat]
    started_at: Time
    ended_at: Time | None


class PlayerMatch(PublicMatch):
    seat: Annotated[int, "This player's."]
    outcome: Annotated[SeatOutcome | None, "For `seat`; null while it runs."]
    rating: Annotated[RatingChange | None, "Null unless it was rated for this player."]


class RatingQuery(PageQuery):
    pool = Word("pool", POOLS, default="duel")


class RatingPoint(RatingChange):
    match: UUID
    ended_at: Time


class PlayerPage(Endpoint):
    open_methods = ("GET",)

    @extend_schema("get_player", [PLAYER])
    def get(self, request: Request, player: str) -> Ok[PublicProfile]:
        """An account's record and ratings, by its id or its username. A guest has no page."""
        found = directory.find(player)
        record = Record.objects.filter(player=found).first() or Record()
        return Ok(
            {
                **competitor(found),
                "created_at": clock.stamp(found.created_at),
                "record": shown_record(record),
                "level": xp.level_at(record.xp),
                "ratings": ratings_of(found.id),
            }
        )


class PlayerMatches(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_player_matches", [PLAYER, PageQuery])
    def get(self, request: Request, player: str) -> Ok[Page[PlayerMatch]]:
        """An account's public matches, newest first: those of pools and of listed tournaments."""
        found = directory.find(player)
        seats, next_url = page(request, public.seats_of(found.id), history.ORDER)
        steps = Step.objects.filter(player=found, match__in=[seat.match_id for seat in seats])
        rated = {step.match_id: changes.shown(step) for step in steps}
        entries: list[PlayerMatch] = [
            {
                **match,
                "seat": seat.number,
                "outcome": match["seats"][seat.number]["outcome"],
                "rating": rated.get(seat.match_id),
            }
            for seat, match in zip(seats, _shown([seat.match for seat in seats]), strict=True)
        ]
        return listed(entries, next_url)


class PlayerRatings(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_player_ratings", [PLAYER, RatingQuery])
    def get(self, request: Request, player: str) -> Ok[Page[RatingPoint]]:
        """An account's rating in one pool after each of its rated matches, the latest first."""
        pool = self.query(RatingQuery)["pool"]
        steps = Step.objects.filter(player=directory.find(player), pool=pool)
        return paged(request, steps, ("-ended_at", "-match_id"), _point)


class Live(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_live_matches", [PageQuery])
    def get(self, request: Request) -> Ok[Page[PublicMatch]]:
        """Public matches that are running, newest first. Anyone may watch one, and sees no hand."""
        matches, next_url = page(request, public.live(), public.LIVE_ORDER)
        return listed(_shown(matches), next_url)


def _shown(rows: Sequence[Match]) -> list[PublicMatch]:
    stored = snapshots.load_all([row.id for row in rows])

    def shown(row: Match) -> PublicMatch:
        match = stored[row.id]
        view = viewing.view(match, None, None)
        return {
            **only(_FromView, view),
            "pool": row.pool or None,
            "seats": [only(HistorySeat, seat) for seat in view["seats"]],
            "started_at": clock.stamp(row.created_at),
            "ended_at": match.position.at if match.has_ended else None,
        }

    return list(map(shown, rows))


def _point(step: Step) -> RatingPoint:
    return {**changes.shown(step), "match": step.match_id, "ended_at": clock.stamp(step.ended_at)}


urlpatterns = routes(
    ("players/<str:player>", PlayerPage),
    ("players/<str:player>/matches", PlayerMatches),
    ("players/<str:player>/ratings", PlayerRatings),
    ("live", Live),
)
