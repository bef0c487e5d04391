"""Starting a match, and looking at one."""

from itertools import permutations
from typing import Annotated, Any, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.shared import shapes
from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Hex, PersonName, Word
from api.shared.paging import Page, listed
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import limits, storage
from finalcard.engine.blinding import Blinding
from finalcard.engine.cards import FRESH_DECK
from finalcard.engine.options import DEFAULT_RULESET, RULESETS, OptionsData, RulesetName
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS, Setup
from finalcard.engine.view import View
from finalcard.engine.visibility import Viewer
from finalcard.matches import access, cache, commitments, presence, snapshots, viewing
from finalcard.matches.access import SeatAsked
from finalcard.matches.creating import Blind, Creator, Sitter, create_match
from finalcard.matches.stored import StoredMatch
from finalcard.matches.viewing import Voice
from finalcard.players import sanctions
from finalcard.players.rights import Right
from finalcard.players.tokens import Caller
from finalcard.serving.lanes import Lane

DEFAULT_LEVEL = "smart"
DEFAULT_SEATS = [{"kind": "human"}] + [{"kind": "bot"}] * 3
# A program that has restarted no longer has these, and must still be able to repeat its request.
ENTROPY = ("commitment", "entropy")


class NewSeat(Body):
    kind = Word("kind", ["human", "bot"], required=False, help_text="`bot` if there is a `level`.")
    name = PersonName(
        required=False, help_text="Ignored if its player is muted, or has had this name reset."
    )
    level = shapes.level(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs.setdefault("kind", "bot" if "level" in attrs else "human")
        if attrs["kind"] == "human" and "level" in attrs:
            raise ValidationError({"level": ["Only a bot has a level."]})
        return attrs


class NewMatch(Body):
    ruleset = shapes.ruleset(default=DEFAULT_RULESET)
    options = shapes.OptionOverrides(required=False)
    bot_delay_ms = shapes.bot_delay_ms(default=DEFAULT_BOT_DELAY_MS)
    seats = NewSeat(many=True, required=False, max_length=100)  # type: ignore[call-arg]
    seed = s.RegexField(
        r"^[0-9a-fA-F]{64}$",
        required=False,
        help_text="Makes a practice match.",
        error_messages={"invalid": "A seed is 64 hex digits."},
    )
    deck = s.ListField(
        child=shapes.card(),
        required=False,
        max_length=len(FRESH_DECK),
        help_text="The top of round 1's deck. Makes a practice match.",
    )
    commitment = Hex(required=False, help_text="From `POST /commitments`. It goes with `entropy`.")
    entropy = Hex(required=False, help_text="32 random bytes of your own, to add to the seed.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        for name, other in permutations(ENTROPY):
            if name in attrs and other not in attrs:
                raise ValidationError({other: [f"It goes with `{name}`."]})
        if "entropy" in attrs and "seed" in attrs:
            raise ValidationError({"seed": ["Give a seed, or entropy to make one from."]})
        return attrs


class NewCommitment(TypedDict):
    commitment: Annotated[str, "SHA-256 of a secret, which the match's export will show."]


class Ruleset(TypedDict):
    name: RulesetName
    title: str
    min_seats: int
    max_seats: int
    options: OptionsData


class MatchEndpoint(Endpoint):
    """A route of one match. Spectators need no token to read."""

    open_methods: tuple[str, ...] = ("GET",)

    def look(self, match_id: UUID, seat: SeatAsked) -> tuple[StoredMatch, Viewer]:
        match = snapshots.load(match_id)
        viewer = access.viewer_for(match, self.player_id, seat)
        presence.note(match, self.player_id)
        cache.remember(match)  # a look is often followed by a move
        return match, viewer


def start_match(asked: dict[str, Any], sitters: list[Sitter], creator: Creator) -> StoredMatch:
    """Takes a `NewMatch`."""
    seats = asked["seats"]
    setup = Setup.of(
        asked["ruleset"],
        [seat.get("level", DEFAULT_LEVEL) if seat["kind"] == "bot" else None for seat in seats],
        asked.get("options"),
        bot_delay_ms=asked["bot_delay_ms"],
        practice="seed" in asked or "deck" in asked,
        deck=tuple(asked.get("deck", ())),
    )
    seed, blind = bytes.fromhex(asked.get("seed", "")), None
    if "entropy" in asked:
        secret = commitments.spend(asked["commitment"], creator.player)
        blind = Blind(secret, Blinding.of_maker(secret, asked["entropy"], setup))
    metadata = asked.get("metadata")
    return create_match(setup, sitters, creator, seed=seed, blind=blind, metadata=metadata)


def view_of_new(match: StoredMatch, player: UUID, voice: Voice | None = None) -> View:
    return viewing.view(match, access.viewer_for(match, player, None), player, voice=voice)


class Rulesets(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_rulesets")
    def get(self, request: Request) -> Ok[Page[Ruleset]]:
        """The presets. Any option may be overridden on any of them."""
        return listed(
            [
                {
                    "name": name,
                    "title": preset.title,
                    "min_seats": preset.min_seats,
                    "max_seats": preset.max_seats,
                    "options": preset.options.as_data(),
                }
                for name, preset in RULESETS.items()
            ]
        )


class Commitments(Endpoint):
    rights = {"POST": Right.COMMIT}

    @extend_schema("create_commitment", request=None)
    def post(self, request: Request) -> Created[NewCommitment]:
        """Binds the service to a secret before it sees your entropy.

        It is yours alone, serves one match, and lasts a day.
        """
        self.body(Body)
        limits.spend(limits.COMMITMENTS, self.payer.player or self.origin)
        storage.require_room(self.payer)
        storage.charge(self.payer, storage.EVENT_BYTES)
        return Created({"commitment": commitments.make(self.caller.id)})


class Matches(Endpoint):
    lanes = {"POST": Lane.NEW_TABLE}
    may_differ_in_repeats = ENTROPY

    @extend_schema("create_match", [WordsQuery], request=NewMatch)
    def post(self, request: Request) -> Created[View]:
        """Starts a match. You hold every human seat, so several of them is Pass and Play."""
        asked, voice = self.body(NewMatch), voice_asked(self)
        seats = asked.get("seats", DEFAULT_SEATS)
        creator = Creator(self.caller.id, self.origin)
        match = start_match(asked | {"seats": seats}, _sitters(seats, self.caller), creator)
        return Created(view_of_new(match, self.caller.id, voice))


class MatchView(MatchEndpoint):
    lanes = {"GET": Lane.LOOP}

    @extend_schema("get_match", [shapes.SeatQuery, WordsQuery])
    def get(self, request: Request, id: UUID) -> Ok[View]:
        """The table as one seat, or a spectator, sees it now."""
        match, viewer = self.look(id, self.query(shapes.SeatQuery)["seat"])
        return Ok(viewing.view(match, viewer, self.player_id, voice=voice_asked(self)))


def _sitters(seats: list[dict[str, str]], caller: Caller) -> list[Sitter]:
    sitters: list[Sitter] = []
    names = sanctions.seat_names(caller.id, [seat.get("name", "") for seat in seats])
    for number, (seat, name) in enumerate(zip(seats, names, strict=True), 1):
        if seat["kind"] == "bot":
            sitters.append(Sitter(None, name))
        else:
            unnamed = f"Player {number}" if any(s.player for s in sitters) else caller.name
            sitters.append(Sitter(caller.id, name or unnamed))
    return sitters


urlpatterns = routes(
    ("matches/<uuid:id>", MatchView),
    ("matches", Matches),
    ("commitments", Commitments),
    ("rulesets", Rulesets),
)
