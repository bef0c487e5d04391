"""An analysis as one reader is told it. Names are looked up now, so the cache never holds one."""

from collections.abc import Mapping
from datetime import date
from typing import Any
from uuid import UUID

from finalcard.daily.models import Standing
from finalcard.matches import log
from finalcard.matches.stored import StoredMatch
from replays.analysis import summary
from replays.analysis.choices import choices
from replays.analysis.models import Split, Trace

ENOUGH_ATTEMPTS = 10  # fewer that took a line say too little of how it turns out


def of_day(result: Mapping[str, Any], own_match: UUID | None) -> dict[str, Any]:
    traces = list(Trace.objects.filter(match_id=own_match)) if own_match else []
    winners = {trace.round: trace.winner for trace in traces}
    moves = {key: made["move"] for trace in traces for key, made in trace.choices.items()}
    return {
        **{name: result[name] for name in ("par", "seats", "attempts", "bands")},
        "rounds": [each | {"mine": winners.get(each["round"])} for each in result["rounds"]],
        "splits": _told(
            [each | {"played": moves.get(each["position"])} for each in result["splits"]], result
        ),
    }


def of_match(day: date, result: Mapping[str, Any], match: StoredMatch) -> list[dict[str, Any]]:
    """What the field did wherever two or more of it stood where this match's player did."""
    made = list(choices(log.entries(match.id), match.state.seed))
    found = Split.objects.filter(day=day, position__in=[each.position for each in made])
    shared = {split.position: summary.stored(split) for split in found}
    splits = [
        shared[each.position] | {"at": each.at, "played": each.move}
        for each in made
        if each.position in shared
    ]
    return _told(splits, result)


def _told(splits: list[dict[str, Any]], result: Mapping[str, Any]) -> list[dict[str, Any]]:
    examples = {line["example"]["match"] for split in splits for line in split["lines"]}
    names = {
        str(standing.match_id): standing.player.public_name
        for standing in Standing.objects.filter(match__in=examples).select_related("player__user")
    }

    def told(line: dict[str, Any], attempts: int) -> dict[str, Any]:
        return line | {
            "share": round(line["attempts"] / attempts, 3),
            "few": line["attempts"] < ENOUGH_ATTEMPTS,
            "example": line["example"] | {"name": names.get(line["example"]["match"])},
        }

    return [
        split
        | {
            "lines": [told(line, split["attempts"]) for line in split["lines"]],
            "par": result["pars_moves"].get(split["position"]),
        }
        for split in splits
    ]
