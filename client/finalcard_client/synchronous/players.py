# Do not edit: `.ci/client_sync.py` generates this from ../asynchronous.
"""What one player can do."""

import math
import secrets
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from copy import copy
from datetime import date
from typing import Any, Literal, Self, Unpack
from urllib.parse import quote

from finalcard_client import types
from finalcard_client.synchronous import bots, entropy
from finalcard_client.synchronous.connection import JSON, PNG, Connection
from finalcard_client.synchronous.waiting import Bot

Seat = int | Literal["all", "none"] | None


def _tournament(id_or_link: str) -> str:
    return f"/tournaments/{id_or_link.strip().rstrip('/').rpartition('/')[2]}"


class Client(Connection):
    """A player, or with no token a spectator. `request` and `pages` reach every other route."""

    @classmethod
    def guest(cls, url: str, name: str = "", **connection: Any) -> Self:
        """A new player. Keep its `token`, which is shown only this once."""
        client = cls(url, **connection)
        guest = client.request("POST", "/guests", {"name": name} if name else {})
        client.token = guest["token"]
        return client

    def create_match(
        self, *, key: str | None = None, **match: Unpack[types.NewMatch]
    ) -> types.View:
        """Adds entropy to the seed, unless you give a `seed`, and keeps what you asked for."""
        return entropy.start_match(self, "/matches", match, key)

    def open_room(self, **settings: Unpack[types.NewRoom]) -> types.Room:
        """This and the other room methods add entropy to the room's next match."""
        return entropy.open_room(self, settings)

    def join_room(self, code: str) -> types.Room:
        return entropy.offer(self, self.request("POST", f"/rooms/{code}/join"))

    def start_room(self, code: str) -> types.Room:
        """Starts its match, or a rematch. After a pool's match it only agrees to one."""
        entropy.offer(self, self.request("GET", f"/rooms/{code}"))
        return entropy.offer(self, self.request("POST", f"/rooms/{code}/start"))

    def pools(self) -> list[types.Pool]:
        return list(self.pages("/pools"))

    def join_pool(self, pool: str = "duel") -> types.Room:
        """You are paired only while you follow the room, or `stream` or `play_all` is running."""
        return entropy.offer(self, self.request("POST", f"/pools/{pool}/join"))

    def find_match(self, pool: str = "duel") -> types.View:
        """Joins a pool, and waits for as long as it takes strangers to fill the table."""
        room = self.join_pool(pool)
        with closing(self.follow_room(room["code"], room["version"])) as news:
            for message in news:
                if message["event"] == "room" and message["data"]["match"]:
                    room = message["data"]
                    break
        assert room["match"], "A room's stream ends only by raising."
        return self.view(room["match"])

    def create_tournament(self, **settings: Unpack[types.NewTournament]) -> types.Tournament:
        """Its `url` is the invitation, and its `advice` says what that many matches can tell."""
        return self.request("POST", "/tournaments", settings)

    def tournament(self, id: str) -> types.Tournament:
        """With its standings. Here and below, `id` may be the tournament's whole link."""
        return self.request("GET", _tournament(id))

    def join_tournament(self, id: str, **entry: Unpack[types.NewEntry]) -> types.Tournament:
        """Enters you as a program, unless you say otherwise. It is harmless to do it again."""
        body = {"program": not entry.get("check_in"), "entropy": secrets.token_hex(32), **entry}
        return self.request("POST", f"{_tournament(id)}/join", body)

    def leave_tournament(self, id: str) -> types.Tournament:
        return self.request("POST", f"{_tournament(id)}/leave")

    def add_house_bot(self, id: str, level: str = "smart") -> types.Tournament:
        return self.request("POST", f"{_tournament(id)}/bots", {"level": level})

    def remove_entrant(self, id: str, entrant: int) -> None:
        self.request("DELETE", f"{_tournament(id)}/entrants/{entrant}")

    def start_tournament(self, id: str) -> types.Tournament:
        return self.request("POST", f"{_tournament(id)}/start")

    def stop_tournament(self, id: str) -> types.Tournament:
        return self.request("POST", f"{_tournament(id)}/stop")

    def tournament_matches(self, id: str, **which: Any) -> Iterator[types.TournamentMatch]:
        return self.pages(f"{_tournament(id)}/matches", **which)

    def tournament_exports(self, id: str) -> Iterator[types.ExportFile]:
        return self._lines(f"{_tournament(id)}/exports", {"limit": 200})

    def invite(self, code: str, player: str) -> types.SentInvite:
        """Invites an account, by its id or username, to a room that you are in."""
        return self.request("POST", f"/rooms/{code}/invites", {"player": player})

    def invites(self) -> Iterator[types.Invite]:
        """Those that are open to you, newest first. `join_room(invite["room"])` accepts one."""
        return self.pages("/me/invites")

    def decline(self, invite: str) -> None:
        self.request("DELETE", f"/me/invites/{invite}")

    def block(self, player: str) -> None:
        """By id. You are never paired with them, and their invitations do not reach you."""
        self.request("PUT", f"/me/blocks/{player}")

    def unblock(self, player: str) -> None:
        self.request("DELETE", f"/me/blocks/{player}")

    def blocks(self) -> Iterator[types.Block]:
        return self.pages("/me/blocks")

    def receipt(self, match: str) -> types.SignedReceipt:
        """The service's signed word for the log so far."""
        return self.request("GET", f"/matches/{match}/receipt")

    def matches(self, **which: Any) -> Iterator[types.HistoryEntry]:
        """Yours, newest first. `status="playing"` finds those that are running."""
        return self.pages("/me/matches", **which)

    def profile(self, player: str) -> types.PublicProfile:
        """An account's record and ratings. `player` is its id or its username."""
        return self.request("GET", _page_of(player))

    def public_matches(self, player: str) -> Iterator[types.PlayerMatch]:
        return self.pages(f"{_page_of(player)}/matches")

    def rating_history(self, player: str, pool: str = "duel") -> Iterator[types.RatingPoint]:
        """The rating after each rated match, the latest first."""
        return self.pages(f"{_page_of(player)}/ratings", pool=pool)

    def live(self) -> Iterator[types.PublicMatch]:
        """Public matches that are running, which anyone may `follow`."""
        return self.pages("/live")

    def leaderboard(self, **which: Any) -> Iterator[types.Leader]:
        """From the top down. `by="rating", pool="duel"` ranks by rating."""
        return self.pages("/leaderboard", **which)

    def view(self, match: str, seat: Seat = None) -> types.View:
        return self.request("GET", f"/matches/{match}", seat=seat)

    def move(
        self, view: types.View, move: types.LegalMove | types.Command, *, key: str | None = None
    ) -> types.Outcome:
        """Moves for the seat and the turn that `view` shows, so it never lands on a later one."""
        command = {"seat": view["seat"], "turn_id": view["turn_id"], **move}
        return self.request("POST", f"/matches/{view['id']}/commands", command, key=key)

    def leave(self, match: str, seat: int | None = None) -> types.Outcome:
        """Hands your seat to a bot until you come back."""
        return self.request("POST", f"/matches/{match}/leave", {"seat": seat})

    def come_back(self, match: str, seat: int | None = None) -> types.Outcome:
        return self.request("POST", f"/matches/{match}/return", {"seat": seat})

    def hurry(self, match: str) -> types.Outcome:
        """Starts a countdown for the person on turn, at a table with no timer."""
        return self.request("POST", f"/matches/{match}/hurry")

    def resign(self, match: str, seat: int | None = None) -> types.Outcome:
        return self.request("POST", f"/matches/{match}/resign", {"seat": seat})

    def events(
        self, match: str, after: int = 0, *, seat: Seat = None, wait: float = 0
    ) -> list[types.Event]:
        """Those after the `seq` given. If there is none yet, waits up to `wait` seconds for one."""
        pages = self.pages(f"/matches/{match}/events", after=after, seat=seat, wait=wait)
        return list(pages)

    def follow(
        self, match: str, after: int = 0, *, seat: Seat = None
    ) -> Iterator[types.MatchMessage]:
        """Each event once and in order, with views between. The last message is the final view."""
        has_ended = False
        stream = self._stream(f"/matches/{match}/stream", after=after, seat=seat)
        with closing(stream):
            for message in stream:
                has_ended = message["event"] == "view" and message["data"]["status"] != "playing"
                yield message
        if not has_ended:  # the connection dropped between the last event and its view
            yield {"event": "view", "data": self.view(match, seat)}

    def follow_room(self, code: str, after: int = 0) -> Generator[types.RoomMessage, None]:
        """Each event once and in order, with the room between. Raises once you are no member."""
        with closing(self._stream(f"/rooms/{code}/stream", after=after)) as stream:
            for message in stream:
                if message["event"] == "room":
                    entropy.offer(self, message["data"])
                yield message

    def stream(
        self, on_connect: Callable[[], object] | None = None, *, views: bool = False
    ) -> Iterator[types.MyMessage]:
        """News of all your matches, without end.

        Each connection repeats the turns that are waiting, and calls `on_connect`: that is the time
        to look for matches that began or ended while there was none. With `views`, each turn and
        each ending comes with your view.
        """
        return self._stream("/me/stream", on_connect, views=views or None)

    def play(self, bot: Bot, view: types.View) -> types.View:
        """Has `bot` play your seats in one match, and returns the final view. Raises `Rigged`."""
        return self._checked(bots.play(self, bot, view))

    def play_all(self, bot: Bot, *, forever: bool = False) -> Iterator[types.View]:
        """Has `bot` play all your matches from one stream, and yields each final view.

        It plays only while it is iterated. It stops when none is running and you are in no
        unfinished tournament, unless `forever`. With that, or in a tournament, it waits out an
        outage of any length.
        """
        client = copy(self)
        client.patience = math.inf if forever else self.patience
        with closing(client._connections("/me/stream", views=True)) as stream:
            for ended in bots.play_all(client, bot, stream, forever):
                yield client._checked(ended)

    def _checked(self, ended: types.View) -> types.View:
        if ended["seed"] and self.kept:
            self.export(ended["id"])
        return ended

    def picture(self, match: str, seat: Seat = None, *, at: int | None = None) -> bytes:
        """The table as a PNG: now, or after the event whose `seq` is `at`."""
        return self._download(f"/matches/{match}/table.png", PNG, seat=seat, at=at)

    def export(self, match: str) -> types.ExportFile:
        """Raises `Rigged` if it is not what you asked for, or your entropy was not used."""
        export = self._download(f"/matches/{match}/export", JSON)
        if match not in self.kept:
            entropy.bind_offers(self)
        return entropy.checked(self, export, match)

    def exports(self, **which: Any) -> Iterator[types.ExportFile]:
        """Your open matches. Narrow them with `since`, `until` and `ruleset`."""
        entropy.bind_offers(self)
        for export in self._lines("/me/exports", which):
            yield entropy.checked(self, export)

    def daily_exports(self, day: date | str) -> Iterator[types.ExportFile]:
        """Everybody's Daily Matches of a past day."""
        return self._lines(f"/daily/{day}/exports", {})


def _page_of(player: str) -> str:
    return f"/players/{quote(player, safe='')}"
