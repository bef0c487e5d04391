"""The ledger: its checkpoint, its leaves, and proofs about them."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Integer, Shape
from api.shared.paging import listed, url_with
from finalcard.common import problems
from finalcard.ledger import tree

LEAVES_PER_PAGE = 1000
TEXT = "text/plain"


def _hashes() -> s.ListField:
    return s.ListField(child=s.CharField(), help_text="Hashes in hex, in RFC 6962's order.")


class EntriesQuery(Shape):
    start = Integer(default=0, help_text="The first leaf's index.")
    end = Integer(required=False, help_text="One past the last. The default is the ledger's size.")


class LedgerEntries(Shape):
    results = s.ListField(child=s.CharField())
    next = s.URLField(allow_null=True)


class ConsistencyQuery(Shape):
    old = Integer(help_text="The size of the checkpoint that you kept.")
    size = Integer(required=False, help_text="The default is the ledger's size.")


class Consistency(Shape):
    old = s.IntegerField()
    size = s.IntegerField()
    proof = _hashes()


class ProvenLeaf(Shape):
    index = s.IntegerField()
    leaf = s.CharField()
    proof = _hashes()


class MatchLedger(Shape):
    leaves = ProvenLeaf(many=True, help_text="Its end, its void and its day, once each is entered.")
    size = s.IntegerField()
    checkpoint = s.CharField()


class LedgerEndpoint(Endpoint):
    open_methods = ("GET",)


class Checkpoint(LedgerEndpoint):
    @extend_schema("get_ledger_checkpoint", responses={(200, TEXT): str})
    def get(self, request: Request) -> HttpResponse:
        """The ledger's name, size and root hash, as a signed C2SP checkpoint."""
        return HttpResponse(tree.checkpoint(tree.size()), f"{TEXT}; charset=utf-8")


class Entries(LedgerEndpoint):
    @extend_schema("list_ledger_entries", [EntriesQuery], responses=LedgerEntries)
    def get(self, request: Request) -> HttpResponse:
        """The leaves from `start` up to `end`, or to the ledger's end, 1,000 at a time."""
        asked, size = self.query(EntriesQuery), tree.size()
        start, end = asked["start"], min(asked.get("end", size), size)
        if start > asked.get("end", start):
            raise problems.invalid("start", "It must not be after `end`.")
        stop = min(end, start + LEAVES_PER_PAGE)
        more = url_with(request, start=stop) if stop < end else None
        return listed(tree.texts(start, stop), more)


class Extension(LedgerEndpoint):
    @extend_schema("get_ledger_consistency", [ConsistencyQuery], responses=Consistency)
    def get(self, request: Request) -> HttpResponse:
        """The proof that the tree of `size` leaves begins with that of `old`."""
        asked, latest = self.query(ConsistencyQuery), tree.size()
        old, size = asked["old"], asked.get("size", latest)
        if size > latest:
            raise problems.invalid("size", f"The ledger has {latest} leaves.")
        if old > size:
            raise problems.invalid("old", f"It must not be more than the size, {size}.")
        return answer({"old": old, "size": size, "proof": tree.consistency(old, size)})


class OfMatch(MatchEndpoint):
    @extend_schema("get_match_ledger", responses=MatchLedger)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """The match's leaves, each with its inclusion proof, and the checkpoint that they are in.

        A worker enters a match a few seconds after its end.
        """
        match, _viewer = self.look(id, None)
        return answer(tree.proofs_about(filter(None, (str(id), match.state.setup.daily))))


urlpatterns = routes(
    ("ledger/checkpoint", Checkpoint),
    ("ledger/entries", Entries),
    ("ledger/consistency", Extension),
    ("matches/<uuid:id>/ledger", OfMatch),
)
