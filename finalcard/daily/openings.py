"""A fingerprint of an attempt's first moves, by which others that began alike can be looked up."""

import hashlib
from collections.abc import Iterable

from finalcard.daily.models import Attempt
from finalcard.engine.commands import PLAYER, TURN_MOVES, Move
from finalcard.engine.events import Fact, opens_command
from finalcard.matches import log
from finalcard.matches.stored import StoredMatch

MOVES, WITHIN_EVENTS = 40, 1000


def own_move(event: Fact) -> Move | None:
    """The move that the event opens, if the attempt's player made it. A call is no move."""
    if not opens_command(event) or event.data["by"] != PLAYER:
        return None
    command = event.data["command"]
    move = Move(command["type"], command.get("card"), command.get("colour"))
    return move if move.type in TURN_MOVES else None


def fingerprint(events: Iterable[Fact]) -> str | None:
    moves = [tuple(move) for event in events if (move := own_move(event))][:MOVES]
    return hashlib.sha256(repr(moves).encode()).hexdigest()[:24] if len(moves) == MOVES else None


def note(match: StoredMatch) -> None:
    opening = fingerprint(log.entries(match.id, through=WITHIN_EVENTS))
    Attempt.objects.filter(match_id=match.id).update(opening=opening)
