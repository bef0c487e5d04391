"""A tournament's programs. They send what the client's `play_all` does, from one address."""

import asyncio
from collections import Counter
from contextlib import aclosing
from typing import Any

import aiohttp

from lab.bench.client import Client, drive

CLASSROOM = "127.0.0.2"


def play(url: str, tournament: str, organiser: str, tokens: list[str]) -> Counter[int]:
    """Starts it, and plays until it has finished. Returns the statuses of the requests."""
    path, statuses = f"/tournaments/{tournament}", Counter[int]()

    async def take_turns(client: Client, token: str, match: str, view: Any) -> int:
        """Returns the version that it has reached."""
        while not view or (view["status"] == "playing" and view["turn"] == view["seat"]):
            try:
                if view:
                    move = view["legal"][0] | {"turn_id": view["turn_id"], "call": True}
                    view = (await client.post(f"/matches/{match}/commands", token, move))["view"]
                else:
                    view = await client.get(f"/matches/{match}", token)
                statuses[200] += 1
            except aiohttp.ClientResponseError as error:
                statuses[error.status] += 1
                view = None
                await asyncio.sleep(1)
        return int(view["version"])

    async def enter(client: Client, token: str) -> None:
        reached: dict[str, int] = {}
        async with aclosing(client.stream("/me/stream?views=true", token)) as messages:
            async for message in messages:
                match = message.get("match", "")
                is_turn = "turn_id" in message and message["version"] > reached.get(match, 0)
                if is_turn or "ending" in message:
                    reached[match] = await take_turns(client, token, match, message.get("view"))

    async def run(client: Client) -> Counter[int]:
        client.address = CLASSROOM
        async with asyncio.TaskGroup() as group:
            programs = [group.create_task(enter(client, token)) for token in tokens]
            await client.post(f"{path}/start", organiser, {})
            while (await client.get(path, organiser))["status"] != "finished":
                await asyncio.sleep(1)  # as the teacher's page does
            for program in programs:
                program.cancel()
        return statuses

    return drive(url, run)
