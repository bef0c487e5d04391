"""Adds a day's traces up. Postgres does the counting, so memory does not grow with the field."""

import math
from datetime import date, timedelta
from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.db.models import Count, F, QuerySet

from finalcard.common import db
from finalcard.daily import standings
from finalcard.daily.days import SEAT
from finalcard.daily.models import Standing
from finalcard.engine import events as ev
from finalcard.engine.cards import Card, Colour
from finalcard.engine.commands import LegalMove
from finalcard.engine.declaring import Id
from finalcard.engine.visibility import table
from finalcard.matches import log
from finalcard.matches.stored import StoredMatch
from replays.analysis import field
from replays.analysis.choices import choices
from replays.analysis.models import Split, Trace

BANDS, BIGGEST_SPLITS = 10, 10

# Each line is shown by the highest-placed attempt that took it.
_SPLIT_ROUND = """
    WITH places AS (
        SELECT match_id, rank() OVER (ORDER BY merit DESC) AS rank
        FROM analysis_trace WHERE day = %(day)s AND round = 1
    ), made AS (
        SELECT key AS position, value->'move' AS move, value->'at' AS at, match_id, rank, points,
            winner = %(seat)s AS won,
            row_number() OVER (PARTITION BY key, value->'move' ORDER BY rank, match_id) = 1 AS leads
        FROM analysis_trace JOIN places USING (match_id), jsonb_each(choices)
        WHERE day = %(day)s AND round = %(round)s
    ), lines AS (
        SELECT position, count(*) AS attempts, min(rank) AS rank, jsonb_build_object(
            'move', move,
            'attempts', count(*),
            'won', count(*) FILTER (WHERE won),
            'points', round(avg(points) FILTER (WHERE won)),
            'example', jsonb_agg(jsonb_build_object('match', match_id, 'at', at, 'rank', rank))
                FILTER (WHERE leads) -> 0
        ) AS line
        FROM made GROUP BY position, move
    )
    INSERT INTO analysis_split (day, position, round, attempts, dissent, lines)
    SELECT %(day)s, position, %(round)s, sum(attempts), sum(attempts) - max(attempts),
        jsonb_agg(line ORDER BY attempts DESC, rank)
    FROM lines GROUP BY position HAVING sum(attempts) > 1
"""


class Par(TypedDict):
    match: Annotated[Id, "Expert, in the player's seat. It is in no standings."]
    won: bool
    score: int
    rounds: int
    beaten_by: Annotated[int, "How many of the field did better."]


class ScoreBand(TypedDict):
    least: int
    most: Annotated[int | None, "Null for the last band, which is the wins."]
    attempts: int


class SplitTable(TypedDict):
    top: Card
    colour: Colour
    hand: list[Card]
    drawn: Card | None
    cards: Annotated[list[int], "How many each seat holds."]


class CountedRound(TypedDict):
    round: int
    attempts: Annotated[int, "How many played this round."]
    wins: Annotated[list[int], "How often each seat won it."]
    par: Annotated[int | None, "The seat that won it in par's match."]


class StoredSplit(TypedDict):
    position: str
    round: int
    attempts: int
    lines: list[Any]  # as `_SPLIT_ROUND` writes them


class BigSplit(StoredSplit):
    table: SplitTable


class Overview(TypedDict):
    par: Par
    seats: Annotated[list[str], "Their names, in par's match."]
    attempts: Annotated[int, "The size of the field: the people in the standings."]
    bands: list[ScoreBand]


class Summary(Overview):
    pars_moves: dict[str, LegalMove]
    rounds: list[CountedRound]
    splits: list[BigSplit]


def summarise(day: date, par: StoredMatch) -> Summary:
    """Also stores the day's splits afresh, so call it in a transaction."""
    state, entries = par.state, log.entries(par.id)
    rounds = _rounds(day, state.seats)
    Split.objects.filter(day=day).delete()
    for number in rounds:
        db.query(_SPLIT_ROUND, {"day": day, "round": number, "seat": SEAT})
    counted = Standing.objects.filter(match_id__in=field.traced(day).values("match_id"))
    won, score = SEAT in state.winners, state.scores[SEAT]
    pars_best = standings.merit(won, score, state.round, timedelta(days=1))
    biggest = Split.objects.filter(day=day, dissent__gt=0).order_by(
        "-dissent", "-attempts", "round", "position"
    )
    pars_winners = {
        ended["round"]: ended["winner"]
        for entry in entries
        if (ended := ev.read(entry, ev.ROUND_ENDED))
    }
    return {
        "par": {
            "match": str(par.id),
            "won": won,
            "score": score,
            "rounds": state.round,
            "beaten_by": counted.filter(merit__gt=pars_best).count(),
        },
        "pars_moves": {each.position: each.move for each in choices(entries, state.seed)},
        "seats": par.names,
        "attempts": counted.count(),
        "bands": _bands(counted, state.options.target_score),
        "rounds": [
            {"round": number, "attempts": sum(wins), "wins": wins, "par": pars_winners.get(number)}
            for number, wins in rounds.items()
        ],
        "splits": [
            {**stored(split), "table": _table(split, state.seed)}
            for split in biggest[:BIGGEST_SPLITS]
        ],
    }


def stored(split: Split) -> StoredSplit:
    return {
        "position": split.position,
        "round": split.round,
        "attempts": split.attempts,
        "lines": split.lines,
    }


def _rounds(day: date, seats: int) -> dict[int, list[int]]:
    """By round, how often each seat won it."""
    rounds: dict[int, list[int]] = {}
    counts = Trace.objects.filter(day=day).values_list("round", "winner").annotate(n=Count("*"))
    for number, winner, count in counts.order_by("round"):
        rounds.setdefault(number, [0] * seats)[winner] = count
    return rounds


def _bands(counted: QuerySet[Standing], target: int) -> list[ScoreBand]:
    """The losses by score, and then the wins. Whoever reaches the target has won."""
    width = max(1, math.ceil(target / BANDS))
    by_band = counted.filter(won=False).annotate(band=F("score") / width).values_list("band")
    losses = dict(by_band.annotate(n=Count("*")).order_by())
    bands: list[ScoreBand] = [
        {"least": n, "most": min(n + width, target) - 1, "attempts": losses.get(n // width, 0)}
        for n in range(0, target, width)
    ]
    return [*bands, {"least": target, "most": None, "attempts": counted.filter(won=True).count()}]


def _table(split: Split, seed: bytes) -> SplitTable:
    example = split.lines[0]["example"]
    state = log.position_at(UUID(example["match"]), seed, example["at"]).state
    view = table(state, SEAT, mid_command=True)
    hand = view["seats"][SEAT]["hand"]
    assert view["top"] and view["colour"] and hand, "A choice is made during a round."
    return {
        "top": view["top"],
        "colour": view["colour"],
        "hand": hand,
        "drawn": view["drawn"],
        "cards": [seat["cards"] for seat in view["seats"]],
    }
