"""Thousands of untidy matches that a real worker played, none of which may fail `verify`."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any
from uuid import UUID

import aiohttp

from finalcard.engine.commands import BOT, MOVE_TYPES, TIMER
from finalcard.engine.options import CALL_RULES, MIN_TURN_SECONDS, OPTION_TYPES
from finalcard.engine.setup import LEVELS, TEAM_SEAT_COUNTS
from finalcard.engine.state import PLAYING
from finalcard.matches import signing
from finalcard.players import tokens
from lab.bench.client import Client, drive
from lab.bench.figures import Figure
from lab.bench.rig import Rig
from replays import export
from replays.verify import Verdict, verify

Json = dict[str, Any]

MATCHES, AT_ONCE = 2000, 60
ONE_BRANCH_IN, ONE_TIMER_IN = 4, 8
LEAVES, RETURNS = 0.15, 0.1  # the chance, at each of a person's turns
MOST_OWN_MOVES = 12  # then a stand-in, or a resignation in a branch, hurries the match on
SWITCHES = [name for name, kind in OPTION_TYPES.items() if kind is bool]


def matches(rig: Rig) -> Iterator[Figure]:
    count, seen = rig.sized(MATCHES, ONE_TIMER_IN), Counter[str]()
    players = [tokens.create_guest(f"Player {number}")[1] for number in range(count)]

    async def play_all(client: Client) -> list[list[str]]:
        room = asyncio.Semaphore(AT_ONCE)

        async def play(number: int, token: str) -> list[str]:
            async with room:
                return await _Table(client, token, number, seen).play()

        return await asyncio.gather(*(play(*each) for each in enumerate(players)))

    played = [match for some in drive(rig.stack.url, play_all) for match in some]
    keys, failures, seconds = signing.keyring().public_keys, [], 0.0
    for match in played:
        file = export.read(export.written(UUID(match)))
        began, verdict = time.perf_counter(), verify(file, keys)
        seconds += time.perf_counter() - began
        failures += [f"; {match}: {verdict.failure}"] * bool(verdict.failure)
        seen.update(_kinds_in(verdict))
    yield Figure(
        f"Honest logs that fail `verify`, of {len(played):,} with {len(played) - count:,} branches",
        f"{len(failures)}{''.join(failures[:3])}",
        f"{seen[BOT]:,} moves by bots, {seen['stand-in']:,} by stand-ins and {seen[TIMER]:,} by the"
        f" timer; {seen['race']:,} races lost",
        "none",
        not failures,
    )
    yield Figure(
        "`verify`, with the bots' moves", f"{seen['event'] / seconds:,.0f} events a second"
    )


def _kinds_in(verdict: Verdict) -> Iterator[str]:
    levels = [seat.get("level") for seat in verdict.entries[0].data["seats"]]
    copied = (verdict.position.state.setup.parent or {"at": 0})["at"]
    for entry in verdict.entries:
        yield "event"
        command, by = entry.data.get("command"), entry.data.get("by")
        if command and command["type"] in MOVE_TYPES and entry.seq > copied:
            yield "stand-in" if by == BOT and not (copied or levels[command["seat"]]) else str(by)


class _Table:
    """One player with two seats among bots, who plays at random and races them out of turn."""

    def __init__(self, client: Client, token: str, number: int, seen: Counter[str]) -> None:
        self._client, self._token, self._seen = client, token, seen
        self._number, self._chance = number, Random(number)
        self._waits_for_timer = number % ONE_TIMER_IN == 0

    async def play(self) -> list[str]:
        chance = self._chance
        blind = await self._post("/commitments", {}) | {"entropy": chance.randbytes(32).hex()}
        played = [await self._play_out(await self._post("/matches", self._settings() | blind))]
        if self._number % ONE_BRANCH_IN == 1:
            at = chance.randint(1, played[0]["version"] // 2)
            asked: Json = {"at": at, "bot_delay_ms": 0}
            asked |= {"level": chance.choice(LEVELS)} if chance.random() < 0.5 else {}
            path = f"/matches/{played[0]['id']}/branches"
            played.append(await self._play_out(await self._post(path, asked)))
        return [view["id"] for view in played]

    def _settings(self) -> Json:
        chance = self._chance
        seats = [{"kind": "human"}] * 2
        seats += [{"level": chance.choice(LEVELS)} for _ in range(chance.choice((1, 2, 2, 4)))]
        chance.shuffle(seats)
        options: Json = {name: chance.random() < 0.5 for name in SWITCHES}
        options["teams"] &= len(seats) in TEAM_SEAT_COUNTS
        options |= {"call": chance.choice(CALL_RULES), "target_score": chance.choice((0, 0, 60))}
        options["turn_seconds"] = MIN_TURN_SECONDS * self._waits_for_timer
        delay = chance.choice((0, 0, 10))
        return {"ruleset": "scuffed", "seats": seats, "options": options, "bot_delay_ms": delay}

    async def _play_out(self, view: Json) -> Json:
        path, own, moves = f"/matches/{view['id']}", view["my_seats"], 0
        while view["status"] == PLAYING:
            seat = view["turn"] if view["turn"] in own else self._chance.choice(own)
            view = await self._client.get(f"{path}?seat={seat}", self._token)
            is_awaited = view["turn"] in own and not view["seats"][view["turn"]]["away"]
            if is_awaited and self._waits_for_timer and moves >= 2:
                self._waits_for_timer = False
                await self._client.get(
                    f"{path}/events?after={view['version']}&wait=30", self._token
                )
            elif view["legal"] and not view["seats"][seat]["away"]:
                moves += 1
                view = await self._act(path, view, moves) or view
            elif not is_awaited:
                await self._client.get(f"{path}/events?after={view['version']}&wait=1", self._token)
        return view

    async def _act(self, path: str, view: Json, moves: int) -> Json | None:
        chance, seat = self._chance, view["seat"]
        away = [other for other in view["my_seats"] if view["seats"][other]["away"]]
        is_late, can_leave = moves > MOST_OWN_MOVES, len(view["my_seats"]) > 1 and not away
        legal = view["legal"]
        move = chance.choice([move for move in legal if move["type"] == "play"] or legal)
        route, body = "commands", move | {"call": chance.random() < 0.8, "turn_id": view["turn_id"]}
        if can_leave and (is_late or chance.random() < LEAVES):
            route, body = "leave", {}
        elif away and not is_late and chance.random() < RETURNS:
            route, body, seat = "return", {}, away[0]
        elif is_late and view["parent"]:
            route, body = "resign", {}
        try:
            return (await self._post(f"{path}/{route}", body | {"seat": seat}))["view"]
        except aiohttp.ClientResponseError as error:
            if error.status != 409:
                raise
            self._seen["race"] += 1
            return None

    async def _post(self, path: str, body: Json) -> Json:
        return await self._client.post(path, self._token, body)
