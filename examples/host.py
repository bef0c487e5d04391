"""Hosts a knockout cup of slow matches for any number of people, by webhook alone.

Start the service with FINALCARD_WEBHOOK_NETWORKS=127.0.0.0/8, so that it may reach this machine.

    uv run manage.py create_app Cup --webhook http://127.0.0.1:8100 > app.json
    uv run examples/host.py app.json Ada Bo Cy Di Ed Flo Gus Hal Ida Jo Kit Lu

Stop it at any point and run it again: the service repeats whatever went unanswered.
"""

import argparse
import json
import sqlite3
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from finalcard_client import App, BadWebhook, Client, Error, Problem, verify_webhook
from finalcard_client.types import AppMatchEndedAlert, View, WebhookMessage

ONE_SLOW_ROUND = '{"options": {"target_score": 0, "turn_hours": 24}}'
FINAL = 1
MOST_BODY_BYTES = 64 * 1024


def ask(person: Client, view: View) -> None:
    """Stands in for a chat, which would show `legal` now and make the move on getting a reply."""
    person.move(view, {**view["legal"][0], "call": True})


BEST_LAST = ("loss", "draw", "win")


class Cup:
    """Game N is between the winners of 2N and 2N + 1. The people are the winners of the last few.

    Messages may come twice or out of order, so every step is one that is safe to repeat.
    """

    def __init__(self, app: App, names: list[str], table: dict[str, Any], state: Path) -> None:
        self.app, self.table, self.lock = app, table, threading.Lock()
        self.db = sqlite3.connect(state, isolation_level=None, check_same_thread=False)
        self.db.execute("CREATE TABLE IF NOT EXISTS facts (name PRIMARY KEY, value)")
        self.note("id", uuid.uuid4().hex)
        self.note("names", json.dumps(names))
        if json.loads(self.fact("names")) != names:
            sys.exit(f"{state} is of a cup between other people. Give another --state.")
        self.id = self.fact("id")
        self.names = {f"{self.id}-{number}": name for number, name in enumerate(names)}
        self.is_over = threading.Event()

    def fact(self, name: str) -> str:
        found = self.db.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return found[0] if found else ""

    def note(self, name: str, value: str) -> bool:
        """The first value stands. Says whether this was it."""
        adding = "INSERT OR IGNORE INTO facts VALUES (?, ?)"
        return self.db.execute(adding, [name, value]).rowcount > 0

    def begin(self) -> None:
        with self.lock:
            for game, (ref, name) in enumerate(self.names.items(), len(self.names)):
                if not self.fact(f"winner {game}"):  # staff may have reset the name since
                    self.app.put_player(ref, name)
                    self.note(f"winner {game}", ref)
            self.seat_whoever_is_ready()

    def seat_whoever_is_ready(self) -> None:
        for game in reversed(range(FINAL, len(self.names))):  # a walkover may ready a later one
            pair = [self.fact(f"winner {earlier}") for earlier in (2 * game, 2 * game + 1)]
            if all(pair) and not self.fact(f"match {game}"):
                self.note(f"match {game}", self.seat(game, pair))
        if self.fact(f"winner {FINAL}"):
            self.is_over.set()

    def seat(self, game: int, pair: list[str]) -> str:
        try:
            return self.app.create_match(
                key=f"{self.id}-{game}",  # or a stop before it is noted would deal it twice
                seats=[{"player": ref} for ref in pair],
                metadata={"cup": self.id, "game": game, "pair": pair},
                **self.table,
            )["id"]
        except Problem as problem:
            if problem.code != "banned":
                raise
            self.send_through(game, pair, 1 - pair.index(problem.body["player"]))
            return "walkover"

    def send_through(self, game: int, pair: list[str], seat: int) -> None:
        if self.note(f"winner {game}", pair[seat]):
            print(f"{self.names[pair[seat]]} beats {self.names[pair[1 - seat]]}", flush=True)

    def receive(self, message: WebhookMessage) -> None:
        about = message["data"]["metadata"]
        if not isinstance(about, dict) or about.get("cup") != self.id:
            return
        if message["type"] == "turn":
            person = self.app.player(message["data"]["player"])
            try:
                view = person.view(message["data"]["match"])
                if view["legal"] and view["turn_id"] == message["data"]["turn_id"]:
                    ask(person, view)
            except Problem as problem:
                if not (problem.is_lost_race or problem.code == "banned"):  # a bot takes that seat
                    raise
        elif message["type"] == "match_ended":
            self.record(about["game"], about["pair"], message["data"])

    def record(self, game: int, pair: list[str], end: AppMatchEndedAlert) -> None:
        seat = max((0, 1), key=lambda seat: BEST_LAST.index(end["outcomes"][seat]))  # 0 if equal
        with self.lock:
            self.send_through(game, pair, seat)
            self.seat_whoever_is_ready()


def receiver(cup: Cup, secret: str, port: int) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        timeout = 10

        def do_POST(self) -> None:
            length = self.headers.get("Content-Length", "")
            body = self.rfile.read(min(int(length), MOST_BODY_BYTES)) if length.isdecimal() else b""
            try:
                cup.receive(verify_webhook(secret, self.headers, body))
            except BadWebhook as error:
                self.send_error(401, explain=str(error))
            else:
                self.send_response(204)  # only now, so that a failure above is delivered again
                self.end_headers()

        def log_request(self, *_request: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 64  # deliveries come several at once
        daemon_threads = False  # the last of them is answered before the program ends

    return Server(("127.0.0.1", port), Handler)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("app", type=Path, help="a file with what `create_app` printed")
    parser.add_argument("names", nargs="+")
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--port", type=int, default=8100, help="of the app's webhook")
    parser.add_argument("--state", type=Path, default=Path("cup.sqlite3"))
    parser.add_argument("--table", type=json.loads, default=ONE_SLOW_ROUND, help="as JSON")
    options = parser.parse_args()
    made = json.loads(options.app.read_bytes())
    cup = Cup(App(options.url, made["key"]), options.names, options.table, options.state)
    with receiver(cup, made["webhook_secret"], options.port) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            cup.begin()
            cup.is_over.wait()
        finally:
            server.shutdown()
    print(f"{cup.names[cup.fact(f'winner {FINAL}')]} wins the cup")


if __name__ == "__main__":
    try:
        main()
    except (Error, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run it again to carry on.")
