"""What an ended match was worth to each player. It depends on that match's log and nothing else."""

from collections.abc import Iterable
from itertools import takewhile
from uuid import UUID

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.state import ABANDONED, FINISHED
from finalcard.matches import log
from finalcard.matches.chain import Entry
from finalcard.matches.stored import StoredMatch
from finalcard.records import challenges, conduct, xp
from finalcard.records.conduct import Conduct
from finalcard.records.models import DRAW, LOSS, WIN, Result


def outcome(match: StoredMatch, seat: int) -> str | None:
    """None while the match runs."""
    state = match.state
    if not match.has_ended:
        return None
    if match.voided:
        return DRAW
    if state.status == FINISHED:
        return WIN if seat in state.winners and seat not in state.resigned else LOSS
    [abandoned] = log.entries(match.id, after=state.version - 1, through=state.version)
    return LOSS if seat in ev.data_of(abandoned, ev.MATCH_ABANDONED)["losers"] else DRAW


def of_match(
    match: StoredMatch, players: Iterable[UUID], may_rank: bool, needs_own_moves: bool = True
) -> list[Result]:
    seats = {player: match.seats_of(player)[0] for player in players}
    events: list[Entry] = []
    conducts: dict[int, Conduct] = {}
    if match.voided:  # perhaps because its log is damaged, so that is not read
        pass
    elif match.state.setup.daily:  # it has no timer, and any stand-in at all unranks it
        events = log.entries(match.id, types=challenges.JUDGED_EVENTS)
    else:
        events = log.entries(match.id)
        conducts = conduct.of_seats(match.state.seed, events, seats.values())
    found = []
    for player, seat in seats.items():
        found.append(result := _result(match, player, events, may_rank))
        if played := conducts.get(seat):
            result.moves, result.moved_for = played.moves, played.moved_for
            result.chances, result.declined = played.chances, played.declined
            if needs_own_moves and not conduct.is_own_work(played.moves, played.moved_for):
                result.ranked, result.points, result.xp = False, 0, 0
    return found


def _result(match: StoredMatch, player: UUID, events: list[Entry], may_rank: bool) -> Result:
    state = match.state
    seat, *passed_to = match.seats_of(player)  # in Pass and Play, the first seat is one's own
    result = Result(
        match_id=match.id,
        player_id=player,
        ruleset=state.setup.ruleset,
        ended_on=clock.parse(match.position.at).date(),
        outcome=outcome(match, seat) or DRAW,
    )
    if match.voided:
        return result
    rounds = [
        ended["points"]
        for event in takewhile(lambda event: not _resigns(event, seat), events)
        if (ended := ev.read(event, ev.ROUND_ENDED)) and seat in ended["winners"]
    ]
    result.rounds_won, result.best_round = len(rounds), max(rounds, default=0)
    result.ranked = may_rank and not passed_to
    forfeited = seat in state.resigned or (state.status == ABANDONED and result.outcome == LOSS)
    if result.ranked and not forfeited:
        won = result.outcome == WIN
        result.daily_win = won and state.setup.daily is not None
        result.points = state.scores[seat]
        result.xp = xp.for_match(state.status == FINISHED, won, len(rounds), result.points)
        result.feats = challenges.feats_of(seat, events)
    return result


def _resigns(event: Entry, seat: int) -> bool:
    left = ev.read(event, ev.SEAT_LEFT)
    return bool(left and left["seat"] == seat and left.get("resigned"))
