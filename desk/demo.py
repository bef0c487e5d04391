"""Fills an empty instance with past Daily Matches and things to rule on, all by labelled bots."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from random import Random
from typing import NamedTuple
from uuid import UUID

from bots_worker import turns
from bots_worker.policies.sight import Memories, sight_of
from bots_worker.policies.turns import HISTORY, POLICIES, next_command
from desk.cases import disputes, reports
from desk.cheating import acting, planting
from desk.models import DISPUTE, Case
from finalcard.common import clock
from finalcard.daily import attempts, days
from finalcard.engine import events as ev
from finalcard.engine.commands import CALL, Command
from finalcard.engine.decide import decide
from finalcard.engine.setup import LEVELS, Setup
from finalcard.matches import playing, snapshots
from finalcard.matches.chain import Entry
from finalcard.matches.models import Match
from finalcard.matches.writing import Writer, writing
from finalcard.players.models import Player
from finalcard.rooms import chat, hosting, membership
from finalcard.rooms.access import Visitor

THINKING, LATE_BY = timedelta(milliseconds=2400), timedelta(milliseconds=212)
CLAIM = "I called in time and still drew two. (A demo bot raised this dispute.)"
SCOUTED_DAYS_AGO = 2
PLAYING_HOURS = timedelta(hours=20)  # in which the field begins, so that it ends on its day
# Who says it, the host being 0, and what. The host's last line is the one that is reported.
CHAT = (
    (1, "Good evening, all."),
    (2, "This is my first game, so be gentle."),
    (0, "Beginners are a waste of a seat. Get lost, idiot."),
    (1, "There is no call for that."),
)


class Entrant(NamedTuple):
    """A bot's policy in the seat that a person would have."""

    player: Player
    level: str


def is_empty() -> bool:
    return not Match.objects.exists()


def fill(past_days: int) -> Iterator[UUID]:
    """Plays and settles each match, and yields its id. Yesterday's come first."""
    entrants = [
        Entrant(Player.objects.create(name=f"{level.title()} demo bot", demo=True), level)
        for level in LEVELS
    ]
    for ago in range(1, past_days + 1):
        for hour, entrant in enumerate(entrants, 9):
            yield _attempt(entrant, days.today() - timedelta(days=ago), hour)


def field(size: int) -> Iterator[UUID]:
    """More attempts at yesterday's match, by bots that stray from their levels as people might."""
    day = days.begin(days.today() - timedelta(days=1))
    setup, midnight = Setup.from_data(day.setup), datetime.combine(day.date, time(), UTC)
    for number in range(size):
        chance, at = Random(number), midnight + PLAYING_HOURS * number / size
        acted = acting.play(setup, bytes(day.seed), {days.SEAT: acting.anybody(chance)}, chance, at)
        player = Player.objects.create(name=f"Field demo bot {number + 1}", demo=True)
        with clock.stopped_at(at):
            match_id = attempts.start(player.id, day.date).match.id
        yield planting.store(match_id, acted)


def reported_message() -> Case:
    """A room whose host has been rude, and two reports of it."""
    players = [
        Player.objects.create(name=f"{manner} demo bot", demo=True)
        for manner in ("Rude", "Polite", "New")
    ]
    host, *guests = visitors = [Visitor(player.id, player.name, "demo") for player in players]
    code = hosting.open_room(host, {}).code
    for guest in guests:
        membership.join(code, guest)
    last_of = {who: chat.say(code, visitors[who], text).seq for who, text in CHAT}
    for guest in guests:
        case = reports.of_message(guest, "The host insults beginners.", code, last_of[0]).case
    return case


def cheats() -> tuple[date, Player]:
    """The day of a scouted Daily Match, and a farmed account. Nobody has complained of either."""
    day = days.today() - timedelta(days=SCOUTED_DAYS_AGO)
    planting.scouted_daily(day, "Scouting demo bot", demo=True)
    return day, planting.farmed_account("Farming demo bot", demo=True).cheat


def _attempt(entrant: Entrant, day: date, hour: int) -> UUID:
    with clock.stopped_at(datetime.combine(day, time(hour), UTC)):
        match_id = attempts.start(entrant.player.id, day).match.id
    # Until there is a dispute, each entrant leaves out the call, in the hope of being caught.
    is_disputed = Case.objects.filter(kind=DISPUTE).exists()
    if catch := _play(match_id, entrant, until_caught=not is_disputed):
        _call_too_late(match_id, entrant.player.id, catch)
        _play(match_id, entrant, until_caught=False)
    turns.advance(match_id, snapshots.load(match_id).state.version)
    return match_id


def _play(match_id: UUID, entrant: Entrant, *, until_caught: bool) -> Entry | None:
    """Plays to the end, or returns the catch that it stopped at."""
    memories: Memories = {}
    with writing(match_id) as writer:
        while not writer.match.has_ended:
            command, at = _next(writer, entrant.level, memories)
            if until_caught and command.seat == days.SEAT:
                command = command._replace(call=False)
            decision = decide(writer.match.state, command)
            writer.accept(decision, clock.stamp(at))
            first = writer.added[-len(decision.events)]
            if until_caught and first.type == ev.SEAT_CAUGHT:
                return first
    return None


def _next(writer: Writer, level: str, memories: Memories) -> tuple[Command, datetime]:
    state, due = writer.match.state, writer.match.position.bots_due
    history = partial(writer.recent, HISTORY)
    if command := next_command(state, history, memories):
        return command, max(due, clock.parse(writer.match.position.at))
    choice = POLICIES[state.setup.bots_version][level](
        sight_of(state, days.SEAT, history, memories)
    )
    assert choice is not None, "a seat on turn never declines"
    return Command(days.SEAT, choice.move, choice.call), due + THINKING


def _call_too_late(match_id: UUID, player: UUID, catch: Entry) -> None:
    with clock.stopped_at(clock.parse(catch.at) + LATE_BY):
        try:
            playing.send_command(match_id, player, CALL)
        except playing.Refused as refused:
            refused.journal(dict(CALL.as_data()), clock.now())
        disputes.raise_dispute(match_id, player, catch.seq + 1, CLAIM)
