"""Noting, as a pool's match begins, each seat's rating and the rivals who count for it."""

from collections.abc import Sequence
from uuid import UUID

from finalcard.common import clock, db
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch
from finalcard.ratings import counting, current
from finalcard.ratings.models import RatedSeat

# Matches that are still running are included, so starting many at once gains nothing.
_RECENT = """
    SELECT sitter, ARRAY(
        SELECT player_id FROM ratings_ratedseat
        WHERE match_id = own.match_id AND number = ANY(own.rivals)
    )
    FROM unnest(%(players)s::uuid[]) sitter, LATERAL (
        SELECT match_id, rivals FROM ratings_ratedseat seat
        WHERE player_id = sitter AND pool = %(pool)s AND cardinality(rivals) > 0
            AND NOT (SELECT voided FROM matches_match WHERE id = seat.match_id)
        ORDER BY created_at DESC LIMIT %(most)s
    ) own
"""


def note(match: StoredMatch) -> None:
    """Only a table that is wholly of people, or wholly of programs, is rated."""
    players = [holder for holder in match.holders if holder]
    kinds = {match.details_of(seat).program for seat in range(match.state.seats)}
    if len(set(players)) < match.state.seats or len(kinds) > 1:
        return
    pool = Match.objects.values_list("pool", flat=True).get(id=match.id)
    skills, recent = current.skills(pool, players), _recent(pool, players)
    seats = []
    for number, player in enumerate(players):
        objections = {
            seat: counting.objection(player, rival, recent)
            for seat, rival in enumerate(players)
            if seat != number
        }
        seats.append(
            RatedSeat(
                match_id=match.id,
                number=number,
                player_id=player,
                pool=pool,
                created_at=clock.now(),
                rivals=[seat for seat, objection in objections.items() if not objection],
                objection=next(filter(None, objections.values()), ""),
                **skills[player]._asdict(),
            )
        )
    RatedSeat.objects.bulk_create(seats)


def _recent(pool: str, players: Sequence[UUID]) -> dict[UUID, list[set[UUID]]]:
    recent: dict[UUID, list[set[UUID]]] = {player: [] for player in players}
    values = {"players": players, "pool": pool, "most": counting.RECENT}
    for player, rivals in db.query(_RECENT, values):
        recent[player].append(set(rivals))
    return recent
