"""An analysis as one reader is told it. Names are looked up now, so the cache never holds one."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, TypedDict
from uuid import UUID

from finalcard.daily.models import Standing
from finalcard.engine.commands import LegalMove
from finalcard.engine.declaring import Id, only
from finalcard.matches import log
from finalcard.matches.stored import StoredMatch
from replays.analysis import summary
from replays.analysis.choices import choices
from replays.analysis.models import Split, Trace
from replays.analysis.summary import StoredSplit, Summary

ENOUGH_ATTEMPTS = 10  # fewer that took a line say too little of how it turns out


class FieldRound(summary.CountedRound):
    mine: Annotated[int | None, "The same, in your ranked attempt."]


class SplitExample(TypedDict):
    match: Id
    at: Annotated[int, "The position in that match, just before the move."]
    rank: int
    name: Annotated[str | None, "Null if they have just been erased."]


class SplitLine(TypedDict):
    move: LegalMove
    attempts: int
    share: float
    won: Annotated[int, "How many of them went on to win the round."]
    points: Annotated[int | None, "What those wins scored, on average."]
    few: Annotated[bool, f"Under {ENOUGH_ATTEMPTS} attempts: `won` is no trend."]
    example: Annotated[SplitExample, "The highest-placed attempt that made the move."]


class ShownSplit(TypedDict):
    position: Annotated[str, "The same in every attempt that had each card in this place."]
    round: int
    attempts: int
    lines: Annotated[list[SplitLine], "The commonest first."]
    par: Annotated[LegalMove | None, "Par's move, if par came here."]
    played: Annotated[LegalMove | None, "The move of this match, or else yours."]


class DaySplit(ShownSplit):
    table: summary.SplitTable


class MatchSplit(ShownSplit):
    at: Annotated[int, "The position in this match, just before the move."]


class DayField(summary.Overview):
    rounds: list[FieldRound]
    splits: Annotated[list[DaySplit], "The ten at which most left the commonest move."]


def of_day(result: Summary, own_match: UUID | None) -> DayField:
    traces = list(Trace.objects.filter(match_id=own_match)) if own_match else []
    winners = {trace.round: trace.winner for trace in traces}
    moves = {key: made["move"] for trace in traces for key, made in trace.choices.items()}
    names = _names_in(result["splits"])
    return {
        **only(summary.Overview, result),
        "rounds": [{**each, "mine": winners.get(each["round"])} for each in result["rounds"]],
        "splits": [
            {**_told(each, moves.get(each["position"]), result, names), "table": each["table"]}
            for each in result["splits"]
        ],
    }


def of_match(day: date, result: Summary, match: StoredMatch) -> list[MatchSplit]:
    """What the field did wherever two or more of it stood where this match's player did."""
    made = list(choices(log.entries(match.id), match.state.seed))
    found = Split.objects.filter(day=day, position__in=[each.position for each in made])
    shared = {split.position: summary.stored(split) for split in found}
    names = _names_in(shared.values())
    return [
        {**_told(shared[each.position], each.move, result, names), "at": each.at}
        for each in made
        if each.position in shared
    ]


def _names_in(splits: Iterable[StoredSplit]) -> dict[str, str]:
    examples = {line["example"]["match"] for split in splits for line in split["lines"]}
    return {
        str(standing.match_id): standing.player.public_name
        for standing in Standing.objects.filter(match__in=examples).select_related("player__user")
    }


def _told(
    split: StoredSplit, played: LegalMove | None, result: Summary, names: Mapping[str, str]
) -> ShownSplit:
    return {
        "position": split["position"],
        "round": split["round"],
        "attempts": split["attempts"],
        "lines": [_line(line, split["attempts"], names) for line in split["lines"]],
        "par": result["pars_moves"].get(split["position"]),
        "played": played,
    }


def _line(line: SplitLine, attempts: int, names: Mapping[str, str]) -> SplitLine:
    """Adds what a stored line lacks."""
    return {
        **line,
        "share": line["attempts"] / attempts,
        "few": line["attempts"] < ENOUGH_ATTEMPTS,
        "example": {**line["example"], "name": names.get(line["example"]["match"])},
    }
