"""A match's new events, for a stream or a long poll that the gateway is holding."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import Self
from uuid import UUID

import orjson

from api.shared.paging import Page
from finalcard.common.feeds import Feed, message
from finalcard.engine.visibility import Viewer
from finalcard.matches import cache, log, presence, snapshots, viewing
from finalcard.matches.stored import Mark, StoredMatch, topic
from finalcard.matches.viewing import SentEvent, Voice
from finalcard.players.tokens import Caller
from finalcard.serving import lanes
from finalcard.serving.queueing import Who

EVENTS_PER_PAGE = 1000
COSTLY_EVENTS = 300  # reading more than these at once would delay a move
EVENTS_PER_PIECE = 100

Events = Sequence[SentEvent]


def next_page(
    match: StoredMatch,
    after: int,
    viewer: Viewer,
    voice: Voice | None,
    who: Who,
    written: Callable[[Events], bytes],
) -> tuple[bytes, int]:
    """The events after `after` as `written` gives them, and the `seq` that they reach."""
    through = max(after, min(match.state.version, after + EVENTS_PER_PAGE))
    if through - after <= COSTLY_EVENTS:
        return written(_events(match, after, through, viewer, voice)), through
    events: list[SentEvent] = []
    for first in range(after, through, EVENTS_PER_PIECE):
        last = min(through, first + EVENTS_PER_PIECE)
        events += lanes.in_turn(who, partial(_events, match, first, last, viewer, voice))
    return written(events), through


def _events(
    match: StoredMatch, after: int, through: int, viewer: Viewer, voice: Voice | None
) -> Events:
    entries = log.entries(match.id, after, through) if after < through else []
    return viewing.events(match, entries, viewer, voice)


class MatchFeed(Feed):
    """`viewer` has passed the access gate, and no later event takes that right away."""

    def __init__(
        self,
        match_id: UUID,
        caller: Caller | None,
        viewer: Viewer,
        after: int,
        origin: str = "",
        voice: Voice | None = None,
    ) -> None:
        self.topic = topic(match_id)
        self.match_id, self.viewer, self.after, self.origin = match_id, viewer, after, origin
        self.player, self.voice = caller.id if caller else None, voice
        self.shows_presence = False
        self.seats: tuple[int, ...] = ()
        self.mark: Mark | None = None  # of the match, when it was last read to its end

    @staticmethod
    @abstractmethod
    def written(events: Events) -> bytes: ...

    def closing(self, match: StoredMatch) -> bytes:
        """What follows the events, once it has them all."""
        return b""

    def read(self) -> bytes:
        match = snapshots.load(self.match_id)
        self.notice(match)
        who = Who(str(self.player or self.origin), self.origin)
        news, through = next_page(match, self.after, self.viewer, self.voice, who, self.written)
        if through >= match.state.version and self.mark != match.mark:
            news += self.closing(match)
        self._reach(through, match, match.mark)
        return news

    @classmethod
    def read_all(cls, feeds: Sequence[Self]) -> list[bytes]:
        """Two statements for them all, and one message for those that would get the same."""
        match_ids = list({feed.match_id for feed in feeds})
        matches = dict(zip(match_ids, snapshots.read_all(match_ids), strict=True))
        alike: dict[tuple[object, ...], list[Self]] = {}
        for feed in feeds:
            key = (feed.topic, feed.after, feed.viewer, feed.seats, feed.mark, feed.voice)
            alike.setdefault(key, []).append(feed)
        due = []
        for group in alike.values():
            match, first = matches[group[0].match_id], group[0]
            if match is None or match.state.version - first.after > COSTLY_EVENTS:
                for feed in group:
                    feed.has_more = True
            elif match.mark != first.mark:
                due.append((match, first, group))
        ranges = [(match.id, first.after, match.state.version) for match, first, _group in due]
        news: dict[Self, bytes] = {}
        for (match, first, group), entries in zip(due, log.entries_in(ranges), strict=True):
            cache.remember(match)
            shared = cls.written(viewing.events(match, entries, first.viewer, first.voice))
            shared, mark = shared + first.closing(match), match.mark
            for feed in group:
                news[feed] = shared
                if feed.seats:
                    feed.notice(match)
                feed._reach(mark.version, match, mark)
        return [news.get(feed, b"") for feed in feeds]

    def notice(self, match: StoredMatch) -> None:
        self.seats = tuple(match.seats_of(self.player))
        self.shows_presence = bool(self.seats) and presence.matters(match)

    def _reach(self, through: int, match: StoredMatch, mark: Mark) -> None:
        self.after, self.has_more = through, through < mark.version
        if not self.has_more:
            self.mark = mark
            self.ended |= match.has_ended

    @classmethod
    def sweep(cls, feeds: Sequence[Self]) -> list[Self]:
        presence.note_all({(f.match_id, f.player) for f in feeds if f.shows_presence and f.player})
        marks = snapshots.marks({feed.match_id for feed in feeds})
        return [feed for feed in feeds if marks.get(feed.match_id) != feed.mark]


class MatchStream(MatchFeed):
    @staticmethod
    def written(events: Events) -> bytes:
        return b"".join([message(event, id=event["seq"]) for event in events])

    def closing(self, match: StoredMatch) -> bytes:
        return message(
            viewing.view(match, self.viewer, self.player, voice=self.voice), event="view"
        )

    def _reach(self, through: int, match: StoredMatch, mark: Mark) -> None:
        # A cursor past the log's end, as after a restore, would silently miss the next moves.
        super()._reach(min(through, mark.version), match, mark)


class MatchPoll(MatchFeed):
    @staticmethod
    def written(events: Events) -> bytes:
        # A wait ends at the first command, whose events are far fewer than a page.
        return orjson.dumps(Page(results=list(events), next=None)) if events else b""

    def _reach(self, through: int, match: StoredMatch, mark: Mark) -> None:
        super()._reach(max(through, self.after), match, mark)
