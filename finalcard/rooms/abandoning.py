"""Abandoning pools' matches: the longer wait of whoever keeps doing it, and tables left empty."""

from datetime import timedelta
from uuid import UUID

from finalcard.common import clock, db
from finalcard.engine.state import PLAYING, State
from finalcard.matches import deserted, snapshots
from finalcard.matches.models import Match

REMEMBERED_FOR, MATCHES_REMEMBERED = timedelta(hours=24), 10
FORGIVEN = 1  # anyone's connection may drop
FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=30), timedelta(minutes=10)

# A match that is still running counts too, since its seat may have been given up already.
_LATEST = """
    SELECT seat.match_id, seat.number
    FROM matches_seat seat JOIN matches_match match ON match.id = seat.match_id
    WHERE seat.player_id = %(player)s AND seat.created_at > %(since)s
        AND match.pool <> '' AND NOT match.voided
    ORDER BY seat.created_at DESC LIMIT %(most)s
"""


def wait_for(player: UUID) -> timedelta:
    values = {"player": player, "since": clock.now() - REMEMBERED_FOR, "most": MATCHES_REMEMBERED}
    seats = dict(db.query(_LATEST, values))
    matches = filter(None, snapshots.read_all(list(seats)))
    count = sum(_abandoned(match.state, seats[match.id]) for match in matches) - FORGIVEN
    return min(FIRST_WAIT * 2 ** (count - 1), LONGEST_WAIT) if count > 0 else timedelta(0)


def end_deserted_matches() -> None:
    """Or each would be listed as live, and keep its players from the pools, for a day."""
    running = Match.objects.filter(public=True, status=PLAYING).exclude(pool="")
    deserted.end_overdue(running.values_list("id", flat=True))


def _abandoned(state: State, seat: int) -> bool:
    """Resigning a duel keeps nobody waiting, and leaves nobody to play on against a bot."""
    if seat in state.excused or seat not in state.away:
        return False
    return state.seats > 2 or seat in state.timed_out or seat not in state.resigned
