"""The three daily challenges, and the feats in a match's events that they count."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import NamedTuple

from finalcard.engine import events as ev
from finalcard.engine.cards import COLOUR_OF, COLOURS, SYMBOL_OF, WILDS
from finalcard.engine.commands import PLAYER
from finalcard.engine.events import Fact

# A catch is among them because it opens its command, and so names the sender of the play after it.
JUDGED_EVENTS = (
    *(ev.SEAT_CAUGHT, ev.CARD_PLAYED, ev.CALL_MADE),
    *(ev.ROUND_ENDED, ev.MATCH_FINISHED, ev.SEAT_LEFT),
)
BIG_ROUND = 75


class Challenge(NamedTuple):
    feat: str
    goal: int
    title: str
    xp: int

    def progress(self, feats: Mapping[str, int]) -> int:
        return min(self.goal, feats.get(self.feat, 0))

    def is_done(self, feats: Mapping[str, int]) -> bool:
        return self.progress(feats) == self.goal


# One from each list, in turn. Their lengths share no factor, so a set returns only after 140 days.
# Past days' XP is worked out from these lists, so a change to them must apply from a date.
_ROTA = (
    (
        *(Challenge(colour, 10, f"Play 10 {colour} cards", 20) for colour in COLOURS),
        Challenge("cards", 40, "Play 40 cards", 20),
    ),
    (
        Challenge("skip", 5, "Play 5 Skips", 30),
        Challenge("wilds", 5, "Play 5 wilds", 30),
        Challenge("reverse", 5, "Play 5 Reverses", 30),
        Challenge("draw2", 5, "Play 5 Draw Twos", 30),
    ),
    (
        Challenge("wins", 1, "Win a match", 50),
        Challenge("rounds", 3, "Win 3 rounds", 50),
        Challenge("calls", 4, "Call Final Card 4 times", 50),
        Challenge("points", 300, "Score 300 points", 50),
        Challenge("matches", 3, "Finish 3 matches", 50),
        Challenge("big_rounds", 1, f"Win a round worth {BIG_ROUND} points or more", 50),
        Challenge("wins", 2, "Win 2 matches", 50),
    ),
)
_COUNTED = {challenge.feat for choices in _ROTA for challenge in choices}


def of_day(day: date) -> list[Challenge]:
    return [choices[day.toordinal() % len(choices)] for choices in _ROTA]


def xp_earned(day: date, feats: Mapping[str, int]) -> int:
    return sum(challenge.xp for challenge in of_day(day) if challenge.is_done(feats))


def feats_of(seat: int, events: Iterable[Fact]) -> dict[str, int]:
    """Cards and calls count only if the person sent them, not the timer or a stand-in."""
    feats: Counter[str] = Counter()
    sender = None
    for event in events:
        sender = event.data.get("by", sender)
        feats.update(dict(_feats_in(event, seat, own_move=sender == PLAYER)))
    return {feat: count for feat, count in feats.items() if count and feat in _COUNTED}


def _feats_in(event: Fact, seat: int, own_move: bool) -> Iterator[tuple[str, int]]:
    if own_move and (played := ev.read(event, ev.CARD_PLAYED)) and played["seat"] == seat:
        card = played["card"]
        yield "cards", 1
        yield "wilds" if card in WILDS else SYMBOL_OF[card], 1
        if colour := COLOUR_OF[card]:
            yield colour, 1
    elif own_move and (called := ev.read(event, ev.CALL_MADE)) and called["seat"] == seat:
        yield "calls", 1
    elif (ended := ev.read(event, ev.ROUND_ENDED)) and seat in ended["winners"]:
        yield "rounds", 1
        yield "points", ended["points"]
        yield "big_rounds", int(ended["points"] >= BIG_ROUND)
    elif finished := ev.read(event, ev.MATCH_FINISHED):
        yield "matches", 1
        yield "wins", int(seat in finished["winners"])
