"""Plays one match to 500 against three bots over REST, and saves its export.

uv run examples/play.py [http://127.0.0.1:8000] [match.json]
"""

import shlex
import sys
import time
import uuid
from pathlib import Path
from typing import Any

import httpx


def send(client: httpx.Client, method: str, path: str, **request: Any) -> Any:
    """One key for every try, so a request that arrived but lost its answer acts only once."""
    headers = {"Idempotency-Key": str(uuid.uuid4())}
    for _ in range(30):
        try:
            response = client.request(method, path, headers=headers, **request)
        except httpx.TransportError:
            time.sleep(1)
            continue
        if response.status_code not in (429, 503):
            return response.raise_for_status().json()
        time.sleep(int(response.headers["Retry-After"]))
    sys.exit(f"No answer from {client.base_url}. Is `manage.py up` running?")


def main(address: str = "http://127.0.0.1:8000", export: str = "match.json") -> None:
    client = httpx.Client(base_url=f"{address.rstrip('/')}/api/v1", timeout=40)
    token = send(client, "POST", "/guests", json={"name": "Example"})["token"]
    client.headers["Authorization"] = f"Bearer {token}"

    view = send(client, "POST", "/matches", json={"bot_delay_ms": 0})
    match = f"/matches/{view['id']}"
    while view["status"] == "playing":
        if view["legal"]:
            # Plays come first in `legal`. `call` is ignored unless it is the second-last card.
            command = view["legal"][0] | {"call": True, "turn_id": view["turn_id"]}
            view = send(client, "POST", f"{match}/commands", json=command)["view"]
        else:
            send(client, "GET", f"{match}/events", params={"after": view["version"], "wait": 30})
            view = send(client, "GET", match)

    for number, seat in enumerate(view["seats"]):
        print(f"{seat['name']:10}{seat['score']:5}{'  wins' if number in view['winners'] else ''}")
    Path(export).write_bytes(client.get(f"{match}/export").raise_for_status().content)
    key = send(client, "GET", "/keys")["results"][0]["public_key"]
    print(f"Verify: uv run manage.py verify {shlex.quote(export)} --key {key}")
    print(f"Replay: {address.rstrip('/')}/replays/{view['id']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
