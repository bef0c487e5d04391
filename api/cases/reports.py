"""Reporting a player, a match or a chat message, and hearing back from staff."""

from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.shared.answers import Created, NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Integer, Text
from api.shared.paging import Page, PageQuery, paged
from desk import models, notices
from desk.cases import reports
from finalcard.rooms.access import Visitor

_WAYS: dict[frozenset[str], Any] = {
    frozenset({"player"}): reports.of_player,
    frozenset({"match"}): reports.of_match,
    frozenset({"match", "seat"}): reports.of_match,
    frozenset({"room", "seq"}): reports.of_message,
}


class Id(s.UUIDField):
    def to_internal_value(self, data: Any) -> UUID:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class NewReport(Body):
    """Give `player`, or `match`, or `match` and `seat`, or `room` and `seq`."""

    reason = Text(max_length=models.MAX_REASON_LENGTH)
    player = Id(required=False, allow_null=True)
    match = Id(required=False, allow_null=True)
    seat = Integer(required=False, allow_null=True, help_text="Reports the person who sits there.")
    room = Text(required=False, allow_null=True, max_length=40, help_text="A room's code.")
    seq = Integer(1, required=False, allow_null=True, help_text="A chat message of that room.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in attrs.items() if value is not None}
        if frozenset(given) - {"reason"} not in _WAYS:
            raise ValidationError(str(self.__doc__))
        return given


class RulingsQuery(PageQuery):
    new = s.BooleanField(default=False, help_text="Only those that you have not marked as read.")


class RulingsRead(Body):
    through = Integer(1, 2**53, help_text="The `id` of the newest that you have read.")


class Reports(Endpoint):
    @extend_schema("create_report", request=NewReport)
    def post(self, request: Request) -> Created[reports.ShownReport]:
        """Asks staff to look at a player, a match or a chat message that you can see.

        Whoever you report is not told who did.
        """
        given, caller = self.body(NewReport), self.caller
        report = _WAYS[frozenset(given) - {"reason"}]
        made = report(Visitor(caller.id, caller.name, self.origin), **given)
        return Created(reports.shown(made))


class OneReport(Endpoint):
    @extend_schema("get_report")
    def get(self, request: Request, id: UUID) -> Ok[reports.ShownReport]:
        """A report of yours, and its rulings."""
        return Ok(reports.shown(reports.one(id, self.caller.id)))


class MyReports(Endpoint):
    @extend_schema("list_my_reports", [PageQuery])
    def get(self, request: Request) -> Ok[Page[reports.ShownReport]]:
        """The reports that you made, newest first."""
        made = reports.made_by(self.caller.id)
        return paged(request, made, ("-created_at", "-id"), reports.shown)


class MyRulings(Endpoint):
    @extend_schema("list_my_rulings", [RulingsQuery])
    def get(self, request: Request) -> Ok[Page[notices.RulingNotice]]:
        """What staff have decided that concerns you, newest first."""
        sent = notices.sent_to(self.caller.id, self.query(RulingsQuery)["new"])
        return paged(request, sent, ["-id"], notices.shown)


class MyRulingsRead(Endpoint):
    @extend_schema("mark_rulings_read", request=RulingsRead)
    def post(self, request: Request) -> NoContent:
        """That ruling and every older one are no longer `new`, on any of your devices."""
        notices.mark_read(self.caller.id, self.body(RulingsRead)["through"])
        return NoContent()


urlpatterns = routes(
    ("reports", Reports),
    ("reports/<uuid:id>", OneReport),
    ("me/reports", MyReports),
    ("me/rulings", MyRulings),
    ("me/rulings/read", MyRulingsRead),
)
