"""A bot that plays many matches at once from one stream, and downloads them as training data.

uv run examples/bot.py [--url http://127.0.0.1:8000] [--matches 20] [--output matches.ndjson]
"""

import argparse
import json
import sys
from pathlib import Path

from finalcard_client import Client, Error
from finalcard_client.types import LegalMove, View


def bot(view: View) -> LegalMove:
    """Stays in the colour of which it holds the most, and keeps its wilds for last."""
    assert view["seat"] is not None
    colours = [card.partition("-")[0] for card in view["seats"][view["seat"]]["hand"] or ()]

    def worth(move: LegalMove) -> tuple[bool, bool, int]:
        colour = move.get("colour") or move.get("card", "").partition("-")[0]
        return move["type"] == "play", "colour" not in move, colours.count(colour)

    return max(view["legal"], key=worth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--url", default="http://127.0.0.1:8000")
    parser.add_argument("--matches", type=int, default=20, help="how many to play in all")
    parser.add_argument("--at-once", type=int, default=20, help="a player may have 100 running")
    parser.add_argument("--output", type=Path, default=Path("matches.ndjson"))
    options = parser.parse_args()
    if min(options.matches, options.at_once) < 1:
        parser.error("--matches and --at-once are at least 1")
    me = Client.guest(options.url, "Example bot")

    def deal() -> None:
        me.create_match(
            seats=[{"kind": "human"}, {"level": "smart"}],
            options={"target_score": 0},  # one round
            bot_delay_ms=0,
        )

    with options.output.open("w", encoding="utf-8") as output:
        for _ in range(min(options.matches, options.at_once)):
            deal()
        wins = 0
        for ended, view in enumerate(me.play_all(bot), 1):
            wins += view["seat"] in view["winners"]
            if ended + options.at_once <= options.matches:
                deal()
        print(f"Won {wins} of {options.matches} against Smart.")
        output.writelines(f"{json.dumps(export)}\n" for export in me.exports())
    print(f"Saved them in {options.output}, one export a line.")


if __name__ == "__main__":
    try:
        main()
    except (Error, OSError) as error:
        sys.exit(str(error))
