"""What an ended match was worth to each player. It depends on that match and nothing else."""

from collections.abc import Iterable
from itertools import takewhile
from uuid import UUID

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine import giving_up, outcomes, seating
from finalcard.engine.outcomes import DRAW, LOSS, WIN
from finalcard.engine.state import ABANDONED, FINISHED
from finalcard.matches import log
from finalcard.matches.chain import Entry
from finalcard.matches.stored import StoredMatch
from finalcard.ratings.models import RatedSeat
from finalcard.records import challenges, conduct, xp
from finalcard.records.conduct import Conduct
from finalcard.records.models import Result


def of_match(
    match: StoredMatch, players: Iterable[UUID], may_rank: bool, needs_own_moves: bool = True
) -> list[Result]:
    seats = {player: match.seats_of(player)[0] for player in players}
    events: list[Entry] = []
    conducts: dict[int, Conduct] = {}
    if match.voided:  # perhaps because its log is damaged, so that is not read
        pass
    elif match.state.setup.daily and not any(match.state.moved_for):  # much the commonest kind
        events = log.entries(match.id, types=challenges.JUDGED_EVENTS)
    else:
        events = log.entries(match.id)
        if not match.state.setup.daily:  # there, any stand-in at all unranks it
            conducts = conduct.of_seats(match.state.seed, events, seats.values())
    found = []
    for player, seat in seats.items():
        found.append(result := _result(match, player, events, may_rank))
        moves, moved_for = match.state.moves[seat], match.state.moved_for[seat]
        result.by_stand_in = not seating.is_own_work(moves, moved_for)
        if played := conducts.get(seat):
            result.moves, result.moved_for = moves, moved_for
            result.chances, result.declined = played.chances, played.declined
            if needs_own_moves and result.by_stand_in:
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
        outcome=outcomes.of_seat(state, seat, match.voided) or DRAW,
    )
    if match.voided:
        return result
    # Earlier matches keep the records that they earned.
    is_judged = state.moved_for[seat] and giving_up.has_forfeits(state)
    by_stand_in = conduct.rounds_by_stand_in(events, seat) if is_judged else set()
    rounds = [
        ended["points"]
        for event in takewhile(lambda event: not _resigns(event, seat), events)
        if (ended := ev.read(event, ev.ROUND_ENDED))
        and seat in ended["winners"]
        and ended["round"] not in by_stand_in
    ]
    result.rounds_won, result.best_round = len(rounds), max(rounds, default=0)
    result.ranked = may_rank and not passed_to and not _is_unrated_forfeit(match, seat)
    forfeited = seat in state.resigned or (state.status == ABANDONED and result.outcome == LOSS)
    if result.ranked and not forfeited:
        won = result.outcome == WIN
        result.daily_win = won and state.setup.daily is not None
        result.points = state.scores[seat]
        result.xp = xp.for_match(state.status == FINISHED, won, len(rounds), result.points)
        result.feats = challenges.feats_of(seat, events)
    return result


def _is_unrated_forfeit(match: StoredMatch, seat: int) -> bool:
    """A friend could hand over any number of these, but not those that are rated."""
    rated = RatedSeat.objects.filter(match_id=match.id, number=seat).exclude(rivals=[])
    return match.state.ending == outcomes.FORFEIT and not rated.exists()


def _resigns(event: Entry, seat: int) -> bool:
    left = ev.read(event, ev.SEAT_LEFT)
    return bool(left and left["seat"] == seat and left.get("resigned"))
