"""Where this process last saw each running match. A move is tried on that, which saves a read.

It may be stale: nothing decided on one stands until the database has confirmed its basis.
"""

import threading
from collections import OrderedDict
from uuid import UUID

from finalcard.engine import seating
from finalcard.matches.stored import StoredMatch

MOST_KEPT = 4096

_lock = threading.Lock()
_matches: OrderedDict[UUID, StoredMatch] = OrderedDict()


def remember(match: StoredMatch) -> None:
    state = match.state
    # A bot on turn will move in another process before any person is likely to.
    worth_keeping = match.basis and not match.has_ended and not seating.bot_level(state, state.turn)
    with _lock:
        _matches.pop(match.id, None)
        if worth_keeping:
            _matches[match.id] = match
            if len(_matches) > MOST_KEPT:
                _matches.popitem(last=False)


def recall(match_id: UUID) -> StoredMatch | None:
    return _matches.get(match_id)
