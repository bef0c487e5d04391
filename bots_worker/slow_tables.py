"""What happens when a turn at a slow table runs out."""

import math
from datetime import datetime, timedelta

from finalcard.common import clock
from finalcard.engine import seating
from finalcard.engine.commands import TIMER
from finalcard.matches import log, uptime
from finalcard.matches.position import STARTS_CLOCK
from finalcard.matches.stored import StoredMatch

# However short an outage was, it may have turned away a move that was made at the last minute.
RESPITE = timedelta(minutes=10)
LEAST_GIVEN_BACK = timedelta(minutes=1)
EVENTS_JUDGED = 1000  # many laps of the largest table


def seconds_owed(match: StoredMatch, deadline: datetime, now: datetime, since: datetime) -> int:
    """What outages took from this turn. The last of them ended at `since`."""
    state = match.state
    started = log.entries(match.id, state.round_seq, state.version, types=STARTS_CLOCK)[-1]
    lost = uptime.lost_between(clock.parse(started.at) - match.ahead, deadline - match.ahead)
    owed = max(lost if lost >= LEAST_GIVEN_BACK else timedelta(), since + RESPITE - now)
    return min(math.ceil(owed.total_seconds()), seating.turn_length(state))


def is_deserted(match: StoredMatch) -> bool:
    """Since a person last moved, the timer has finished a turn for everyone at the table."""
    state, position = match.state, match.position
    lapsed = {
        entry.data["command"]["seat"]
        for entry in log.entries(match.id, state.version - EVENTS_JUDGED, state.version)
        if entry.data.get("by") == TIMER and position.person_at < entry.at <= position.clock_at
    }
    return lapsed.union(state.away).issuperset(seating.people(state))
