"""The tables of a fault run. Each plays one match after another, until it is told to finish."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import NamedTuple

import httpx

from finalcard.bench.faults.client import Client, new_key
from finalcard.bench.faults.evidence import Acknowledged, Json, Played
from finalcard.common import clock
from finalcard.engine.commands import BOT
from finalcard.engine.options import MIN_TURN_SECONDS
from finalcard.engine.state import PLAYING
from replays.verify import Receipt

# On a timed table the person moves with this long left, so that an outage can cost them the turn.
SECONDS_IN_HAND = 5
THINKING_SECONDS = 0.02
MATCH_EVERY_SECONDS = 2.5  # keeps a table within the limit on new matches
REPEAT_CHANCE = 0.05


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
    Kind("ono", "hb", {"turn_seconds": MIN_TURN_SECONDS}, ranked=True, followed=True),
    Kind("scuffed", "hbb", {"turn_seconds": MIN_TURN_SECONDS + 2}),
    Kind("final_card", "hb", {"turn_seconds": MIN_TURN_SECONDS + 4, "target_score": 0}),
    Kind("final_card", "bbbb", {"target_score": 100}, followed=True),
    Kind("ono", "bbb", {}, bot_delay_ms=20),
)


class Table:
    def __init__(self, kind: Kind, client: Client, seed: str, finishing: threading.Event) -> None:
        self.kind, self.client, self._finishing = kind, client, finishing
        self.matches: list[Played] = []
        self._seed = seed

    def run(self) -> None:
        with ThreadPoolExecutor(1) as follower:
            while not self._finishing.is_set():
                began, chance = time.monotonic(), Random(f"{self._seed}:{len(self.matches)}")
                view = self._start(chance)
                self.matches.append(match := Played(view["id"]))
                self.client.evidence.matches.append(match)
                following = follower.submit(self._follow, match) if self.kind.followed else None
                self._play(match, view, chance)
                if following:
                    following.result()
                self._finishing.wait(began + MATCH_EVERY_SECONDS - time.monotonic())

    def _start(self, chance: Random) -> Json:
        kind = self.kind
        asked = {
            "ruleset": kind.ruleset,
            "seats": [{"kind": "human" if seat == "h" else "bot"} for seat in kind.seats],
            "options": kind.options,
            "bot_delay_ms": kind.bot_delay_ms,
        }
        if not kind.ranked:
            asked["seed"] = chance.randbytes(32).hex()
        return self.client.post("/matches", asked).raise_for_status().json()

    def _follow(self, match: Played) -> None:
        match.streamed = []
        for events in self.client.connections(f"/matches/{match.id}/stream"):
            match.resumptions += bool(match.streamed)
            match.streamed += events

    def _play(self, match: Played, view: Json, chance: Random) -> None:
        path = f"/matches/{match.id}"
        last: tuple[Json, str] | None = None
        while True:
            match.views.append(_receipt(view))
            if view["status"] != PLAYING:
                return
            if view["seat"] is None or view["turn"] != view["seat"]:
                self._wait_for_bots(path, view["version"])
                view = self.client.read(path)
                continue
            if last and chance.random() < REPEAT_CHANCE:  # as a request delayed on its way would be
                again = self.client.post(f"{path}/commands", *last)
                receipt = _receipt(again.json()["view"]) if again.is_success else None
                match.repeats.append((match.acknowledged[-1].receipt, receipt))
            self._think(view)
            sent = _choose(view, chance), new_key()
            response = self.client.post(f"{path}/commands", *sent)
            if response.status_code == httpx.codes.CONFLICT:  # a bot jumped in first
                view = self.client.read(path)
                continue
            outcome, last = response.raise_for_status().json(), sent
            match.acknowledged.append(_acknowledged(outcome, view["deadline"]))
            view = outcome["view"]

    def _wait_for_bots(self, path: str, after: int) -> None:
        evidence = self.client.evidence
        for event in self.client.read(f"{path}/events", after=after, wait=5)["results"]:
            if event["data"].get("by") == BOT:
                moved_at = clock.parse(event["at"]).timestamp()
                evidence.bot_moved_at = max(evidence.bot_moved_at, moved_at)

    def _think(self, view: Json) -> None:
        seconds = THINKING_SECONDS
        if view["deadline"]:
            seconds = clock.parse(view["deadline"]).timestamp() - SECONDS_IN_HAND - time.time()
        self._finishing.wait(seconds)


def _choose(view: Json, chance: Random) -> Json:
    plays = [move for move in view["legal"] if move["type"] == "play"]
    return chance.choice(plays or view["legal"]) | {"call": True, "turn_id": view["turn_id"]}


def _receipt(view: Json) -> Receipt:
    return Receipt(view["version"], view["hash"])


def _acknowledged(outcome: Json, deadline: str | None) -> Acknowledged:
    # The last, since a command for a seat that was away is preceded by its return.
    *_, first = (event for event in outcome["events"] if "command" in event["data"])
    overtime = deadline is not None and first["at"] > deadline
    return Acknowledged(first["data"]["command"], first["seq"], _receipt(outcome["view"]), overtime)
