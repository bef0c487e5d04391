"""Where each seat came in an ended match, as a rating takes it."""

from finalcard.engine import outcomes
from finalcard.engine.seating import is_own_work
from finalcard.engine.state import State
from finalcard.ratings.skill import GAVE_UP, LOST, WON


def of_seats(state: State) -> dict[int, int]:
    return {
        seat: GAVE_UP if gave_up(state, seat) else LOST if seat in state.losers else WON
        for seat in range(state.seats)
    }


def gave_up(state: State, seat: int) -> bool:
    """Leaving the match to a stand-in or the timer is giving up too, whatever they make of it."""
    if seat in state.resigned:
        return True
    if state.ending == outcomes.FORFEIT:  # its rivals went first
        return False
    return seat in state.away or not is_own_work(state.moves[seat], state.moved_for[seat])
