"""A chat bot for any number of people, on one thread. It knows none of the rules.

The terminal stands in for the chat: type `ada play`, and then `ada 1` to make the first move.
"""

import argparse
import asyncio
import json
import math
import sys
from collections import defaultdict
from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from pathlib import Path

from finalcard_client import AsyncApp, Problem, types

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("app", type=Path, help="a file with what `create_app` printed")
parser.add_argument("--url", default="http://127.0.0.1:8000")
given = parser.parse_args()
app = AsyncApp(given.url, json.loads(given.app.read_bytes())["key"], patience=math.inf, words="you")
endings = given.app.with_suffix(".told").open("a+", buffering=1)  # the only thing that it stores
told = set(Path(endings.name).read_text().split())
asked: dict[str, types.View] = {}  # the turn that each person was last shown
locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)


def say(ref: str, *lines: str) -> None:
    print(*(f"@{ref} {line}" for line in "\n".join(lines).splitlines()), sep="\n", flush=True)


async def show(ref: str, match: str, view: types.View | None = None) -> None:
    if f"{match}/{ref}" in told:
        return
    view, last = view or await app.player(ref).view(match), asked.get(ref)
    seen = last["version"] if last and last["id"] == match else max(0, view["version"] - 9)
    if seen >= view["version"]:
        return
    news = (await app.player(ref).events(match, seen))[: view["version"] - seen]
    say(ref, *(event["text"] for event in news if not event["minor"]), view["text"])
    if view["status"] == "playing":
        asked[ref] = view
        say(ref, view["hand_text"], " ".join(f"[{n}] {x}" for n, x in enumerate(view["labels"], 1)))
    else:
        say(ref, "Say `play` for another match.")
        told.add(f"{match}/{ref}")
        print(f"{match}/{ref}", file=endings)


async def hear(ref: str, text: str) -> None:
    me, view = app.player(ref), asked.get(ref)
    if view and text in map(str, range(1, len(view["legal"]) + 1)):
        await me.move(view, {**view["legal"][int(text) - 1], "call": True})
    elif text != "play":
        say(ref, "Say `play`, or the number of a move.")
    elif await app.put_player(ref) and [it async for it in me.matches(status="playing")]:
        say(ref, "You have a match running.")
    else:
        seats: list[types.NewAppSeat] = [{"player": ref}, {"level": "smart"}]
        slow: types.OptionOverrides = {"turn_hours": 24}
        await app.create_match(ruleset="ono", seats=seats, options=slow, bot_delay_ms=0)


async def in_order(ref: str, work: Awaitable[None]) -> None:
    try:
        async with locks[ref]:
            await work
    except Problem as problem:
        say(ref, str(problem))


async def follow(tasks: asyncio.TaskGroup) -> None:
    async def catch_up() -> None:  # waiting turns come again by themselves, but endings do not
        async for it in app.matches(order="ended", ended_since=datetime.now(UTC) - timedelta(7)):
            for ref in [seat["ref"] for seat in it["seats"] if seat["ref"]]:
                tasks.create_task(in_order(ref, show(ref, it["id"])))

    async for news in app.stream(catch_up, views=True):
        if news["event"] == "turn" or news["event"] == "match_ended":
            ref, match = news["data"]["player"], news["data"]["match"]
            tasks.create_task(in_order(ref, show(ref, match, news["data"].get("view"))))


async def main() -> None:
    chat, loop = asyncio.StreamReader(), asyncio.get_running_loop()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(chat), sys.stdin)
    async with app, asyncio.TaskGroup() as tasks:
        following = tasks.create_task(follow(tasks))
        async for line in chat:
            if words := line.decode(errors="replace").lower().split():
                tasks.create_task(in_order(words[0], hear(words[0], " ".join(words[1:]))))
        following.cancel()


asyncio.run(main())
