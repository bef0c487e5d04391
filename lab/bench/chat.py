"""The example chat bot, as a program of its own, with hundreds of people at once."""

import asyncio
import json
import os
import random
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from finalcard.integrations import registry
from finalcard.stack.folder import INSTALLATION
from lab.bench.figures import Figure, ms, spread
from lab.bench.rig import Rig

PEOPLE, ARRIVAL_SECONDS, SECONDS = 500, 60, 40
THINKING = (4, 12)  # seconds
PATIENCE = 60  # after which a person counts as unanswered


class Chat:
    def __init__(self, bot: asyncio.subprocess.Process) -> None:
        self.bot, self.ended = bot, 0
        self.waits: list[float] = []
        self._waiting: dict[str, asyncio.Future[str]] = {}

    async def read(self) -> None:
        assert self.bot.stdout
        async for line in self.bot.stdout:
            ref, _space, text = line.decode()[1:].partition(" ")
            if text.startswith(("[1] ", "Say `play` for")) and ref in self._waiting:
                self._waiting.pop(ref).set_result(text)

    async def person(self, ref: str, arrival: float, until: float) -> bool:
        """Whether each of their lines was answered."""
        assert self.bot.stdin
        chance, text = random.Random(ref), "play"
        await asyncio.sleep(chance.uniform(0, arrival))
        while (said := time.perf_counter()) < until:
            answer = self._waiting[ref] = asyncio.Future()
            self.bot.stdin.write(f"{ref} {text}\n".encode())
            if not (await asyncio.wait([answer], timeout=PATIENCE))[0]:
                return False
            if text != "play":
                self.waits.append(time.perf_counter() - said)
            text = "1" if answer.result().startswith("[") else "play"
            self.ended += text == "play"
            await asyncio.sleep(min(chance.uniform(*THINKING), until - time.perf_counter()))
        return True


def many_people(rig: Rig) -> Iterator[Figure]:
    people, arrival = rig.sized(PEOPLE), rig.sized(ARRIVAL_SECONDS)
    seconds = arrival + rig.repeats(SECONDS, max(THINKING) + 3)

    async def run(app: Path) -> Figure:
        bot = await asyncio.create_subprocess_exec(
            *(sys.executable, INSTALLATION / "examples/chat.py", app, "--url", rig.stack.url),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(INSTALLATION / "client")},
        )
        chat, process, until = Chat(bot), psutil.Process(bot.pid), time.perf_counter() + seconds
        reading = asyncio.create_task(chat.read())
        try:
            served = await asyncio.gather(
                *(chat.person(f"person-{number}", arrival, until) for number in range(people))
            )
            threads, cpu = process.num_threads(), sum(process.cpu_times()[:2])
            memory = process.memory_info().rss
        finally:
            bot.kill()
            await reading
        return Figure(
            f"The example chat bot, with {people} people at once: from a move to the next prompt",
            f"{spread(chat.waits)}, over {len(chat.waits):,} moves and {chat.ended} ended matches;"
            f" {served.count(False)} people unanswered; {threads} thread, {memory / 1e6:.0f} MB",
            f"{ms(cpu / len(chat.waits))} of the bot's own CPU for each move",
            "everybody answered, on one thread",
            all(served) and threads == 1,
        )

    with TemporaryDirectory() as folder:
        app = Path(folder) / "app.json"
        app.write_text(json.dumps({"key": registry.create_app("Chat")[1]}))
        figure = asyncio.run(run(app))
    yield figure
