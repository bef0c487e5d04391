"""The proof of a match: its export, the keys that sign it, and checking one."""

from dataclasses import replace
from uuid import UUID

from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared.endpoint import JSON, Endpoint, answer, routes
from api.shared.fields import Hex, Integer, Shape
from api.shared.paging import list_of, listed
from finalcard.common import limits, problems
from finalcard.matches import access, signing
from finalcard.matches.models import Match
from finalcard.matches.receipts import Receipt
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane
from replays import export, verify


@extend_schema_field({"$ref": "#/components/schemas/FullEvent"})
class FullEventField(s.JSONField):
    pass


class ExportFile(Shape):
    format = s.ChoiceField([export.FORMAT])
    match = s.UUIDField()
    seed = s.CharField()
    secret = s.CharField(required=False, help_text="If players added entropy to the seed.")
    public_key = s.CharField()
    signature = s.CharField(help_text="Ed25519, over the last hash's 32 bytes.")
    events = s.ListField(child=FullEventField())


class Key(Shape):
    public_key = s.CharField()
    retired = s.BooleanField()


class Failure(Shape):
    seq = s.IntegerField(allow_null=True, help_text="The first bad event, if one is to blame.")
    check = s.ChoiceField(verify.CHECKS)
    part = s.ChoiceField(verify.CHECKS, help_text="The same as `check`.")
    reason = s.CharField()


class Verdict(Shape):
    valid = s.BooleanField()
    match = s.CharField()
    events = s.IntegerField()
    checked = s.ListField(child=s.CharField(), help_text="What was found to hold, in words.")
    unproven = s.ListField(child=s.CharField(), help_text="What even a valid log cannot show.")
    blind = s.BooleanField(help_text="Players added entropy. If not, the service chose the seed.")
    bot_moves = s.IntegerField(
        allow_null=True,
        help_text="How many moves by bots and the timer were worked out again. Null if its bots are"
        " of a later release.",
    )
    voided = s.BooleanField(
        allow_null=True,
        help_text="An admin has voided it, so its result does not stand even if it is `valid`."
        " Null if it is not a match of this service.",
    )
    failure = Failure(allow_null=True)


class SignedReceipt(Shape):
    match = s.UUIDField()
    version = Integer(1)
    hash = Hex(help_text="Of the event whose `seq` is `version`.")
    public_key = Hex()
    signature = Hex(
        128, help_text="Ed25519, over `finalcard-receipt/1\\nMATCH\\nVERSION\\nHASH\\n`."
    )


def read_export(content: bytes, origin: str) -> export.Export:
    limits.spend(limits.UPLOADS, origin)
    try:
        return export.read(content)
    except export.Unreadable as error:
        raise problems.invalid("body", str(error)) from None


def verdict_on(uploaded: export.Export) -> verify.Verdict:
    verdict = verify.verify(uploaded, signing.keyring().public_keys)
    try:
        match_id = UUID(uploaded.match)
    except ValueError:
        return verdict
    # With its seed, since any file can borrow an id.
    own = Match.objects.filter(id=match_id, seed=uploaded.seed)
    return replace(verdict, voided=own.values_list("voided", flat=True).first())


class Export(MatchEndpoint):
    lanes = {"GET": Lane.BULKY}

    @extend_schema("export_match", responses=ExportFile)
    @method_decorator(gzip_page)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The whole log of an open match, with its seed and signature."""
        match, _viewer = self.look(id, None)
        access.require_open(match, "The export")
        response = HttpResponse(export.written(id), JSON)
        response["Content-Disposition"] = f'attachment; filename="finalcard-{id}.json"'
        return response


class MatchReceipt(MatchEndpoint):
    @extend_schema("get_receipt", responses=SignedReceipt)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The service's signed word for the log so far. Keep it, to show any later rewriting."""
        match, _viewer = self.look(id, None)
        return answer(Receipt.signed(str(id), match.state.version, match.position.hash).as_data())


class Keys(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_keys", responses=list_of(Key))
    def get(self, request: Request) -> HttpResponse:
        """The keys that have signed this service's matches, the current one first."""
        keys = signing.keyring().public_keys
        return listed([{"public_key": key, "retired": key != keys[0]} for key in keys])


class Verify(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.BULKY}
    rights = {"POST": Right.READ}

    @extend_schema("verify_export", request=ExportFile, responses=Verdict)
    def post(self, request: Request) -> HttpResponse:
        """Checks an export against this service's keys. One that fails is a 200, not `valid`."""
        uploaded = read_export(self.raw_body, self.origin)
        return answer(verdict_on(uploaded).as_data())


urlpatterns = routes(
    ("matches/<uuid:id>/export", Export),
    ("matches/<uuid:id>/receipt", MatchReceipt),
    ("keys", Keys),
    ("verify", Verify),
)
