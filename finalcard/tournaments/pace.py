"""When a match may be dealt: never so that an entrant meets a rate limit, or other tables wait."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Q

from finalcard.common import clock, limits
from finalcard.matches import waking
from finalcard.tournaments import formats
from finalcard.tournaments.models import SPARE, Entrant, Fixture, Tournament

MOST_AT_ONCE = 8  # for a program, over all its tournaments

# A move takes a view and a command, and a match a few requests more. A class shares an address.
_WINDOW = timedelta(seconds=limits.REQUESTS.seconds)
MOVES_FOR_A_PLAYER = limits.REQUESTS.most * 2 // 5
MOVES_FOR_A_TOURNAMENT = limits.ADDRESS_REQUESTS.most * 9 // 20

# The load of all tournaments, in matches at full speed. A slower one counts for its share of that.
# On two cores, a load of 6 plays 1.5 times as fast, but triples another table's wait.
MOST_LOAD, MOST_LOAD_WHEN_BUSY = 3, 1
FULL_SPEED = 80  # events a second
TOO_NEW_TO_TELL = timedelta(seconds=1)


class Pace:
    """What is in play just now, and what was lately. `add` keeps it true while dealing."""

    def __init__(self, tournament: Tournament, entrants: Mapping[int, Entrant]) -> None:
        self._entrants, self._moves_a_seat = entrants, formats.moves_a_seat(tournament)
        self._playing, self._moves = Counter[int](), Counter[int]()
        self._all_moves, self._turn = 0, formats.turn_length(tournament)
        self._quickest: dict[int, timedelta] = {}  # from one move of theirs to the next
        now, loads = clock.now(), dict.fromkeys([tournament.id], 0.0)
        rows = Fixture.objects.filter(
            Q(ended_at=None) | Q(ended_at__range=(now - _WINDOW, now)), started_at__isnull=False
        )
        when = ("started_at", "ended_at", "match__snapshot__version")
        found = list(rows.values_list("tournament", "entrants", "moves", *when))
        here = _same_players(entrants, {id for id, *_rest in found} - {tournament.id})
        self._is_shared = len(here) > len(entrants)
        for id, seated, moves, started_at, ended_at, version in found:
            if not moves and started_at:
                loads[id] = loads.get(id, 0) + _load(version or 0, started_at, now)
            entries = [here.get(entrant, SPARE) for entrant in seated]
            self._count(entries, moves)
            if started_at and ended_at:
                self._time(entries, moves, abs(ended_at - started_at))
            if id == tournament.id:
                self._all_moves += sum(moves)
        is_busy = waking.is_busy(but_for=sum(not moves for _id, _seated, moves, *_rest in found))
        most, load = MOST_LOAD_WHEN_BUSY if is_busy else MOST_LOAD, sum(loads.values())
        # One that has less than its share may go a little over the whole, or it might never start.
        self._room = most - load
        if loads[tournament.id] < most / len(loads) and load < 2 * most:
            self._room = max(self._room, 1)
        elif len(loads) > 1:
            self._room -= 1

    @property
    def has_room(self) -> bool:
        return self._room > 0 and not (
            settings.THROTTLE and self._all_moves >= MOVES_FOR_A_TOURNAMENT
        )

    @property
    def will_ease(self) -> bool:
        """Somebody may be free soon, though no match of this tournament has ended."""
        return self._is_shared or any(map(self.is_resting, self._entrants.values()))

    def is_free(self, entrant: Entrant) -> bool:
        if entrant.out:
            return True
        if entrant.awaited_since or self.is_resting(entrant):
            return False
        if entrant.level:
            return True
        playing = self._playing[entrant.id]
        if not (playing and entrant.program):
            return not playing
        # A program earns its places, so that one which never ran costs a single timeout.
        earned = 1 + entrant.played - entrant.forfeits
        # It may answer its matches one after another, and that should take half a turn at most.
        answering = (playing + 1) * self._quickest.get(entrant.id, self._turn)
        return playing < min(earned, MOST_AT_ONCE) and answering <= self._turn / 2

    def is_resting(self, entrant: Entrant) -> bool:
        moves = self._moves[entrant.id]
        is_spent = moves and moves + self._moves_a_seat > MOVES_FOR_A_PLAYER
        return bool(settings.THROTTLE and entrant.player_id and is_spent)

    def add(self, fixture: Fixture) -> None:
        self._room -= 1
        self._count(fixture.entrants, [])

    def _count(self, seated: list[int], moves: list[int]) -> None:
        for seat, entrant in enumerate(seated):
            self._playing[entrant] += not moves
            self._moves[entrant] += moves[seat] if moves else self._moves_a_seat

    def _time(self, seated: list[int], moves: list[int], took: timedelta) -> None:
        for entrant, made in zip(seated, moves, strict=True):
            if made:
                self._quickest[entrant] = min(took / made, self._quickest.get(entrant, self._turn))


def _load(events: int, started_at: datetime, now: datetime) -> float:
    age = abs(now - started_at)
    return 1 if age < TOO_NEW_TO_TELL else min(1, events / age.total_seconds() / FULL_SPEED)


def _same_players(entrants: Mapping[int, Entrant], others: set[UUID]) -> dict[int, int]:
    """From an entry in this tournament or one of `others`, to that player's entry in this one."""
    by_player = {each.player_id: id for id, each in entrants.items() if each.player_id}
    elsewhere = Entrant.objects.filter(tournament__in=others, player__in=by_player)
    found = {id: by_player[player] for id, player in elsewhere.values_list("id", "player")}
    return found | {id: id for id in entrants}
