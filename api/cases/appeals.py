"""Appealing against what staff have done to you. It is open to the banned."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.cases.reports import Id
from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Text
from api.shared.paging import Page, PageQuery, paged
from desk import models
from desk.cases import appeals


class NewAppeal(Body):
    reason = Text(max_length=models.MAX_REASON_LENGTH)
    match = Id(required=False, allow_null=True, help_text="To appeal against its void.")
    against = s.ChoiceField(
        tuple(models.UNDONE_BY),
        required=False,
        allow_null=True,
        help_text="The default is the first of these that stands, and has no open appeal.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        against = attrs.get("against")
        if against and (against == models.VOIDED) != bool(attrs.get("match")):
            raise ValidationError({"match": "Give it for an appeal against a void, and only then."})
        return attrs


class MyAppeals(Endpoint):
    open_to_banned = ("GET", "POST")

    @extend_schema("list_my_appeals", [PageQuery])
    def get(self, request: Request) -> Ok[Page[appeals.ShownAppeal]]:
        """Your appeals and their answers, newest first."""
        made = appeals.made_by(self.caller.id)
        return paged(request, made, ("-created_at", "-id"), appeals.shown)

    @extend_schema("create_appeal", request=NewAppeal)
    def post(self, request: Request) -> Created[appeals.ShownAppeal]:
        """Asks staff to undo a ban, a mute, the reset of your name, or the void of your match.

        You can have one open appeal against each.
        """
        return Created(appeals.shown(appeals.appeal(self.caller.id, **self.body(NewAppeal))))


urlpatterns = routes(("me/appeals", MyAppeals))
