"""What one visitor's costly requests do to another player's moves."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from statistics import median
from typing import Any

from finalcard.players.tokens import create_guest
from lab.bench.client import Client, bearer, drive, new_key
from lab.bench.figures import Figure, ms, percentile, tally
from lab.bench.moves import send_one
from lab.bench.rig import Rig
from lab.bench.scripts import Ended, ended, scripted

KINDS = ("timelines", "exports", "branches", "sign-ups")
IN_FLIGHT, MOST_SLOWER = 12, 3
BETWEEN_MOVES, AFTER_A_REFUSAL = 0.02, 0.1


def neighbour(rig: Rig) -> Iterator[Figure]:
    match = ended(rig.sized(5000))
    seconds = rig.repeats(6) * min(1, 5 * rig.scale)
    _moves_beside(rig, match, KINDS, seconds / 3)  # to warm up
    alone, _ = _moves_beside(rig, match, (), seconds / 2)
    for kinds in (KINDS, *([kind] for kind in (*KINDS, "pages of events"))):
        beside, answers = _moves_beside(rig, match, kinds, seconds)
        before, (alone, _) = alone, _moves_beside(rig, match, (), seconds / 2)
        baseline = median(before + alone)
        ratio = median(beside) / baseline
        yield Figure(
            f"A move while a visitor keeps {IN_FLIGHT} {', '.join(kinds)} in flight",
            f"median {ms(median(beside))}, p99 {ms(percentile(beside, 0.99))};"
            f" the visitor got {tally(answers)}",
            f"median {ms(baseline)} alone",
            f"{ratio:.1f} times, at most {MOST_SLOWER}",
            ratio <= MOST_SLOWER,
        )


def _moves_beside(
    rig: Rig, match: Ended, kinds: Sequence[str], seconds: float
) -> tuple[list[float], Counter[int]]:
    """One table's latencies, and the statuses that a new visitor got meanwhile."""
    script = scripted(0, 0, int(seconds / BETWEEN_MOVES) + 1)
    token, answers = create_guest()[1], Counter[int]()
    over = asyncio.Event()

    async def keep_asking(client: Client, kind: str) -> None:
        while not over.is_set():
            status = await ask(client, token, kind, match)
            answers[status] += 1
            if status >= 400:
                await asyncio.sleep(AFTER_A_REFUSAL)

    async def run(client: Client) -> list[float]:
        async with asyncio.TaskGroup() as group:  # it ends with the visitor's last answer
            for kind in islice(cycle(kinds), IN_FLIGHT):
                group.create_task(keep_asking(client, kind))
            until = time.monotonic() + seconds
            for command in script.commands:
                await asyncio.sleep(BETWEEN_MOVES)
                await send_one(client, script, command)
                if time.monotonic() > until:
                    break
            over.set()
        return client.latencies

    return drive(rig.stack.url, run), answers


async def ask(client: Client, token: str, kind: str, match: Ended) -> int:
    """Sends one costly request and reads its answer. Being told to wait is an answer too."""
    account = {"username": f"v{secrets.token_hex(8)}", "password": secrets.token_urlsafe()}
    requests: dict[str, tuple[str, dict[str, str], Any]] = {
        "timelines": (f"matches/{match.id}/timeline?seat=all", bearer(token), None),
        "pages of events": (f"matches/{match.id}/events?seat=all", bearer(token), None),
        "exports": (f"matches/{match.id}/export", bearer(token), None),
        "branches": (
            f"matches/{match.id}/branches",
            bearer(token) | new_key(),
            {"at": match.events - 20},
        ),
        "sign-ups": ("accounts", {}, account),  # a token would be good for only one
    }
    path, headers, body = requests[kind]
    async with client.session(token).request(
        "POST" if body else "GET",
        path,
        headers=headers,
        json=body,
        raise_for_status=False,
        auto_decompress=False,
    ) as response:
        if response.status not in (429, 503):
            response.raise_for_status()
        async for _chunk in response.content.iter_any():
            pass
        return response.status
