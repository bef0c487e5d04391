"""Plays one match to 500 against three bots over REST, and saves its export.

uv run examples/play.py [http://127.0.0.1:8000] [match.json]
"""

import json
import shlex
import sys
from pathlib import Path

from finalcard_client import Client, NoAnswer
from finalcard_client.types import LegalMove, View


def bot(view: View) -> LegalMove:
    return view["legal"][0]  # plays come first


def main(address: str = "http://127.0.0.1:8000", export: str = "match.json") -> None:
    try:
        me = Client.guest(address, "Example", patience=30)
        view = me.play(bot, me.create_match(bot_delay_ms=0))
    except NoAnswer:
        sys.exit(f"No answer from {address.rstrip('/')}/api/v1/. Is `manage.py up` running?")

    for number, seat in enumerate(view["seats"]):
        print(f"{seat['name']:10}{seat['score']:5}{'  wins' if number in view['winners'] else ''}")
    Path(export).write_text(json.dumps(me.export(view["id"]), separators=(",", ":")))
    key = next(me.pages("/keys"))["public_key"]
    print(f"Verify: uv run manage.py verify {shlex.quote(export)} --key {key}")
    print(f"Replay: {me.url}/replays/{view['id']}")


if __name__ == "__main__":
    main(*sys.argv[1:])
