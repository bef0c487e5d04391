"""A match's new events, for a stream or a long poll that the gateway is holding."""

from collections.abc import Sequence
from typing import Any, Self
from uuid import UUID

import orjson

from api.holding import require_still_signed_in
from finalcard.common.feeds import Feed, message
from finalcard.engine.visibility import Viewer
from finalcard.matches import log, presence, snapshots, viewing
from finalcard.matches.stored import StoredMatch, topic
from finalcard.players.tokens import Caller

EVENTS_PER_PAGE = 1000


def next_page(match: StoredMatch, after: int, viewer: Viewer) -> list[dict[str, Any]]:
    through = min(match.state.version, after + EVENTS_PER_PAGE)
    entries = log.entries(match.id, after, through) if after < through else []
    return viewing.events(match, entries, viewer)


class MatchFeed(Feed):
    """`viewer` has passed the access gate, and no later event takes that right away."""

    def __init__(self, match_id: UUID, caller: Caller | None, viewer: Viewer, after: int) -> None:
        self.topic = topic(match_id)
        self.match_id, self.caller, self.viewer, self.after = match_id, caller, viewer, after
        self.player = caller.id if caller else None
        self.shows_presence = False
        self._recent: StoredMatch | None = None  # as of `after`

    def catch_up(self) -> tuple[StoredMatch, list[dict[str, Any]]]:
        require_still_signed_in(self.caller)
        if match := self._recent:  # folding a few events is cheaper than loading the snapshot too
            entries = log.entries(match.id, self.after)
            match.position = match.position.after(entries)
            events = viewing.events(match, entries, self.viewer)
        if not match or match.has_ended:  # its end may be a ruling, which only the tables know of
            match = snapshots.load(self.match_id)
            events = next_page(match, self.after, self.viewer)
        self.after += len(events)
        self._recent = match if self.after == match.state.version else None
        self.has_more = self.after < match.state.version
        self.ended |= match.has_ended and not self.has_more
        self.notice(match)
        return match, events

    def notice(self, match: StoredMatch) -> None:
        self.shows_presence = bool(match.seats_of(self.player)) and presence.matters(match)

    @classmethod
    def sweep(cls, feeds: Sequence[Self]) -> list[Self]:
        for feed in feeds:
            feed._recent = None  # so that an idle stream stays small
        presence.note_all({(f.match_id, f.player) for f in feeds if f.shows_presence and f.player})
        versions = snapshots.versions({feed.match_id for feed in feeds})
        return [feed for feed in feeds if versions.get(feed.match_id, 0) > feed.after]


class MatchStream(MatchFeed):
    greeted = False

    def read(self) -> bytes:
        match, events = self.catch_up()
        messages = [message(event, id=event["seq"]) for event in events]
        if (events or not self.greeted) and not self.has_more:
            messages.append(message(viewing.view(match, self.viewer, self.player), event="view"))
        self.greeted = True
        return b"".join(messages)


class MatchPoll(MatchFeed):
    def read(self) -> bytes:
        _match, events = self.catch_up()
        # A wait ends at the first command, whose events are far fewer than a page.
        return orjson.dumps({"results": events, "next": None}) if events else b""
