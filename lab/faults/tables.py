"""The tables of a fault run. Each plays one match after another, until it is told to finish."""

import time
from functools import partial
from random import Random
from typing import NamedTuple

from lab.faults.client import Client
from lab.faults.evidence import Gathering, Json, Played
from lab.faults.seats import Seat
from lab.faults.site import Site

MATCH_EVERY_SECONDS = 2.5  # keeps a table within the limit on new matches
MATCHES_A_ROOM = 10
TURN_SECONDS = 15  # a long outage outlasts what is left of it, and a short one does not
FAREWELL = "Goodbye"


class Kind(NamedTuple):
    ruleset: str
    seats: str  # h for a person, b for a bot
    options: Json
    bot_delay_ms: int = 0
    ranked: bool = False
    followed: bool = False


_HOUSE_RULES = dict.fromkeys(("stacking", "jump_in", "seven_zero"), True)
KINDS = (
    Kind("final_card", "hb", {"target_score": 0}, ranked=True, followed=True),
    Kind("final_card", "hbbb", {"target_score": 0}, bot_delay_ms=20, ranked=True),
    Kind("ono", "hbb", {}, bot_delay_ms=20, ranked=True, followed=True),
    Kind("scuffed", "hbbbb", _HOUSE_RULES, followed=True),
    Kind("scuffed", "hb", {"draw_to_play": True}),
    Kind("ono", "hb", {"turn_seconds": TURN_SECONDS}, ranked=True, followed=True),
    Kind("scuffed", "hbb", {"turn_seconds": TURN_SECONDS + 2}),
    Kind("final_card", "hb", {"turn_seconds": TURN_SECONDS + 4, "target_score": 0}),
    Kind("final_card", "bbbb", {"target_score": 100}, followed=True),
    Kind("ono", "bbb", {}, bot_delay_ms=20),
)


class Table:
    def __init__(self, site: Site, name: str, seed: str) -> None:
        self._site, self._seed, self._played = site, f"{seed}:{name}", 0
        self._client = site.client().as_guest(name)

    def run(self) -> None:
        while not self._site.finishing.is_set():
            began = time.monotonic()
            self._play_one(Random(f"{self._seed}:{self._played}"))
            self._played += 1
            self._site.finishing.wait(began + MATCH_EVERY_SECONDS - time.monotonic())

    def _play_one(self, chance: Random) -> None:
        raise NotImplementedError

    def _sit(self, client: Client, match: Played, view: Json, chance: Random) -> None:
        Seat(client, match, view, chance, self._site.finishing).play()

    def _follow(self, client: Client, match: Played) -> None:
        match.streamed = []
        for events in client.connections(f"/matches/{match.id}/stream"):
            match.resumptions += bool(match.streamed)
            match.streamed += events


class OwnTable(Table):
    def __init__(self, site: Site, name: str, seed: str, kind: Kind) -> None:
        super().__init__(site, name, seed)
        self._kind = kind

    def _play_one(self, chance: Random) -> None:
        kind, client = self._kind, self._client
        asked = {
            "ruleset": kind.ruleset,
            "seats": [{"kind": "human" if seat == "h" else "bot"} for seat in kind.seats],
            "options": kind.options,
            "bot_delay_ms": kind.bot_delay_ms,
        }
        if not kind.ranked:
            asked["seed"] = chance.randbytes(32).hex()
        view = client.post("/matches", asked).raise_for_status().json()
        match = client.began(view["id"])
        if kind.followed:
            self._site.in_background(partial(self._follow, client, match))
        self._sit(client, match, view, chance)


class DailyTable(Table):
    """A new guest each time, since only a first attempt enters the standings."""

    def _play_one(self, chance: Random) -> None:
        guest = self._client.as_guest(f"Daily {self._played}")
        view = guest.post("/daily/today/matches", {"bot_delay_ms": 0}).raise_for_status().json()
        match = guest.began(view["id"])
        Seat(guest, match, view, chance).play()  # at once: it is played to 500


class RoomTable(Table):
    """Two people and a bot, who chat and play rematches, and then move to a new room."""

    def __init__(self, site: Site, name: str, seed: str) -> None:
        super().__init__(site, name, seed)
        self._friend = site.client().as_guest(f"{name}'s friend")
        self._room: Gathering | None = None

    def run(self) -> None:
        super().run()
        self._close()

    def _play_one(self, chance: Random) -> None:
        if self._played % MATCHES_A_ROOM == 0:
            self._close()
        room = self._room or self._open()
        host, friend = self._client, self._friend
        self._say(friend, room, f"Ready for match {self._played}")
        started = host.post(f"/rooms/{room.code}/start", {}).raise_for_status().json()
        match = host.began(started["match"])
        path, theirs = f"/matches/{match.id}", Random(chance.random())
        self._site.in_background(partial(self._follow, host, match))
        other = self._site.in_background(
            lambda: self._sit(friend, match, friend.read(path), theirs)
        )
        self._sit(host, match, host.read(path), chance)
        other.join()

    def _open(self) -> Gathering:
        self._client = self._client.as_guest(self._client.name)  # so that old rooms use no quota
        self._friend = self._friend.as_guest(self._friend.name)
        settings = {"ruleset": "ono", "size": 3, "bot_delay_ms": 0}
        code = self._client.post("/rooms", settings).raise_for_status().json()["code"]
        self._room = room = Gathering(code, self._client.token)
        self._site.evidence.rooms.append(room)
        self._friend.post(f"/rooms/{code}/join", {}).raise_for_status()
        self._site.in_background(partial(self._listen, self._friend, room))
        return room

    def _close(self) -> None:
        if self._room:
            self._say(self._client, self._room, FAREWELL)
            self._room = None

    def _say(self, client: Client, room: Gathering, text: str) -> None:
        said = client.post(f"/rooms/{room.code}/chat", {"text": text}).raise_for_status().json()
        room.said.append((said["seq"], text))

    def _listen(self, client: Client, room: Gathering) -> None:
        for events in client.connections(
            f"/rooms/{room.code}/stream", lambda event: event["data"].get("text") == FAREWELL
        ):
            room.streamed += [event["seq"] for event in events]


def tables(site: Site, seed: str) -> list[Table]:
    own = [OwnTable(site, f"Table {n}", seed, kind) for n, kind in enumerate(KINDS, 1)]
    return [*own, RoomTable(site, "Host", seed), DailyTable(site, "Daily", seed)]
