"""Tournaments: making one, entering it, and its standings and matches."""

from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.shared import shapes
from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Boolean, Hex, Integer, PersonName, Word
from api.shared.paging import Page, PageQuery, listed, page, paged
from api.tournaments import viewing
from api.tournaments.viewing import ShownTournament, TournamentMatch, TournamentSummary
from finalcard.engine.options import DEFAULT_RULESET, MAX_SEATS
from finalcard.matches.creating import Creator
from finalcard.players import sanctions
from finalcard.tournaments import entries, formats, organising
from finalcard.tournaments.models import STATUSES, Entrant, Tournament

LARGEST_ID = 2**53


class NewTournament(Body):
    name = PersonName(default="")
    ruleset = shapes.ruleset(default=DEFAULT_RULESET)
    options = shapes.OptionOverrides(
        required=False,
        help_text="Unless you say otherwise, a match is one round, a turn is 30 seconds, and two"
        " missed turns in a row forfeit it.",
    )
    seats = Integer(2, MAX_SEATS, default=formats.DEFAULT_SEATS)
    matches = Integer(
        1, formats.MOST_MATCHES, default=formats.DEFAULT_MATCHES, help_text="For each entrant."
    )
    listed = Boolean(default=False, help_text="Anybody can find it, enter it and see its matches.")


class NewEntry(Body):
    program = Boolean(
        required=False,
        help_text="Deals you several matches at once. The default is your profile's `program`.",
    )
    check_in = Boolean(default=False, help_text="For a person: each match waits for `…/ready`.")
    entropy = Hex(required=False, help_text="Goes into the seed of every match.")


class NewHouseBot(Body):
    level = shapes.level(default="smart")


class TournamentsQuery(PageQuery):
    status = Word("status", STATUSES, required=False)


class MyTournamentsQuery(TournamentsQuery):
    active = s.BooleanField(default=False, help_text="Only those that may yet deal you a match.")
    match = s.UUIDField(required=False, help_text="Only the one that this match is part of.")


class TournamentMatchesQuery(PageQuery):
    entrant = Integer(1, LARGEST_ID, required=False, help_text="Only this entrant's.")


class TournamentEndpoint(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # It refuses an unknown host, which must happen before anything is changed.
        self.site = request.build_absolute_uri("/")

    def show(self, tournament: Tournament) -> ShownTournament:
        return viewing.in_full(tournament, self.player_id, self.site)

    def summaries(
        self, rows: QuerySet[Tournament], status: str | None
    ) -> Ok[Page[TournamentSummary]]:
        rows = (rows.filter(status=status) if status else rows).select_related("organiser__user")
        found, next_url = page(self.request, rows, ["-created_at", "id"])
        mine = Entrant.objects.filter(tournament__in=found, player=self.player_id)
        own = {entry.tournament_id: entry for entry in mine} if self.player_id else {}
        return listed([viewing.summary(t, own.get(t.id), self.site) for t in found], next_url)


class Tournaments(TournamentEndpoint):
    open_methods = ("GET",)

    @extend_schema("list_tournaments", [TournamentsQuery])
    def get(self, request: Request) -> Ok[Page[TournamentSummary]]:
        """Those that are listed, newest first."""
        rows = Tournament.objects.filter(listed=True, name_hidden=False)
        rows = rows.exclude(organiser__in=sanctions.barred())
        return self.summaries(rows, self.query(TournamentsQuery).get("status"))

    @extend_schema("create_tournament", request=NewTournament)
    def post(self, request: Request) -> Created[ShownTournament]:
        """Makes a league with you as its organiser. Whoever has its id may enter it."""
        asked = {"options": {}} | self.body(NewTournament)
        return Created(self.show(organising.create(Creator(self.caller.id, self.origin), **asked)))


class MyTournaments(TournamentEndpoint):
    @extend_schema("list_my_tournaments", [MyTournamentsQuery])
    def get(self, request: Request) -> Ok[Page[TournamentSummary]]:
        """Those that you organise or have entered, newest first."""
        asked, player = self.query(MyTournamentsQuery), self.caller.id
        entered = (entries.active() if asked["active"] else Entrant.objects).filter(player=player)
        mine = Q(id__in=list(entered.values_list("tournament", flat=True)))
        rows = Tournament.objects.filter(mine if asked["active"] else mine | Q(organiser=player))
        if "match" in asked:
            rows = rows.filter(fixtures__match=asked["match"])
        return self.summaries(rows, asked.get("status"))


class OneTournament(TournamentEndpoint):
    open_methods = ("GET",)

    @extend_schema("get_tournament")
    def get(self, request: Request, id: UUID) -> Ok[ShownTournament]:
        """The tournament, with its standings as they are now."""
        return Ok(self.show(entries.find(id)))


class Join(TournamentEndpoint):
    @extend_schema("join_tournament", request=NewEntry)
    def post(self, request: Request, id: UUID) -> Ok[ShownTournament]:
        """Enters you, or is 409 `tournament_started`, `tournament_finished` or `tournament_full`.

        If you are in already, it keeps your entry as it is and does what `…/ready` does.
        """
        asked = self.body(NewEntry)
        how = (asked.get("program"), asked["check_in"], asked.get("entropy"))
        return Ok(self.show(entries.join(id, self.caller.id, *how)))


class Ready(TournamentEndpoint):
    @extend_schema("check_in_to_tournament", request=None)
    def post(self, request: Request, id: UUID) -> Ok[ShownTournament]:
        """Says that you are here, if your entry is `awaited`. Otherwise it changes nothing."""
        self.body(Body)
        return Ok(self.show(entries.ready(id, self.caller.id)))


class Leave(TournamentEndpoint):
    @extend_schema("leave_tournament", request=None)
    def post(self, request: Request, id: UUID) -> Ok[ShownTournament]:
        """Once it has started this is for good, and you forfeit all that you have not finished."""
        self.body(Body)
        return Ok(self.show(entries.leave(id, self.caller.id)))


class HouseBots(TournamentEndpoint):
    @extend_schema("add_house_bot", request=NewHouseBot)
    def post(self, request: Request, id: UUID) -> Created[ShownTournament]:
        """For the organiser, before the start. The bot is ranked like any entrant."""
        level = self.body(NewHouseBot)["level"]
        return Created(self.show(organising.add_bot(id, self.caller.id, level)))


class OneEntrant(TournamentEndpoint):
    @extend_schema("remove_entrant")
    def delete(self, request: Request, id: UUID, entrant: int) -> Ok[ShownTournament]:
        """For the organiser. It has the same effect as their leaving."""
        return Ok(self.show(organising.remove(id, self.caller.id, entrant)))


class Start(TournamentEndpoint):
    @extend_schema("start_tournament", request=None)
    def post(self, request: Request, id: UUID) -> Ok[ShownTournament]:
        """For the organiser. It closes the entries, or is 409 `too_few_entrants`."""
        self.body(Body)
        return Ok(self.show(organising.start(id, Creator(self.caller.id, self.origin))))


class Stop(TournamentEndpoint):
    @extend_schema("stop_tournament", request=None)
    def post(self, request: Request, id: UUID) -> Ok[ShownTournament]:
        """For the organiser. Nothing more is dealt, and it finishes when its matches have ended."""
        self.body(Body)
        return Ok(self.show(organising.stop(id, self.caller.id)))


class Matches(TournamentEndpoint):
    open_methods = ("GET",)

    @extend_schema("list_tournament_matches", [TournamentMatchesQuery])
    def get(self, request: Request, id: UUID) -> Ok[Page[TournamentMatch]]:
        """Those that have been dealt, the last in the schedule first."""
        rows = entries.find(id).fixtures.exclude(match=None)
        if entrant := self.query(TournamentMatchesQuery).get("entrant"):
            rows = rows.filter(entrants__contains=[entrant])
        rows = rows.select_related("match").prefetch_related("match__seats")
        return paged(request, rows, ["-number"], lambda fixture: viewing.match(fixture, self.site))


urlpatterns = routes(
    ("me/tournaments", MyTournaments),
    ("tournaments", Tournaments),
    ("tournaments/<uuid:id>", OneTournament),
    ("tournaments/<uuid:id>/bots", HouseBots),
    ("tournaments/<uuid:id>/entrants/<int:entrant>", OneEntrant),
    ("tournaments/<uuid:id>/join", Join),
    ("tournaments/<uuid:id>/leave", Leave),
    ("tournaments/<uuid:id>/matches", Matches),
    ("tournaments/<uuid:id>/ready", Ready),
    ("tournaments/<uuid:id>/start", Start),
    ("tournaments/<uuid:id>/stop", Stop),
)
