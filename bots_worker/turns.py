"""What a worker does with a match that is due: bots' moves, timers, takeovers and settling."""

import time
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.conf import settings

from bots_worker import slow_tables
from bots_worker.policies.turns import HISTORY, next_command, timer_command
from finalcard.common import clock, metrics
from finalcard.engine import orders, seating
from finalcard.engine.commands import BOT, Command, Order
from finalcard.matches import playing, presence, settling, uptime, waking
from finalcard.matches.writing import Writer, write

# Bots with no delay play on in one transaction, but only this far, so that other tables get a turn.
MOST_STEPS, MOST_SECONDS = 32, 0.02
# After an outage, people get this long to come back before a match counts as idle.
IDLE_RESPITE = timedelta(hours=1)


def advance(match_id: UUID, version: int) -> None:
    """Does what is due. If the match has moved on since `version`, that write set its own wake."""
    writer = write(match_id, partial(_take_steps, version))
    match = writer.match
    if writer.added:
        if writer.added[0].data["by"] == BOT:
            table = "people" if seating.people(match.state) else "bots"
            late = clock.now() + match.ahead - writer.start.bots_due
            metrics.observe(metrics.BOT_LATENESS, table, late.total_seconds())
    elif match.has_ended and match.state.version == version:
        settling.settle(match_id)


def _take_steps(version: int, writer: Writer) -> None:
    if writer.match.state.version != version or writer.match.has_ended:
        return
    writer.looked = True
    until = time.monotonic() + MOST_SECONDS
    playing.give_up_erased(writer)
    for _ in range(MOST_STEPS):
        steps = () if writer.match.has_ended else _due(writer)
        for step in steps:
            writer.submit(step)
        if not steps or time.monotonic() > until:
            return


def _due(writer: Writer) -> Sequence[Command | Order]:
    match, now = writer.match, writer.now
    history = partial(writer.recent, HISTORY)
    if match.position.bots_due <= now and (command := next_command(match.state, history)):
        is_on_turn = command.seat == match.state.turn
        return [(is_on_turn and orders.for_lateness(match.state)) or command]
    person_on_turn = not seating.bot_level(match.state, match.state.turn)
    may_be_late = person_on_turn and (match.position.deadline or presence.matters(match))
    if not (waking.idle_at(match) <= now or may_be_late):
        return []
    # What follows costs a person something, so none of it happens while they cannot reach us.
    # All of it goes by one reading of the clock, which could jump between two.
    on_the_clock = now - match.ahead
    reach = uptime.reach(on_the_clock, seating.time_allowed(match.state))
    if reach is None:
        return []
    since, until = reach.since + match.ahead, reach.until + match.ahead  # in the log's terms
    if seating.is_slow(match.state) and (deadline := match.position.deadline):
        has_run_out = person_on_turn and deadline <= min(until, now)
        return [_end_of_slow_turn(writer, deadline, since)] if has_run_out else []
    if _is_idle(writer, since):
        return [Order("abandon", reason="idle")]
    if not person_on_turn:
        return []
    if absent := presence.absent_seats(match, reach.since, on_the_clock):
        return [Order("leave", seat, "absent") for seat in absent]
    if deadline := match.position.deadline:
        if clock.parse(match.position.clock_at) < since <= now:
            return [Order("restart_clock", reason="outage")]
        # Only a heartbeat after the deadline shows that a last-second move could have arrived.
        if deadline <= min(until, now):
            return [_for_lateness(writer)]
    return []


def _end_of_slow_turn(writer: Writer, deadline: datetime, since: datetime) -> Command | Order:
    match = writer.match
    if seconds := slow_tables.seconds_owed(match, deadline, writer.now, since):
        return Order("restart_clock", reason="outage", seconds=seconds)
    if _is_idle(writer, since) and slow_tables.is_deserted(match):
        return Order("abandon", reason="idle")
    return _for_lateness(writer)


def _for_lateness(writer: Writer) -> Command | Order:
    state = writer.match.state
    return orders.for_lateness(state) or timer_command(state, partial(writer.recent, HISTORY))


def _is_idle(writer: Writer, reachable_since: datetime) -> bool:
    respite = min(IDLE_RESPITE, timedelta(seconds=settings.IDLE_SECONDS))
    return waking.idle_at(writer.match) <= writer.now >= reachable_since + respite
