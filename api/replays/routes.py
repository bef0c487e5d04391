"""Looking back over a match: frames, changes, rounds and its verdict; and the same for a file."""

import hashlib
from typing import Annotated, Any, TypedDict
from uuid import UUID

import orjson
from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.proofs.routes import ExportFile, read_export, verdict_on
from api.shared import shapes
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Integer
from api.shared.paging import Page, listed, url_with
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import broker, problems
from finalcard.engine.declaring import Named
from finalcard.engine.state import State
from finalcard.engine.view import View
from finalcard.engine.visibility import ALL, Viewer
from finalcard.matches import access, signing, viewing
from finalcard.matches.position import Position
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane
from replays import export, timeline, verify
from replays.timeline import Frame, Round, Step
from replays.verify import ShownVerdict

FRAMES_PER_PAGE, STEPS_PER_PAGE = 500, 2000
VERDICT_LASTS_SECONDS = 60 * 60

ReplayQuery = type(
    "ReplayQuery",
    (shapes.SeatQuery,),
    {
        "at": Integer(1, required=False, help_text="One frame. The default is the latest."),
        "from": Integer(1, required=False, help_text="Or a list of frames, from this `seq`..."),
        "to": Integer(1, required=False, help_text="...to this one, or to the end."),
    },
)


Replayed = Annotated[View | Page[Frame], Named("Replay")]


class TimelineQuery(shapes.SeatQuery):
    after = Integer(default=0, help_text="The last `seq` that you have.")


class FileQuery(shapes.SeatQuery):
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        fields["seat"].help_text = "A seat's number, `none` for a spectator, or `all` (default)."
        return fields


class ReplayedFile(TypedDict):
    verdict: ShownVerdict
    steps: Annotated[list[Step], "One for each event that was found sound."]


class Replay(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("replay_match", [ReplayQuery, WordsQuery])
    @method_decorator(gzip_page)
    def get(self, request: Request, id: UUID) -> Ok[Replayed]:
        """The view as it was after one event; or, with `from` or `to`, up to 500 events and views.

        `legal` is empty between the events of one command.
        """
        asked, voice = self.query(ReplayQuery), voice_asked(self)
        match, viewer = self.look(id, asked["seat"])
        latest = match.state.version
        if "from" not in asked and "to" not in asked:
            view = timeline.stored_view(match, viewer, self.player_id, asked.get("at"))
            return Ok(viewing.worded(view, voice))
        if "at" in asked:
            raise problems.invalid("at", "Ask for one frame with `at`, or a range, not both.")
        first, wanted = asked.get("from", 1), min(asked.get("to", latest), latest)
        last = min(wanted, first + FRAMES_PER_PAGE - 1)
        frames = timeline.stored_frames(match, viewer, self.player_id, first, last, voice)
        for frame in frames:
            viewing.worded(frame["view"], voice)
        more = url_with(request, **{"from": last + 1}) if last < wanted else None
        return Ok(Page(results=frames, next=more))


class Timeline(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("list_steps", [TimelineQuery, WordsQuery])
    @method_decorator(gzip_page)
    def get(self, request: Request, id: UUID) -> Ok[Page[Step]]:
        """The frames of `/replay` in short, 2,000 at a time: each event and what it changed.

        Lay each step's `changes` over the view before it to get the view after it. In
        `seats`, null stands for a seat that did not change. `words` are for the events alone.
        """
        asked, voice = self.query(TimelineQuery), voice_asked(self)
        match, viewer = self.look(id, asked["seat"])
        latest = match.state.version
        last = min(latest, asked["after"] + STEPS_PER_PAGE)
        frames = timeline.stored_frames(
            match, viewer, self.player_id, asked["after"] + 1, last, voice
        )
        more = url_with(request, after=last) if last < latest else None
        return listed(timeline.as_changes(frames), more)


class Rounds(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("list_rounds")
    def get(self, request: Request, id: UUID) -> Ok[Page[Round]]:
        """Each round's range of `seq`, and once it has ended its winner, points and final hands."""
        match, _viewer = self.look(id, self.query(shapes.SeatQuery)["seat"])
        return listed(timeline.rounds(match))


class Verification(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("verify_match")
    def get(self, request: Request, id: UUID) -> Ok[ShownVerdict]:
        """What `POST /verify` says of an open match's export, without your sending it back."""
        match, _viewer = self.look(id, None)
        access.require_open(match, "The proof")
        written, keys = export.written(id), signing.keyring().public_keys
        # Kept under the digest of what was checked, so a log that is altered is checked afresh.
        key = f"verdict:2:{hashlib.sha256(orjson.dumps(keys) + written).hexdigest()}"
        [verdict] = broker.attempt(("GET", key)) or [None]
        if verdict is None:
            verdict = orjson.dumps(self._verdict(id, written, keys))
            broker.attempt(("SET", key, verdict, "EX", VERDICT_LASTS_SECONDS))
        # A void leaves the log as it was, so it is no part of what is kept.
        return Ok(orjson.loads(verdict) | {"voided": match.voided})

    def _verdict(self, id: UUID, written: bytes, keys: list[str]) -> ShownVerdict:
        try:
            return verify.verify(read_export(written, self.origin), keys).as_data()
        except problems.Problem as problem:
            if problem.code != "invalid":
                raise
            [cause] = problem.extra["errors"]["body"]
        failure = verify.Failure("chain", None, f"Its export is unreadable. {cause}")
        return verify.Verdict(str(id), [], Position(State(b"")), [], failure).as_data()


class ReplayFile(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.BULKY}
    keeps_answers = False  # a repeat gets the same anyway, and keeping it would store the match
    rights = {"POST": Right.READ}

    @extend_schema("replay_export", [FileQuery, WordsQuery], request=ExportFile)
    def post(self, request: Request) -> Ok[ReplayedFile]:
        """Checks an export as `/verify` does, and replays it as far as it is sound.

        The match need not be this service's, and is not stored.
        """
        asked, voice = self.query(FileQuery)["seat"], voice_asked(self)
        viewer: Viewer = {None: ALL, access.SPECTATOR: None}.get(asked, asked)
        uploaded = read_export(self.raw_body, self.origin)
        verdict = verdict_on(uploaded)
        seats = verdict.position.state.seats
        if isinstance(viewer, int) and 0 < seats <= viewer:
            raise problems.invalid("seat", f"This match has seats 0 to {seats - 1}.")
        steps = timeline.as_changes(timeline.verified_frames(verdict, viewer, voice))
        return Ok({"verdict": verdict.as_data(), "steps": steps})


urlpatterns = routes(
    ("matches/<uuid:id>/replay", Replay),
    ("matches/<uuid:id>/timeline", Timeline),
    ("matches/<uuid:id>/rounds", Rounds),
    ("matches/<uuid:id>/verification", Verification),
    ("replays", ReplayFile),
)
