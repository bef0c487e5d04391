"""The ledger: its checkpoint, its leaves, and proofs about them."""

from typing import Annotated, TypedDict
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Integer, Shape
from api.shared.paging import Page, url_with
from finalcard.common import problems
from finalcard.ledger import tree

LEAVES_PER_PAGE = 1000
TEXT = "text/plain"


class EntriesQuery(Shape):
    start = Integer(default=0, help_text="The first leaf's index.")
    end = Integer(required=False, help_text="One past the last. The default is the ledger's size.")


class LedgerEntries(Page[str]):
    pass


class ConsistencyQuery(Shape):
    old = Integer(help_text="The size of the checkpoint that you kept.")
    size = Integer(required=False, help_text="The default is the ledger's size.")


class Consistency(TypedDict):
    old: int
    size: int
    proof: tree.Proof


class ShownMatchLedger(tree.MatchLedger):
    match: Annotated[UUID, "Not signed. It tells a saved proof from another match's."]


class LedgerEndpoint(Endpoint):
    open_methods = ("GET",)


class Checkpoint(LedgerEndpoint):
    @extend_schema("get_ledger_checkpoint", responses={(200, TEXT): str})
    def get(self, request: Request) -> HttpResponse:
        """The ledger's name, size and root hash, as a signed C2SP checkpoint."""
        return HttpResponse(tree.checkpoint(), f"{TEXT}; charset=utf-8")


class Entries(LedgerEndpoint):
    @extend_schema("list_ledger_entries", [EntriesQuery])
    def get(self, request: Request) -> Ok[LedgerEntries]:
        """The leaves from `start` up to `end`, or to the ledger's end, 1,000 at a time."""
        asked, size = self.query(EntriesQuery), tree.size()
        start, end = asked["start"], min(asked.get("end", size), size)
        if start > asked.get("end", start):
            raise problems.invalid("start", "It must not be after `end`.")
        stop = min(end, start + LEAVES_PER_PAGE)
        more = url_with(request, start=stop) if stop < end else None
        return Ok({"results": tree.texts(start, stop), "next": more})


class Extension(LedgerEndpoint):
    @extend_schema("get_ledger_consistency", [ConsistencyQuery])
    def get(self, request: Request) -> Ok[Consistency]:
        """The proof that the tree of `size` leaves begins with that of `old`."""
        asked, latest = self.query(ConsistencyQuery), tree.size()
        old, size = asked["old"], asked.get("size", latest)
        if size > latest:
            raise problems.invalid("size", f"The ledger has {latest} leaves.")
        if old > size:
            raise problems.invalid("old", f"It must not be more than the size, {size}.")
        return Ok({"old": old, "size": size, "proof": tree.consistency(old, size)})


class OfMatch(MatchEndpoint):
    @extend_schema("get_match_ledger")
    def get(self, request: Request, id: UUID) -> Ok[ShownMatchLedger]:
        """The match's leaves, each with its inclusion proof, and the checkpoint that they are in.

        A worker enters a match a few seconds after its end.
        """
        match, _viewer = self.look(id, None)
        proofs = tree.proofs_about(filter(None, (str(id), match.state.setup.daily)))
        answer = Ok[ShownMatchLedger]({"match": id, **proofs})
        # People save this, and a Windows console mangles whatever is not ASCII.
        answer.content = answer.content.replace("\N{EM DASH}".encode(), rb"\u2014")
        return answer


urlpatterns = routes(
    ("ledger/checkpoint", Checkpoint),
    ("ledger/entries", Entries),
    ("ledger/consistency", Extension),
    ("matches/<uuid:id>/ledger", OfMatch),
)
