"""Raising a dispute about an event, and following it."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.proofs.routes import SignedReceipt
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Body, Integer, Shape, Text
from api.shared.paging import PageQuery, list_of, paged
from desk import models
from desk.cases import disputes
from finalcard.matches.receipts import Receipt


class NewDispute(Body):
    seq = Integer(1, help_text="The event in dispute.")
    reason = Text(max_length=models.MAX_REASON_LENGTH)
    seat = Integer(required=False, allow_null=True, help_text="The default is your first seat.")
    receipt = SignedReceipt(required=False, allow_null=True, help_text="For the desk to check.")

    def validate_receipt(self, given: dict[str, Any] | None) -> Receipt | None:
        return Receipt.from_data(given | {"match": str(given["match"])}) if given else None


class Ruling(Shape):
    outcome = s.ChoiceField(models.OUTCOMES)
    reason = s.CharField(
        allow_null=True, help_text="Null until the match is open, if it tells a secret."
    )
    at = s.DateTimeField()


class Dispute(Shape):
    id = s.UUIDField()
    match = s.UUIDField()
    seq = s.IntegerField()
    seat = s.IntegerField(help_text="The seat that raised it.")
    mine = s.BooleanField()
    reason = s.CharField(
        allow_null=True,
        help_text="Null to other players until the match is open, and once its author is erased.",
    )
    receipt = SignedReceipt(required=False, help_text="If it came with one.")
    status = s.ChoiceField(
        models.STATUSES,
        help_text="`open`, or the latest ruling's outcome. `voided` stays, whatever follows.",
    )
    match_voided = s.BooleanField(help_text="No later ruling undoes a void.")
    created_at = s.DateTimeField()
    rulings = Ruling(many=True, help_text="Oldest first.")


class DisputeList(Endpoint):
    def newest_first(self, rows: QuerySet[models.Dispute]) -> HttpResponse:
        order = ("-created_at", "-id")
        return paged(self.request, rows, order, lambda row: disputes.shown(row, self.caller.id))


class MatchDisputes(DisputeList):
    @extend_schema("list_match_disputes", [PageQuery], responses=list_of(Dispute))
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The disputes of a match that you play in, newest first."""
        return self.newest_first(disputes.of_match(id, self.caller.id))

    @extend_schema("raise_dispute", request=NewDispute, responses={201: Dispute})
    def post(self, request: Request, id: UUID) -> HttpResponse:
        """Asks an admin to look at one event of a match that you play in, running or ended."""
        raised = disputes.raise_dispute(id, self.caller.id, **self.body(NewDispute))
        return answer(disputes.shown(raised, self.caller.id), 201)


class MyDisputes(DisputeList):
    @extend_schema("list_my_disputes", [PageQuery], responses=list_of(Dispute))
    def get(self, request: Request) -> HttpResponse:
        """The disputes that you raised, newest first."""
        return self.newest_first(disputes.raised_by(self.caller.id))


class OneDispute(Endpoint):
    @extend_schema("get_dispute", responses=Dispute)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """A dispute and its rulings, for the players of its match."""
        return answer(disputes.shown(disputes.one(id, self.caller.id), self.caller.id))


urlpatterns = routes(
    ("matches/<uuid:id>/disputes", MatchDisputes),
    ("disputes/<uuid:id>", OneDispute),
    ("me/disputes", MyDisputes),
)
