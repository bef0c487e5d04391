"""What an app does as itself: keep its players, seat them, and hear of their matches."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, Any, Literal, TypedDict
from uuid import UUID

import orjson
from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.alerts.routes import ViewsQuery, alert_stream
from api.apps import lists, metadata
from api.apps.lists import AppLeader, AppMatch, AppPlayer
from api.matches.routes import ENTROPY, NewMatch, NewSeat, start_match
from api.records.leaderboard import LeaderboardQuery, board_asked
from api.records.rankings import ranked_page
from api.shared.answers import Created, NoContent, Ok
from api.shared.auth import BearerToken
from api.shared.endpoint import Endpoint, canonical, routes
from api.shared.fields import Body, PersonName, Text
from api.shared.holding import EVENT_STREAM, StreamEndpoint
from api.shared.paging import Page, PageQuery, listed, page
from api.shared.words import WordsQuery, voice_asked
from finalcard.accounts import erasure
from finalcard.common import clock, problems
from finalcard.engine.declaring import Time
from finalcard.engine.options import MAX_SEATS
from finalcard.engine.view import View
from finalcard.integrations import listing, outbox, registry
from finalcard.integrations.messages import Payload
from finalcard.matches import viewing
from finalcard.matches.creating import Creator, Sitter
from finalcard.matches.models import Delivery
from finalcard.players import profiles, sanctions, tokens
from finalcard.players.models import BAN, App, Player
from finalcard.players.rights import Right
from finalcard.rooms import membership
from finalcard.serving.lanes import Lane

REF = OpenApiParameter(
    "ref",
    {"type": "string", "pattern": f"^{tokens.REF_PATTERN}$"},
    OpenApiParameter.PATH,
    description="Your own id for the player.",
)


class AppPlayerChanges(Body):
    name = PersonName(required=False, allow_null=True)


class NewAppSeat(NewSeat):
    player = Text(required=False, max_length=tokens.MAX_REF_LENGTH, help_text="For a human seat.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs = super().validate(attrs)
        if (attrs["kind"] == "human") != ("player" in attrs):
            raise ValidationError({"player": ["Each human seat names one, and no bot's does."]})
        return attrs


class NewAppMatch(NewMatch):
    seats = NewAppSeat(many=True, max_length=10 * MAX_SEATS)  # type: ignore[call-arg]
    metadata = s.JSONField(
        required=False,
        allow_null=True,
        help_text="Your own. It comes back unchanged with each message.",
    )


class WebhookDelivery(Payload):
    id: Annotated[UUID, "Its `webhook-id`."]
    status: Literal["pending", "delivered", "failed"]
    attempts: int
    error: Annotated[str | None, "Why the last attempt failed."]
    next_attempt_at: Time | None


class Webhook(TypedDict):
    url: str | None
    status: Annotated[outbox.Status, "`gone` after a 410; `paused` while it has asked for a rest."]
    paused_until: Time | None


class AppEndpoint(Endpoint):
    """The caller is the app itself, whichever player a header names."""

    authentication_classes: Sequence[type[BaseAuthentication]] = (BearerToken,)
    rights = dict.fromkeys(("GET", "POST", "PUT", "DELETE"), Right.APP)

    def get_authenticators(self) -> list[BaseAuthentication]:
        return [BearerToken(lambda key, _ref: tokens.caller_with(key))]


class AppPlayers(AppEndpoint):
    @extend_schema("list_app_players", [PageQuery])
    def get(self, request: Request) -> Ok[Page[AppPlayer]]:
        """Your players with their records, in the order of their refs."""
        own = Player.objects.filter(app_id=self.caller.id).select_related("user")
        found, next_url = page(request, own, ["ref"])
        return listed(lists.shown_players(found), next_url)


class OneAppPlayer(AppEndpoint):
    @extend_schema("get_app_player", [REF])
    def get(self, request: Request, ref: str) -> Ok[AppPlayer]:
        """One of your players, with their record. A match counts a moment after it ends."""
        return Ok(lists.shown_players([registry.own_player(self.caller.id, ref)])[0])

    @extend_schema("put_app_player", [REF], AppPlayerChanges)
    def put(self, request: Request, ref: str) -> Ok[AppPlayer] | Created[AppPlayer]:
        """Makes one of your players (201), or renames them (200) unless they are claimed."""
        name = self.body(AppPlayerChanges).get("name") or ""
        player, is_new = registry.ensure_player(self.caller.id, ref, name, self.origin)
        if name and name != player.name:
            sanctions.require_free(player.id, BAN)
            profiles.change(player.id, name, {}, by_app=True)
            membership.show_new_name(player.id)
            player.name = name
        [shown] = lists.shown_players([player])
        return Created(shown) if is_new else Ok(shown)

    @extend_schema("erase_app_player", [REF])
    def delete(self, request: Request, ref: str) -> NoContent:
        """Erases one of your players, as `DELETE /me` does, unless they are claimed."""
        erasure.erase(registry.own_player(self.caller.id, ref).id, by_app=True)
        return NoContent()


class AppMatches(AppEndpoint):
    lanes = {"POST": Lane.NEW_TABLE}
    may_differ_in_repeats = ENTROPY

    @extend_schema("list_app_matches", [lists.AppMatchesQuery])
    def get(self, request: Request) -> Ok[Page[AppMatch]]:
        """The matches that you seated, and any others of your players, newest first."""
        asked = self.query(lists.AppMatchesQuery)
        own = listing.matches_of(self.caller.id, asked)
        found, next_url = page(request, own, listing.ORDERS[asked["order"]])
        return listed(lists.shown_matches(self.caller.id, found), next_url)

    @extend_schema("create_app_match", [WordsQuery], request=NewAppMatch)
    def post(self, request: Request) -> Created[View]:
        """Starts a match between your players. You take no seat, and get the spectator's view."""
        try:
            asked = self.body(NewAppMatch)
            if asked.get("metadata") is not None:
                asked["metadata"] = metadata.text_in(self.raw_body)
        except (RecursionError, orjson.JSONEncodeError):
            raise problems.invalid("metadata", "It is nested too deeply.") from None
        creator, voice = Creator(self.caller.id, self.origin), voice_asked(self)
        match = start_match(asked, self._sitters(asked["seats"]), creator)
        return Created(viewing.view(match, None, None, voice=voice))

    def _meaning(self, without: Sequence[str] = ()) -> bytes:
        """Two bodies may differ only in digits that the usual reading rounds away."""
        with suppress(ValueError, RecursionError, orjson.JSONEncodeError, problems.Problem):
            return canonical(metadata.read_exactly(self.raw_body), without)
        return self.raw_body

    def _sitters(self, seats: Sequence[dict[str, str]]) -> list[Sitter]:
        refs = [seat["player"] for seat in seats if "player" in seat]
        own = Player.objects.filter(app_id=self.caller.id, ref__in=refs).order_by("id")
        # Locked, so that each is seated wholly before their erasure or not at all.
        players = {player.ref: player for player in own.select_for_update(no_key=True)}
        sitters = []
        for number, seat in enumerate(seats):
            if "player" not in seat:
                sitters.append(Sitter(None, seat.get("name", "")))
            elif player := players.get(seat["player"]):
                sanctions.require_free(player.id, BAN, player=player.ref)
                typed = "" if player.is_account else seat.get("name", "")
                [name] = sanctions.seat_names(player.id, [typed])
                sitters.append(Sitter(player.id, name or player.name))
            else:
                raise problems.invalid(f"seats.{number}.player", "You have no such player.")
        return sitters


class AppLeaderboard(AppEndpoint):
    @extend_schema("get_app_leaderboard", [LeaderboardQuery])
    def get(self, request: Request) -> Ok[Page[AppLeader]]:
        """`/leaderboard` for your own players, whether or not they have accounts."""
        board, order, shown = board_asked(self.query(LeaderboardQuery), self.caller.id)

        def with_ref(line: Any, rank: int) -> AppLeader:
            return {**shown(line, rank), "ref": line.player.ref}

        ranked = ranked_page(request, board, order, with_ref, None)
        return listed(ranked["results"], ranked["next"])


class AppStream(AppEndpoint, StreamEndpoint):
    @extend_schema("stream_app", [ViewsQuery, WordsQuery], responses={(200, EVENT_STREAM): str})
    def get(self, request: Request) -> HttpResponse:
        """`/me/stream` for all of your players. Each message also has `player` and `metadata`."""
        return alert_stream(self, is_app=True)


class AppWebhook(AppEndpoint):
    @extend_schema("get_webhook")
    def get(self, request: Request) -> Ok[Webhook]:
        """Where your messages go, and whether they are being sent."""
        return Ok(_webhook(self.caller.id))


class Resume(AppEndpoint):
    @extend_schema("resume_webhook", request=None)
    def post(self, request: Request) -> Ok[Webhook]:
        """Undoes a 410 or a pause. The messages that have been waiting are then sent."""
        outbox.resume(self.caller.id)
        return Ok(_webhook(self.caller.id))


class Deliveries(AppEndpoint):
    @extend_schema("list_deliveries", [PageQuery])
    def get(self, request: Request) -> Ok[Page[WebhookDelivery]]:
        """What your webhook has been sent in the last week, or is yet to be, newest first."""
        own = Delivery.objects.filter(app_id=self.caller.id)
        found, next_url = page(request, own, ["-created_at", "-id"])
        return listed(_shown(self.caller.id, found), next_url)


class Retry(AppEndpoint):
    @extend_schema("retry_delivery", request=None)
    def post(self, request: Request, id: UUID) -> Ok[WebhookDelivery]:
        """Sends it again now, with the same `webhook-id`, whatever became of it.

        It also resumes the webhook.
        """
        if not (shown := _shown(self.caller.id, [outbox.retry(self.caller.id, id)])):
            raise problems.not_found("delivery of yours")
        return Ok(shown[0])


def _webhook(app_id: UUID) -> Webhook:
    app = App.objects.get(pk=app_id)
    status, until = outbox.status_of(app), app.webhook_paused_until
    paused_until = clock.stamp(until) if until and status == "paused" else None
    return {"url": app.webhook_url or None, "status": status, "paused_until": paused_until}


def _shown(app_id: UUID, deliveries: Sequence[Delivery]) -> list[WebhookDelivery]:
    app = App.objects.get(pk=app_id)
    return [
        {
            "id": each.handle,
            **payload,
            "status": "pending" if each.due_at else "failed" if each.error else "delivered",
            "attempts": each.attempts,
            "error": each.error or None,
            "next_attempt_at": clock.stamp(at) if (at := outbox.next_try(app, each)) else None,
        }
        for each, payload in zip(deliveries, outbox.payloads(app_id, deliveries), strict=True)
        if payload
    ]


urlpatterns = routes(
    ("app/players", AppPlayers),
    ("app/players/<str:ref>", OneAppPlayer),
    ("app/leaderboard", AppLeaderboard),
    ("app/matches", AppMatches),
    ("app/stream", AppStream),
    ("app/webhook", AppWebhook),
    ("app/webhook/resume", Resume),
    ("app/deliveries", Deliveries),
    ("app/deliveries/<uuid:id>/retry", Retry),
)
