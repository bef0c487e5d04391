"""A tournament as the API shows it."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, TypedDict
from uuid import UUID

from api.records.rankings import Competitor, competitor
from finalcard.common import clock
from finalcard.common.names import all_told_apart
from finalcard.engine.declaring import OneOf, Time, Url
from finalcard.engine.options import OptionsData, RulesetName
from finalcard.engine.setup import Level
from finalcard.engine.state import Status
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.tournaments import formats, running, standings
from finalcard.tournaments.models import (
    RESULTS,
    SPARE,
    STATES,
    STATUSES,
    Entrant,
    Fixture,
    Tournament,
    in_play,
)
from finalcard.tournaments.standings import Line

TournamentStatus = Annotated[str, OneOf(STATUSES)]
EntrantState = Annotated[str, OneOf(STATES)]
FixtureResult = Annotated[str, OneOf(RESULTS)]


class TournamentStanding(TypedDict):
    entrant: Annotated[int, "The id of the entry."]
    name: str
    player: Annotated[Competitor | None, "Null for a house bot, and once erased."]
    level: Annotated[Level | None, "A house bot's."]
    state: EntrantState
    rank: Annotated[int, "Equals share a rank. Whoever is out comes after all who stayed."]
    played: int
    wins: int
    forfeits: Annotated[int, "Each is among `played`, and is no win."]
    score: Annotated[float, "The share of `played` that was won."]
    interval: Annotated[list[float], "The lowest and the highest of the score's 95% interval."]
    entropy: str | None


class TournamentEntry(TypedDict):
    entrant: int
    state: Annotated[EntrantState, "While it is `awaited`, you are dealt nothing until `…/ready`."]
    awaited_until: Annotated[Time | None, "You are out unless you are ready by then."]
    program: bool
    check_in: bool


class TournamentSummary(TypedDict):
    id: UUID
    url: Annotated[Url, "Its page, which is the invitation."]
    name: str
    status: TournamentStatus
    stopped: Annotated[bool, "No more matches are dealt, though the schedule had more."]
    listed: bool
    organiser: Competitor | None
    ruleset: RulesetName
    options: OptionsData
    seats: int
    matches: Annotated[int, "How many each entrant plays."]
    created_at: Time
    started_at: Time | None
    finished_at: Time | None
    me: Annotated[TournamentEntry | None, "Your own entry."]


class ShownTournament(TournamentSummary):
    places: Annotated[int, "How many entrants it has room for."]
    standings: list[TournamentStanding]
    leaders: Annotated[list[int], "The entrants who cannot be told apart from the first, with it."]
    verdict: Annotated[str, "The same, in words."]
    margin: Annotated[float, "About half the width of an interval, once all is played."]
    matches_needed: Annotated[int, "For each entrant, to tell apart scores that differ by 0.1."]
    advice: Annotated[str, "The last two, in words."]
    my_matches: Annotated[list[UUID], "Yours that are running."]
    commitment: Annotated[str, "The SHA-256 of `secret`."]
    secret: Annotated[str | None, "Every deal follows from it and the entropy. Shown at the end."]


class TournamentSeat(TypedDict):
    entrant: Annotated[int | None, "Null for a spare bot."]
    name: str
    result: Annotated[FixtureResult | None, "What the standings count. Null while it runs."]


class TournamentMatch(TypedDict):
    id: UUID
    number: int
    status: Status
    voided: bool
    annulled: Annotated[bool, "It was a walkover over entrants who then dropped out."]
    seats: list[TournamentSeat]
    replay_url: Url
    started_at: Time
    ended_at: Time | None


def summary(tournament: Tournament, own: Entrant | None, site: str) -> TournamentSummary:
    return {
        "id": tournament.id,
        "url": f"{site}#/tournament/{tournament.id}",
        "name": tournament.public_name,
        "status": tournament.status,
        "stopped": tournament.stopped,
        "listed": tournament.listed,
        "organiser": competitor(tournament.organiser) if tournament.organiser else None,
        "ruleset": tournament.ruleset,
        "options": tournament.setup.options.as_data(),
        "seats": tournament.seats,
        "matches": tournament.matches,
        "created_at": clock.stamp(tournament.created_at),
        "started_at": _stamp(tournament.started_at),
        "finished_at": _stamp(tournament.finished_at),
        "me": _entry(tournament, own) if own else None,
    }


def in_full(tournament: Tournament, player: UUID | None, site: str) -> ShownTournament:
    lines = standings.of(tournament)
    names, leaders = _names(lines), [line.entrant.id for line in standings.leaders(lines)]
    own = next(
        (each.entrant for each in lines if player and each.entrant.player_id == player), None
    )
    playing = in_play().filter(tournament=tournament, entrants__contains=[own.id]) if own else []
    return {
        **summary(tournament, own, site),
        "places": formats.places(tournament),
        "standings": [_standing(line, names[line.entrant.id]) for line in lines],
        "leaders": leaders,
        "verdict": standings.verdict(tournament, lines, [names[id] for id in leaders]),
        "margin": round(formats.margin(tournament), 4),
        "matches_needed": formats.matches_needed(tournament),
        "advice": formats.advice(tournament),
        "my_matches": [fixture.match_id for fixture in playing if fixture.match_id],
        "commitment": tournament.commitment,
        "secret": bytes(tournament.secret).hex() if tournament.secret else None,
    }


def match(fixture: Fixture, site: str) -> TournamentMatch:
    played = fixture.match
    assert played, "Only what has been dealt is listed."
    names = {seat.number: seat.name for seat in played.seats.all()}
    results = fixture.counted
    return {
        "id": played.id,
        "number": fixture.number,
        "status": played.status,
        "voided": played.voided,
        "annulled": fixture.annulled,
        "seats": [
            {
                "entrant": None if id == SPARE else id,
                "name": names[seat],
                "result": results[seat] if results else None,
            }
            for seat, id in enumerate(fixture.entrants)
        ],
        "replay_url": f"{site}replays/{played.id}",
        "started_at": clock.stamp(played.created_at),
        "ended_at": _stamp(played.ended_at),
    }


def _entry(tournament: Tournament, own: Entrant) -> TournamentEntry:
    return {
        "entrant": own.id,
        "state": own.state,
        "awaited_until": _stamp(running.awaited_until(tournament, own)),
        "program": own.program,
        "check_in": own.check_in,
    }


def _standing(line: Line, name: str) -> TournamentStanding:
    entrant = line.entrant
    return {
        "entrant": entrant.id,
        "name": name,
        "player": competitor(entrant.player) if entrant.player else None,
        "level": entrant.level,
        "state": line.state,
        "rank": line.rank,
        "played": line.played,
        "wins": line.wins,
        "forfeits": line.forfeits,
        "score": line.score,
        "interval": list(line.interval),
        "entropy": entrant.entropy,
    }


def _names(lines: Sequence[Line]) -> dict[int, str]:
    """Of those that look alike, a house bot or else the first to join keeps the name as it is."""
    entrants = sorted((line.entrant for line in lines), key=lambda each: (not each.level, each.id))
    names = [each.player.public_name if each.player else each.name for each in entrants]
    apart = all_told_apart(name or ERASED_NAME for name in names)
    return {entrant.id: name for entrant, name in zip(entrants, apart, strict=True)}


def _stamp(at: datetime | None) -> str | None:
    return clock.stamp(at) if at else None
