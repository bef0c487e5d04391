"""The proof of a match: its export, the keys that sign it, and checking one."""

from dataclasses import replace
from typing import Annotated, Any, NotRequired, TypedDict, cast
from uuid import UUID

import orjson
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.paging import Page, listed
from finalcard.common import limits, problems
from finalcard.engine.declaring import Id, Named, OneOf
from finalcard.ledger import origins
from finalcard.ledger.checkpoints import verifier_key
from finalcard.matches import access, signing
from finalcard.matches.models import Match
from finalcard.matches.receipts import Receipt, SignedReceipt
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane
from replays import export, verify


class ExportFile(TypedDict):  # as `export.written` gives it, with the bytes that were hashed
    format: Annotated[str, OneOf((export.FORMAT,))]
    match: Id
    seed: str
    secret: NotRequired[Annotated[str, "If players added entropy to the seed."]]
    public_key: str
    signature: Annotated[str, "Ed25519, over the last hash's 32 bytes."]
    events: list[Annotated[dict[str, Any], Named("FullEvent")]]


class Key(TypedDict):
    public_key: str
    retired: bool
    verifier_key: Annotated[str, "The same key as C2SP's tools read it, named for today's origin."]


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

    @extend_schema("export_match")
    @method_decorator(gzip_page)
    def get(self, request: Request, id: UUID) -> Ok[ExportFile]:
        """The whole log of an open match, with its seed and signature."""
        match, _viewer = self.look(id, None)
        access.require_open(match, "The export")
        response = Ok(cast(ExportFile, orjson.Fragment(export.written(id))))
        response["Content-Disposition"] = f'attachment; filename="finalcard-{id}.json"'
        return response


class MatchReceipt(MatchEndpoint):
    @extend_schema("get_receipt")
    def get(self, request: Request, id: UUID) -> Ok[SignedReceipt]:
        """The service's signed word for the log so far. Keep it, to show any later rewriting."""
        match, _viewer = self.look(id, None)
        return Ok(Receipt.signed(str(id), match.state.version, match.position.hash).as_data())


class Keys(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_keys")
    def get(self, request: Request) -> Ok[Page[Key]]:
        """The keys that have signed this service's matches, the current one first."""
        keys, origin = signing.keyring().public_keys, origins.current()
        return listed(
            [
                Key(public_key=key, retired=key != keys[0], verifier_key=verifier_key(origin, key))
                for key in keys
            ]
        )


class Verify(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.BULKY}
    rights = {"POST": Right.READ}

    @extend_schema("verify_export", request=ExportFile)
    def post(self, request: Request) -> Ok[verify.ShownVerdict]:
        """Checks an export against this service's keys. One that fails is a 200, not `valid`."""
        uploaded = read_export(self.raw_body, self.origin)
        return Ok(verdict_on(uploaded).as_data())


urlpatterns = routes(
    ("matches/<uuid:id>/export", Export),
    ("matches/<uuid:id>/receipt", MatchReceipt),
    ("keys", Keys),
    ("verify", Verify),
)
