"""One stream for all the matches of a player, or of an app's players.

It tells the present: each read compares a match with what was last said of it. Hints say which
matches to look at, and a sweep finds whichever they missed.
"""

from collections import deque
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self
from uuid import UUID

from django.db.models import Q

from api.invites import alerts as invites
from api.tournaments import alerts as tournaments
from desk import alerts as rulings
from finalcard.common import clock, db
from finalcard.common.feeds import Feed, message
from finalcard.engine.state import PLAYING
from finalcard.integrations import messages
from finalcard.integrations.messages import About
from finalcard.matches import access, alerts, cache, presence, snapshots, viewing
from finalcard.matches.alerts import Alert
from finalcard.matches.models import Seat
from finalcard.matches.stored import Mark, StoredMatch
from finalcard.matches.viewing import Voice
from finalcard.players.models import Player
from finalcard.rooms.presence import note_in_pools

# Rows are stamped before they are committed, so whatever is newer than this is looked at again.
OVERLAP = timedelta(minutes=2)
MATCHES_AT_A_TIME = 500


@dataclass(slots=True)
class _Told:
    about: About
    is_news: bool  # its start has yet to be told
    mark: Mark | None = None
    turn: Alert | None = None
    shows_presence: bool = False


class AlertFeed(Feed):
    def __init__(
        self, listener: UUID, *, is_app: bool, views: bool = False, voice: Voice | None = None
    ) -> None:
        self.topic, self.listener, self.is_app = alerts.topic(listener), listener, is_app
        self.views, self.voice = views, voice
        self.swept_at = clock.now()
        self._hints: deque[UUID] = deque()
        self._may_be_ruling = False
        self._entries = tournaments.EntryWatch(listener)
        self._invites = invites.InviteWatch(listener)
        self._rulings = dict.fromkeys(rulings.recent(self._horizon), self.swept_at)
        self._ended = dict.fromkeys(self._own(created_at__gt=self._horizon), self.swept_at)
        running = self._own(match__status=PLAYING)
        about = messages.about(running, listener)
        self._running = {id: _Told(about[id], is_news=False) for id in running}
        self._hints.extend(running)

    @property
    def _horizon(self) -> datetime:
        return self.swept_at - OVERLAP

    def hint(self, subject: str) -> None:
        if subject == alerts.RULING:
            self._may_be_ruling = True
        elif subject == tournaments.TOURNAMENT:
            self._entries.may_have_changed = True
        elif subject == alerts.INVITED:
            self._invites.may_have_changed = True
        else:
            self._hints.append(UUID(subject))

    def read(self) -> bytes:
        """Every statement comes before any change, so that a failure loses nothing."""
        hinted = list(dict.fromkeys(self._hints.popleft() for _ in range(len(self._hints))))
        may_be_ruling, self._may_be_ruling = self._may_be_ruling, False
        unknown = [id for id in hinted if id not in self._running and id not in self._ended]
        new = self._own(match_id__in=unknown, created_at__gt=self._horizon) if unknown else set()
        wanted = [id for id in hinted if id in self._running or id in new]
        matches = [
            match
            for first in range(0, len(wanted), MATCHES_AT_A_TIME)
            for match in snapshots.read_all(wanted[first : first + MATCHES_AT_A_TIME])
            if match
        ]
        ruled = self._untold(rulings.recent(self._horizon)) if may_be_ruling else {}
        of_rulings = [alert for each in ruled.values() for alert in each]
        about = messages.about(new | {UUID(n.data["match"]) for n in of_rulings}, self.listener)
        refs = {
            player: match.details_of(seat).ref
            for match in matches
            for seat, player in enumerate(match.holders)
        }
        if of_rulings:
            players = Player.objects.filter(id__in=[alert.player for alert in of_rulings])
            refs |= dict(players.values_list("id", "ref"))
        of_entries, of_invites = self._entries.read(), self._invites.read()

        self._running |= {id: _Told(about[id], is_news=True) for id in new}
        self._rulings |= dict.fromkeys(ruled, clock.now())
        told = [pair for match in matches for pair in self._news_of(match)]
        told += [(alert, about[UUID(alert.data["match"])]) for alert in of_rulings]
        written = [self._written(n, match, refs.get(n.player, "")) for n, match in told]
        return b"".join([*written, of_entries, of_invites])

    @classmethod
    def read_all(cls, feeds: Sequence[Self]) -> list[bytes]:
        return [feed._read_unless_away() for feed in feeds]

    def _read_unless_away(self) -> bytes:
        try:
            return self.read()
        except db.DATABASE_AWAY:
            return b""  # a sweep finds it again once the database is back

    def _news_of(self, match: StoredMatch) -> list[tuple[Alert, About]]:
        told = self._running[match.id]
        now = self._mine(alerts.present(match))
        news = self._mine(alerts.started(match)) if told.is_news else []
        news += [n for n in now if not (told.turn and alerts.is_same_turn(told.turn, n))]
        told.is_news, told.mark, told.turn = False, match.mark, next(iter(now), None)
        # That an app is listening says nothing of whether its people are.
        told.shows_presence = not self.is_app and presence.matters(match)
        cache.remember(match)
        if match.has_ended:
            del self._running[match.id]
            self._ended[match.id] = clock.now()
        if self.views:
            news = [self._with_view(alert, match) for alert in news]
        return [(alert, told.about) for alert in news]

    def _with_view(self, alert: Alert, match: StoredMatch) -> Alert:
        if alert.type not in (alerts.TURN, alerts.MATCH_ENDED):
            return alert
        viewer = access.viewer_for(match, alert.player, alert.data.get("seat"))
        view = viewing.view(match, viewer, alert.player, voice=self.voice)
        return alert._replace(data=alert.data | {"view": view})

    def _written(self, alert: Alert, match: About, ref: str) -> bytes:
        _player, _app, kind, data = alert
        if self.is_app:
            return message(messages.for_app(kind, data, match, ref), event=kind)
        return message(messages.for_player(kind, data, match), event=kind)

    def _mine(self, told: Iterable[Alert]) -> list[Alert]:
        return [alert for alert in told if alert.is_for(self.listener)]

    def _untold(self, recent: dict[int, list[Alert]]) -> dict[int, list[Alert]]:
        mine = {id: self._mine(told) for id, told in recent.items() if id not in self._rulings}
        return {id: told for id, told in mine.items() if told}

    def _own(self, **which: object) -> set[UUID]:
        whose = Q(player__app_id=self.listener) if self.is_app else Q(player_id=self.listener)
        return set(Seat.objects.filter(whose, **which).values_list("match_id", flat=True))

    @classmethod
    def sweep(cls, feeds: Sequence[Self]) -> list[Self]:
        """Reads go on meanwhile on another thread, so this works on copies and only adds hints."""
        now, horizon = clock.now(), min(feed._horizon for feed in feeds)
        running = {feed: feed._running.copy() for feed in feeds}
        presence.note_all(
            {
                (match_id, feed.listener)
                for feed, matches in running.items()
                for match_id, told in matches.items()
                if told.shows_presence
            }
        )
        note_in_pools({feed.listener for feed in feeds})
        marks = snapshots.marks({id for matches in running.values() for id in matches})
        begun = _begun_since(horizon, {feed.listener for feed in feeds})
        ruled = rulings.recent(horizon)
        tournaments.sweep([feed._entries for feed in feeds])
        invites.sweep([feed._invites for feed in feeds])
        for feed, matches in running.items():
            moved = [id for id, told in matches.items() if marks.get(id) != told.mark]
            recent = {id for id, at in begun.get(feed.listener, ()) if at > feed._horizon}
            new = recent - matches.keys() - feed._ended.copy().keys()
            feed._hints.extend([*moved, *new])
            feed._may_be_ruling |= bool(feed._untold(ruled))
            if not (new or feed._may_be_ruling):
                feed._forget_before(now)
        return [
            feed
            for feed in feeds
            if feed._hints
            or feed._may_be_ruling
            or feed._entries.may_have_changed
            or feed._invites.may_have_changed
        ]

    def _forget_before(self, swept_at: datetime) -> None:
        self.swept_at = swept_at
        for told in (self._ended, self._rulings):
            for key, at in told.copy().items():
                if at < self._horizon - OVERLAP:
                    del told[key]  # type: ignore[arg-type]


def _begun_since(
    horizon: datetime, listeners: Collection[UUID]
) -> dict[UUID, list[tuple[UUID, datetime]]]:
    seats = Seat.objects.filter(
        Q(player_id__in=listeners) | Q(player__app_id__in=listeners), match__created_at__gt=horizon
    )
    begun: dict[UUID, list[tuple[UUID, datetime]]] = {}
    for match_id, at, *whose in seats.values_list(
        "match_id", "created_at", "player_id", "player__app_id"
    ):
        for listener in filter(None, whose):
            begun.setdefault(listener, []).append((match_id, at))
    return begun
