"""What one player can do."""

import math
import secrets
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing
from copy import copy
from datetime import date
from typing import Any, Literal, Self, Unpack
from urllib.parse import quote

from finalcard_client import types
from finalcard_client.asynchronous import bots, entropy
from finalcard_client.asynchronous.connection import JSON, PNG, AsyncConnection
from finalcard_client.asynchronous.waiting import Bot

Seat = int | Literal["all", "none"] | None


def _tournament(id_or_link: str) -> str:
    return f"/tournaments/{id_or_link.strip().rstrip('/').rpartition('/')[2]}"


class AsyncClient(AsyncConnection):
    """A player, or with no token a spectator. `request` and `pages` reach every other route."""

    @classmethod
    async def guest(cls, url: str, name: str = "", **connection: Any) -> Self:
        """A new player. Keep its `token`, which is shown only this once."""
        client = cls(url, **connection)
        guest = await client.request("POST", "/guests", {"name": name} if name else {})
        client.token = guest["token"]
        return client

    async def create_match(
        self, *, key: str | None = None, **match: Unpack[types.NewMatch]
    ) -> types.View:
        """Adds entropy to the seed, unless you give a `seed`, and keeps what you asked for."""
        return await entropy.start_match(self, "/matches", match, key)

    async def open_room(self, **settings: Unpack[types.NewRoom]) -> types.Room:
        """This and the other room methods add entropy to the room's next match."""
        return await entropy.open_room(self, settings)

    async def join_room(self, code: str) -> types.Room:
        return await entropy.offer(self, await self.request("POST", f"/rooms/{code}/join"))

    async def start_room(self, code: str) -> types.Room:
        """Starts its match, or a rematch. After a pool's match it only agrees to one."""
        await entropy.offer(self, await self.request("GET", f"/rooms/{code}"))
        return await entropy.offer(self, await self.request("POST", f"/rooms/{code}/start"))

    async def pools(self) -> list[types.Pool]:
        return [pool async for pool in self.pages("/pools")]

    async def join_pool(self, pool: str = "duel") -> types.Room:
        """You are paired only while you follow the room, or `stream` or `play_all` is running."""
        return await entropy.offer(self, await self.request("POST", f"/pools/{pool}/join"))

    async def find_match(self, pool: str = "duel") -> types.View:
        """Joins a pool, and waits for as long as it takes strangers to fill the table."""
        room = await self.join_pool(pool)
        async with aclosing(self.follow_room(room["code"], room["version"])) as news:
            async for message in news:
                if message["event"] == "room" and message["data"]["match"]:
                    room = message["data"]
                    break
        assert room["match"], "A room's stream ends only by raising."
        return await self.view(room["match"])

    async def create_tournament(self, **settings: Unpack[types.NewTournament]) -> types.Tournament:
        """Its `url` is the invitation, and its `advice` says what that many matches can tell."""
        return await self.request("POST", "/tournaments", settings)

    async def tournament(self, id: str) -> types.Tournament:
        """With its standings. Here and below, `id` may be the tournament's whole link."""
        return await self.request("GET", _tournament(id))

    async def join_tournament(self, id: str, **entry: Unpack[types.NewEntry]) -> types.Tournament:
        """Enters you as a program, unless you say otherwise. It is harmless to do it again."""
        body = {"program": not entry.get("check_in"), "entropy": secrets.token_hex(32), **entry}
        return await self.request("POST", f"{_tournament(id)}/join", body)

    async def leave_tournament(self, id: str) -> types.Tournament:
        return await self.request("POST", f"{_tournament(id)}/leave")

    async def add_house_bot(self, id: str, level: str = "smart") -> types.Tournament:
        return await self.request("POST", f"{_tournament(id)}/bots", {"level": level})

    async def remove_entrant(self, id: str, entrant: int) -> None:
        await self.request("DELETE", f"{_tournament(id)}/entrants/{entrant}")

    async def start_tournament(self, id: str) -> types.Tournament:
        return await self.request("POST", f"{_tournament(id)}/start")

    async def stop_tournament(self, id: str) -> types.Tournament:
        return await self.request("POST", f"{_tournament(id)}/stop")

    def tournament_matches(self, id: str, **which: Any) -> AsyncIterator[types.TournamentMatch]:
        return self.pages(f"{_tournament(id)}/matches", **which)

    def tournament_exports(self, id: str) -> AsyncIterator[types.ExportFile]:
        return self._lines(f"{_tournament(id)}/exports", {"limit": 200})

    async def invite(self, code: str, player: str) -> types.SentInvite:
        """Invites an account, by its id or username, to a room that you are in."""
        return await self.request("POST", f"/rooms/{code}/invites", {"player": player})

    def invites(self) -> AsyncIterator[types.Invite]:
        """Those that are open to you, newest first. `join_room(invite["room"])` accepts one."""
        return self.pages("/me/invites")

    async def decline(self, invite: str) -> None:
        await self.request("DELETE", f"/me/invites/{invite}")

    async def block(self, player: str) -> None:
        """By id. You are never paired with them, and their invitations do not reach you."""
        await self.request("PUT", f"/me/blocks/{player}")

    async def unblock(self, player: str) -> None:
        await self.request("DELETE", f"/me/blocks/{player}")

    def blocks(self) -> AsyncIterator[types.Block]:
        return self.pages("/me/blocks")

    async def receipt(self, match: str) -> types.SignedReceipt:
        """The service's signed word for the log so far."""
        return await self.request("GET", f"/matches/{match}/receipt")

    def matches(self, **which: Any) -> AsyncIterator[types.HistoryEntry]:
        """Yours, newest first. `status="playing"` finds those that are running."""
        return self.pages("/me/matches", **which)

    async def profile(self, player: str) -> types.PublicProfile:
        """An account's record and ratings. `player` is its id or its username."""
        return await self.request("GET", _page_of(player))

    def public_matches(self, player: str) -> AsyncIterator[types.PlayerMatch]:
        return self.pages(f"{_page_of(player)}/matches")

    def rating_history(self, player: str, pool: str = "duel") -> AsyncIterator[types.RatingPoint]:
        """The rating after each rated match, the latest first."""
        return self.pages(f"{_page_of(player)}/ratings", pool=pool)

    def live(self) -> AsyncIterator[types.PublicMatch]:
        """Public matches that are running, which anyone may `follow`."""
        return self.pages("/live")

    def leaderboard(self, **which: Any) -> AsyncIterator[types.Leader]:
        """From the top down. `by="rating", pool="duel"` ranks by rating."""
        return self.pages("/leaderboard", **which)

    async def view(self, match: str, seat: Seat = None) -> types.View:
        return await self.request("GET", f"/matches/{match}", seat=seat)

    async def move(
        self, view: types.View, move: types.LegalMove | types.Command, *, key: str | None = None
    ) -> types.Outcome:
        """Moves for the seat and the turn that `view` shows, so it never lands on a later one."""
        command = {"seat": view["seat"], "turn_id": view["turn_id"], **move}
        return await self.request("POST", f"/matches/{view['id']}/commands", command, key=key)

    async def leave(self, match: str, seat: int | None = None) -> types.Outcome:
        """Hands your seat to a bot until you come back."""
        return await self.request("POST", f"/matches/{match}/leave", {"seat": seat})

    async def come_back(self, match: str, seat: int | None = None) -> types.Outcome:
        return await self.request("POST", f"/matches/{match}/return", {"seat": seat})

    async def hurry(self, match: str) -> types.Outcome:
        """Starts a countdown for the person on turn, at a table with no timer."""
        return await self.request("POST", f"/matches/{match}/hurry")

    async def resign(self, match: str, seat: int | None = None) -> types.Outcome:
        return await self.request("POST", f"/matches/{match}/resign", {"seat": seat})

    async def events(
        self, match: str, after: int = 0, *, seat: Seat = None, wait: float = 0
    ) -> list[types.Event]:
        """Those after the `seq` given. If there is none yet, waits up to `wait` seconds for one."""
        pages = self.pages(f"/matches/{match}/events", after=after, seat=seat, wait=wait)
        return [event async for event in pages]

    async def follow(
        self, match: str, after: int = 0, *, seat: Seat = None
    ) -> AsyncIterator[types.MatchMessage]:
        """Each event once and in order, with views between. The last message is the final view."""
        has_ended = False
        stream = self._stream(f"/matches/{match}/stream", after=after, seat=seat)
        async with aclosing(stream):
            async for message in stream:
                has_ended = message["event"] == "view" and message["data"]["status"] != "playing"
                yield message
        if not has_ended:  # the connection dropped between the last event and its view
            yield {"event": "view", "data": await self.view(match, seat)}

    async def follow_room(
        self, code: str, after: int = 0
    ) -> AsyncGenerator[types.RoomMessage, None]:
        """Each event once and in order, with the room between. Raises once you are no member."""
        async with aclosing(self._stream(f"/rooms/{code}/stream", after=after)) as stream:
            async for message in stream:
                if message["event"] == "room":
                    await entropy.offer(self, message["data"])
                yield message

    def stream(
        self, on_connect: Callable[[], object] | None = None, *, views: bool = False
    ) -> AsyncIterator[types.MyMessage]:
        """News of all your matches, without end.

        Each connection repeats the turns that are waiting, and calls `on_connect`: that is the time
        to look for matches that began or ended while there was none. With `views`, each turn and
        each ending comes with your view.
        """
        return self._stream("/me/stream", on_connect, views=views or None)

    async def play(self, bot: Bot, view: types.View) -> types.View:
        """Has `bot` play your seats in one match, and returns the final view. Raises `Rigged`."""
        return await self._checked(await bots.play(self, bot, view))

    async def play_all(self, bot: Bot, *, forever: bool = False) -> AsyncIterator[types.View]:
        """Has `bot` play all your matches from one stream, and yields each final view.

        It plays only while it is iterated. It stops when none is running and you are in no
        unfinished tournament, unless `forever`. With that, or in a tournament, it waits out an
        outage of any length.
        """
        client = copy(self)
        client.patience = math.inf if forever else self.patience
        async with aclosing(client._connections("/me/stream", views=True)) as stream:
            async for ended in bots.play_all(client, bot, stream, forever):
                yield await client._checked(ended)

    async def _checked(self, ended: types.View) -> types.View:
        if ended["seed"] and self.kept:
            await self.export(ended["id"])
        return ended

    async def picture(self, match: str, seat: Seat = None, *, at: int | None = None) -> bytes:
        """The table as a PNG: now, or after the event whose `seq` is `at`."""
        return await self._download(f"/matches/{match}/table.png", PNG, seat=seat, at=at)

    async def export(self, match: str) -> types.ExportFile:
        """Raises `Rigged` if it is not what you asked for, or your entropy was not used."""
        export = await self._download(f"/matches/{match}/export", JSON)
        if match not in self.kept:
            await entropy.bind_offers(self)
        return await entropy.checked(self, export, match)

    async def exports(self, **which: Any) -> AsyncIterator[types.ExportFile]:
        """Your open matches. Narrow them with `since`, `until` and `ruleset`."""
        await entropy.bind_offers(self)
        async for export in self._lines("/me/exports", which):
            yield await entropy.checked(self, export)

    def daily_exports(self, day: date | str) -> AsyncIterator[types.ExportFile]:
        """Everybody's Daily Matches of a past day."""
        return self._lines(f"/daily/{day}/exports", {})


def _page_of(player: str) -> str:
    return f"/players/{quote(player, safe='')}"
