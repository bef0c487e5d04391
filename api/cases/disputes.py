"""Raising a dispute about an event, and following it."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request

from api.schema.declared import ref
from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Hex, Integer, Shape, Text
from api.shared.paging import Page, PageQuery, paged
from desk import models
from desk.cases import disputes
from finalcard.matches.receipts import Receipt


@extend_schema_field(ref("SignedReceipt"))
class GivenReceipt(Shape):
    match = s.UUIDField()
    version = Integer(1)
    hash = Hex()
    public_key = Hex()
    signature = Hex(128)


class NewDispute(Body):
    seq = Integer(1, help_text="The event in dispute.")
    reason = Text(max_length=models.MAX_REASON_LENGTH)
    seat = Integer(required=False, allow_null=True, help_text="The default is your first seat.")
    receipt = GivenReceipt(required=False, allow_null=True, help_text="For the desk to check.")

    def validate_receipt(self, given: dict[str, Any] | None) -> Receipt | None:
        return Receipt.from_data(given | {"match": str(given["match"])}) if given else None


class DisputeList(Endpoint):
    def newest_first(self, rows: QuerySet[models.Dispute]) -> Ok[Page[disputes.ShownDispute]]:
        order = ("-created_at", "-id")
        return paged(self.request, rows, order, lambda row: disputes.shown(row, self.caller.id))


class MatchDisputes(DisputeList):
    @extend_schema("list_match_disputes", [PageQuery])
    def get(self, request: Request, id: UUID) -> Ok[Page[disputes.ShownDispute]]:
        """The disputes of a match that you play in, newest first."""
        return self.newest_first(disputes.of_match(id, self.caller.id))

    @extend_schema("raise_dispute", request=NewDispute)
    def post(self, request: Request, id: UUID) -> Created[disputes.ShownDispute]:
        """Asks an admin to look at one event of a match that you play in, running or ended."""
        raised = disputes.raise_dispute(id, self.caller.id, **self.body(NewDispute))
        return Created(disputes.shown(raised, self.caller.id))


class MyDisputes(DisputeList):
    @extend_schema("list_my_disputes", [PageQuery])
    def get(self, request: Request) -> Ok[Page[disputes.ShownDispute]]:
        """The disputes that you raised, newest first."""
        return self.newest_first(disputes.raised_by(self.caller.id))


class OneDispute(Endpoint):
    @extend_schema("get_dispute")
    def get(self, request: Request, id: UUID) -> Ok[disputes.ShownDispute]:
        """A dispute and its rulings, for the players of its match."""
        return Ok(disputes.shown(disputes.one(id, self.caller.id), self.caller.id))


urlpatterns = routes(
    ("matches/<uuid:id>/disputes", MatchDisputes),
    ("disputes/<uuid:id>", OneDispute),
    ("me/disputes", MyDisputes),
)
