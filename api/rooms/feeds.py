"""A room's new events, for a stream that the gateway is holding."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Self
from uuid import UUID

from finalcard.common import broker, clock
from finalcard.common.feeds import Feed, message
from finalcard.engine.state import PLAYING
from finalcard.players import tokens
from finalcard.players.tokens import Caller
from finalcard.rooms import access, history, loading, presence, viewing
from finalcard.rooms.models import Room

ONLY_A_LOOK = timedelta(seconds=1)  # a client that closes a stream this soon is polling with it


class RoomFeed(Feed):
    def __init__(self, room: Room, caller: Caller, after: int, site: str) -> None:
        self.pool_code = room.code if room.pool else None
        self.topic = history.pool_topic(caller.id) if room.pool else history.topic(room.id)
        self.room_id, self.caller, self.after, self.site = room.id, caller, after, site
        self.opened_at = clock.now()
        self.shown: tuple[int, bool] | None = None  # the version, and whether a match was running
        self.present: list[UUID] = []  # as last shown

    def read(self) -> bytes:
        if not tokens.still_valid([self.caller.token_id]):
            raise tokens.unknown()
        room = self._followed() or loading.by_id(self.room_id)
        if room is None or room.member(self.caller.id) is None:
            self.ended = True
            return self._events(room, self._departure(room)) if room else b""
        self.after = min(self.after, room.version)  # or it would silently miss the next events
        news = self._events(room, room.version)
        now = (room.version, room.status == PLAYING)
        present = presence.present(room)
        if (self.shown, self.present) != (now, present):
            self.shown, self.present = now, present
            news += message(viewing.view(room, self.site, self.caller.id), event="room")
        return news

    def close(self) -> None:
        """Another of their streams may still be open. It is woken, and so shows that they are."""
        if self.pool_code and clock.now() - self.opened_at > ONLY_A_LOOK:
            presence.note_gone(self.caller.id, self.pool_code)
            broker.announce(self.topic)

    @classmethod
    def sweep(cls, feeds: Sequence[Self]) -> list[Self]:
        """This is also how a feed learns that its room's match has ended, and who is present."""
        presence.note_all({(feed.room_id, feed.caller.id) for feed in feeds})
        present = presence.present_in({feed.room_id for feed in feeds})
        rooms = Room.objects.filter(id__in={feed.room_id for feed in feeds})
        now = {
            room_id: (version, status == PLAYING)
            for room_id, version, status in rooms.values_list("id", "version", "match__status")
        }
        return [
            feed
            for feed in feeds
            if now.get(feed.room_id) != feed.shown or present[feed.room_id] != feed.present
        ]

    def _followed(self) -> Room | None:
        """The pool's room that they are in by now."""
        room = access.pool_room_of(self.caller.id, self.pool_code) if self.pool_code else None
        if room:
            self.room_id = room.id
            presence.note_all([(room.id, self.caller.id)])
        return room

    def _events(self, room: Room, through: int) -> bytes:
        if through <= self.after:
            return b""
        events = room.events.filter(seq__gt=self.after, seq__lte=through).order_by("seq")
        self.after = through
        return b"".join(message(viewing.event(event), id=event.seq) for event in events)

    def _departure(self, room: Room) -> int:
        """Someone who has gone is told so, and nothing that happened afterwards."""
        gone = room.events.filter(player=self.caller.id, type__in=(history.LEFT, history.REMOVED))
        return max(gone.values_list("seq", flat=True), default=0)
