"""One person's part in one match of a fault run."""

import threading
import time
from random import Random

import httpx

from finalcard.common import clock
from finalcard.engine.commands import BOT
from finalcard.engine.state import PLAYING
from lab.faults.client import Client, new_key
from lab.faults.evidence import Acknowledged, Json, Played
from replays.verify import Receipt

# On a timed table the person moves with this long left, so that an outage can cost them the turn.
SECONDS_IN_HAND = 5
THINKING_SECONDS = 0.02
REPEAT_CHANCE = 0.05


class Seat:
    """They take time to think, until `hurry` is set. Without a seat in `view`, they only watch."""

    def __init__(
        self,
        client: Client,
        match: Played,
        view: Json,
        chance: Random,
        hurry: threading.Event | None = None,
    ) -> None:
        self.client, self.match, self.path = client, match, f"/matches/{match.id}"
        self._chance, self._hurry = chance, hurry
        self._see(view)

    def play(self) -> None:
        last: tuple[Json, str, Receipt] | None = None
        while self.await_turn():
            if last and self._chance.random() < REPEAT_CHANCE:  # as a delayed request would be
                command, key, first = last
                again = self.client.post(f"{self.path}/commands", command, key)
                self.match.repeats.append((first, receipt_in(again)))
            self._think()
            command, key = self.choose(), new_key()
            response = self.client.post(f"{self.path}/commands", command, key)
            if response.status_code == httpx.codes.CONFLICT:  # a bot jumped in first
                self._see(self.client.read(self.path))
            else:
                last = command, key, self.acknowledge(response)

    def await_turn(self) -> bool:
        """False if the match has ended instead."""
        while self._view["status"] == PLAYING:
            if self._view["seat"] is not None and self._view["turn"] == self._view["seat"]:
                return True
            self._wait_for_others()
            self._see(self.client.read(self.path))
        return False

    def choose(self) -> Json:
        legal = self._view["legal"]
        move = self._chance.choice([move for move in legal if move["type"] == "play"] or legal)
        return move | {"call": True, "turn_id": self._view["turn_id"]}

    def acknowledge(self, response: httpx.Response) -> Receipt:
        outcome, deadline = response.raise_for_status().json(), self._view["deadline"]
        # The last, since a command for a seat that was away is preceded by its return.
        *_, first = (event for event in outcome["events"] if "command" in event["data"])
        overtime = deadline is not None and first["at"] > deadline
        receipt = _receipt(outcome["view"])
        self.match.acknowledged.append(
            Acknowledged(first["data"]["command"], first["seq"], receipt, overtime)
        )
        self._see(outcome["view"])
        return receipt

    def _see(self, view: Json) -> None:
        self._view = view
        self.match.views.append(_receipt(view))
        self.match.is_waiting = view["status"] == PLAYING and not view["deadline"]

    def _wait_for_others(self) -> None:
        evidence, asked_at = self.client.evidence, time.time()
        page = self.client.read(f"{self.path}/events", after=self._view["version"], wait=5)
        for event in page["results"]:
            if event["data"].get("by") == BOT:
                stamped = clock.parse(event["at"]).timestamp()
                moved_at = stamped if stamped <= time.time() else asked_at  # after a fast clock
                evidence.bot_moved_at = max(evidence.bot_moved_at, moved_at)

    def _think(self) -> None:
        seconds = THINKING_SECONDS
        if deadline := self._view["deadline"]:
            left = clock.parse(deadline).timestamp() - time.time()
            # A deadline from a fast clock is an hour off, but the turn is no longer for that.
            seconds = min(left, self._view["options"]["turn_seconds"]) - SECONDS_IN_HAND
        if self._hurry:
            self._hurry.wait(seconds)


def receipt_in(response: httpx.Response) -> Receipt | None:
    return _receipt(response.json()["view"]) if response.is_success else None


def _receipt(view: Json) -> Receipt:
    return Receipt(view["version"], view["hash"])
