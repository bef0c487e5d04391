"""Playing a day's match."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import NamedTuple
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import clock, limits
from finalcard.daily import days, origins
from finalcard.daily.models import Attempt
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS, Setup
from finalcard.matches import snapshots
from finalcard.matches.creating import Creator, Sitter, create_match
from finalcard.matches.stored import StoredMatch
from finalcard.players import profiles


class Started(NamedTuple):
    match: StoredMatch
    resumed: bool


@transaction.atomic
def start(
    player_id: UUID, on: date, bot_delay_ms: int = DEFAULT_BOT_DELAY_MS, origin: str | None = None
) -> Started:
    """The player's first attempt at that day if it is still running, or else a new attempt.

    With an `origin`, a new attempt counts against the player's and the address's quotas, and
    one at today's match is remembered as coming from there.
    """
    player = profiles.lock(player_id)  # so that two requests at once get one first attempt
    day = days.begin(on)
    first = Attempt.objects.filter(player=player, day=day, practice=False).first()
    if first and not (match := snapshots.load(first.match_id)).has_ended:
        return Started(match, resumed=True)
    practice = first is not None or days.has_ended(on)
    setup = replace(Setup.from_data(day.setup), bot_delay_ms=bot_delay_ms, practice=practice)
    match = create_match(
        setup,
        [Sitter() if level else Sitter(player.id, player.name) for level in setup.levels],
        None if origin is None else Creator(player.id, origin),
        seed=bytes(day.seed),
        sealed_until=days.end_of(on),
    )
    began = clock.parse(match.position.at)
    attempt = Attempt.objects.create(
        match_id=match.id, day=day, player=player, practice=practice, created_at=began
    )
    # An app's players all come from its server, wherever they are.
    if origin and not limits.is_app(origin) and not days.has_ended(on):
        origins.remember(attempt, player, origin)
    return Started(match, resumed=False)


def visible(on: date, player_id: UUID | None) -> QuerySet[Attempt]:
    """Until the day ends, only one's own: a running match's scores hint at the deal."""
    attempts = Attempt.objects.filter(day_id=on).select_related("player__user")
    if days.has_ended(on):
        return attempts
    return attempts.filter(player_id=player_id) if player_id else attempts.none()


def firsts(player_id: UUID | None, dates: Iterable[date]) -> dict[date, Attempt]:
    """The player's earliest attempt at each of these days, which is the ranked one if any is."""
    if player_id is None:
        return {}
    attempts = Attempt.objects.filter(player_id=player_id).order_by("practice", "created_at")
    return days.first_on_each(dates, attempts.select_related("player__user"))
