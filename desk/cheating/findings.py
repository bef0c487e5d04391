"""The evidence on a player or a match, as far as one member of staff may see it."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from desk.cheating import dismissals, farming, reading, scouting
from desk.cheating.choices import choices_in
from desk.cheating.dismissals import Dismissal
from desk.cheating.farming import Rivalry, Sample
from desk.cheating.flags import Flag
from desk.cheating.reading import Forerunner
from desk.cheating.scouting import Likeness
from desk.shared.clearance import Staff
from finalcard.daily import origins
from finalcard.daily.models import Attempt
from finalcard.engine.options import MAX_SEATS
from finalcard.matches import snapshots
from finalcard.matches.forgetting import ERASED_NAME
from finalcard.matches.models import Match
from finalcard.players.models import Player
from finalcard.words import moves
from finalcard.words.cast import Cast

DAYS_SHOWN = 7  # of a player's latest Daily Matches


class Pairing(NamedTuple):
    """A rivalry, with its players."""

    rivalry: Rivalry
    winner: Player
    loser: Player | None
    flags: list[Flag]
    dismissal: Dismissal | None

    @property
    def is_flagged(self) -> bool:
        return bool(self.flags) and not _stands(self.dismissal)


class Timed(NamedTuple):
    """One of the player's moves, beside the same move in the closest earlier attempt."""

    round: int
    seq: int
    words: str
    is_choice: bool
    is_unusual: bool
    seconds: float
    earlier_seconds: float | None


@dataclass(slots=True)
class Scouted:
    """Unless `shows_play`, it holds nothing that was played: only who began what, and flags."""

    attempt: Attempt
    shows_play: bool
    earlier: list[tuple[Forerunner, Likeness | None]]
    flags: list[Flag] = field(default_factory=list)
    moves: list[Timed] = field(default_factory=list)
    is_damaged: bool = False
    dismissal: Dismissal | None = None

    @property
    def is_flagged(self) -> bool:
        return bool(self.flags) and not _stands(self.dismissal)

    @property
    def neighbours(self) -> int:
        return sum(forerunner.same_address for forerunner, _likeness in self.earlier)

    @property
    def has_address(self) -> bool:
        return origins.kept().filter(attempt=self.attempt).exists()


@dataclass
class OfPlayer:
    player: Player
    pairings: list[Pairing]
    stand_in_wins: list[UUID]
    attempts: list[Scouted] = field(default_factory=list)

    @property
    def stand_in_flags(self) -> list[Flag]:
        return farming.stand_in_flags(self.stand_in_wins)

    @property
    def gains(self) -> list[Pairing]:
        return [each for each in self.pairings if each.flags and each.winner == self.player]

    @property
    def flags(self) -> list[Flag]:
        """On what the player has gained from their matches outside the Daily Match."""
        return [flag for each in self.gains for flag in each.flags] + self.stand_in_flags

    @property
    def flagged_wins(self) -> set[UUID]:
        return {*(match for each in self.gains for match in each.rivalry.won), *self.stand_in_wins}

    @cached_property
    def dismissal(self) -> Dismissal | None:
        return dismissals.on_wins(self.player.id, self.flagged_wins) if self.flags else None

    @cached_property
    def suspect_matches(self) -> set[UUID]:
        return {
            *(match for each in self.pairings if each.is_flagged for match in each.rivalry.won),
            *(() if _stands(self.dismissal) else self.stand_in_wins),
            *(each.attempt.pk for each in self.attempts if each.is_flagged),
        }


class OfMatch(NamedTuple):
    pairings: list[Pairing]
    scouted: Scouted | None


def of_players(players: Collection[Player]) -> list[OfPlayer]:
    """Results are public, and a sealed match adds nothing to these figures, so none is secret."""
    sample = reading.sample_for([player.id for player in players])
    found = {player: farming.rivalries(player.id, sample) for player in players}
    people = _people(rivalry for each in found.values() for rivalry in each)
    return [
        OfPlayer(
            player,
            [_pairing(rivalry, people) for rivalry in rivalries],
            farming.won_by_stand_in(sample.latest[player.id]),
        )
        for player, rivalries in found.items()
    ]


def of_player(player: Player, staff: Staff) -> OfPlayer:
    [found] = of_players([player])
    firsts = player.attempts.filter(practice=False).select_related("match", "player")
    judged = (of_attempt(each, staff) for each in firsts.order_by("-day_id")[:DAYS_SHOWN])
    found.attempts = [each for each in judged if each and each.flags]
    return found


def of_match(match: Match, staff: Staff, *, secrets: bool) -> OfMatch:
    """`secrets` must have come through `Staff.look`, unless the match is open."""
    if attempt := Attempt.objects.select_related("match", "player").filter(match=match).first():
        return OfMatch([], of_attempt(attempt, staff, secrets=secrets, with_moves=True))
    players = {seat.player_id for seat in match.seats.all() if seat.player_id}
    if len(players) < 2:
        return OfMatch([], None)
    rivalries = _at_table(players, match.id, reading.sample_for(players))
    people = _people(rivalries)
    return OfMatch([_pairing(rivalry, people) for rivalry in rivalries], None)


def of_attempt(
    attempt: Attempt, staff: Staff, *, secrets: bool = False, with_moves: bool = False
) -> Scouted | None:
    """None if `staff` are barred from it. Until it is open, its play takes `secrets`."""
    clearance = staff.clearance(attempt.match)
    if clearance.is_barred:
        return None
    forerunners = reading.forerunners(attempt)
    shows_play = secrets or clearance.is_open
    listed = [each for each in forerunners if each.same_address]
    found = Scouted(attempt, shows_play, [(each, None) for each in listed], is_damaged=True)
    with suppress(*snapshots.DAMAGED_LOG):  # the match's own page says what is wrong with it
        if forerunners or (with_moves and shows_play):
            _judge(found, forerunners, with_moves)
        found.is_damaged = False
    if found.flags:
        found.dismissal = dismissals.on_attempt(attempt.player_id, attempt.pk)
    if secrets and not clearance.is_open:
        _log_looks(found, staff)
    return found


def _judge(found: Scouted, forerunners: list[Forerunner], with_moves: bool) -> None:
    entries, *logs = reading.logs_of([found.attempt, *(each.attempt for each in forerunners)])
    own = scouting.rounds_of(entries)
    choices = choices_in(bytes(found.attempt.match.seed), entries)
    likenesses = [
        scouting.compare(
            own,
            choices,
            scouting.Earlier(scouting.rounds_of(log), each.same_address, each.by_new_guest),
        )
        for each, log in zip(forerunners, logs, strict=True)
    ]
    flags = scouting.flags(likenesses)
    if not found.shows_play:
        found.flags = [Flag(flag.title, "") for flag in flags]
        return
    found.flags, found.earlier = flags, list(zip(forerunners, likenesses, strict=True))
    if with_moves:
        closest = max(likenesses, key=lambda each: len(each.shared), default=None)
        theirs = {step.seq: other.seconds for step, other in closest.shared} if closest else {}
        found.moves = [
            Timed(
                number,
                step.seq,
                moves.label(step.move.as_data(), Cast.numbered(MAX_SEATS)),
                step.seq in choices.all,
                step.seq in choices.unusual,
                step.seconds,
                theirs.get(step.seq),
            )
            for number, played in enumerate(own, 1)
            for step in played.steps
        ]


def _log_looks(found: Scouted, staff: Staff) -> None:
    """Moves that two attempts share are secrets of both. One's own are no news."""
    for forerunner, likeness in found.earlier:
        match = forerunner.attempt.match
        if likeness and likeness.shared and not staff.clearance(match).is_barred:
            staff.look(match, likeness.shared[-1][1].seq)


def _at_table(players: set[UUID], match_id: UUID, sample: Sample) -> list[Rivalry]:
    found = {
        (each.winner, each.loser): each
        for player in sorted(players)
        for each in farming.rivalries(player, sample)
        if {each.winner, each.loser} <= players or match_id in each.won
    }
    return list(found.values())


def _people(rivalries: Iterable[Rivalry]) -> dict[UUID, Player]:
    ids = {player for each in rivalries for player in (each.winner, each.loser) if player}
    found = Player.objects.select_related("user").in_bulk(ids)
    # One may have been erased since their results were read.
    return {each: found.get(each) or Player(id=each, name=ERASED_NAME) for each in ids}


def _pairing(rivalry: Rivalry, people: dict[UUID, Player]) -> Pairing:
    winner, loser = people[rivalry.winner], people[rivalry.loser] if rivalry.loser else None
    # Isolated, so that a name written from right to left cannot reorder the figures beside it.
    names = {each.id: f"\u2068{each.public_name}\u2069" for each in (winner, loser) if each}
    flags = rivalry.flags(names)
    dismissal = dismissals.on_wins(winner.id, rivalry.won) if flags else None
    return Pairing(rivalry, winner, loser, flags, dismissal)


def _stands(dismissal: Dismissal | None) -> bool:
    return dismissal is not None and dismissal.stands
