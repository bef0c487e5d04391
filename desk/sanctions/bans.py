"""What a ban takes from a player, and what lifting it gives back."""

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from desk.models import LostRooms
from finalcard.accounts import moderation
from finalcard.daily import days
from finalcard.daily.models import Attempt
from finalcard.engine.state import PLAYING
from finalcard.players.models import Player
from finalcard.rooms import places
from finalcard.rooms.places import Place
from finalcard.tournaments import entries
from finalcard.tournaments.models import OPEN, Tournament

BOTS_MOVES = "A stand-in's moves cannot be taken back, and they can leave a match unranked."


def take_rooms(player: Player, *, is_banned: bool) -> None:
    """A ban that replaces another keeps what that one took."""
    taken = (_lost(player) if is_banned else []) + places.take_away(player.id)
    LostRooms.objects.update_or_create(player=player, defaults={"places": taken})


def give_back(player: Player) -> None:
    places.give_back(player.id, player.name, _lost(player))
    LostRooms.objects.filter(player=player).delete()


def cost(player: Player) -> list[str]:
    """What a ban would take just now that lifting it could not give back."""
    lines = [
        f"Room {place['code']} will close, since they are alone in it, and its chat will be lost."
        for place in places.of_player(player.id)
        if place["reopen_with"]
    ]
    if count := len({match for match, _seat in moderation.shared_seats(player.id)}):
        lines.append(f"A bot will stand in for them in {count} match{pluralize(count, 'es')}.")
        lines.append(BOTS_MOVES)
    if count := entries.active().filter(player=player).count():
        lines.append(f"They will be out of {count} tournament{pluralize(count)}.")
    if count := Tournament.objects.filter(organiser=player, status=OPEN).count():
        lines.append(f"{count} tournament{pluralize(count)} of theirs will be called off.")
    if _firsts_running(player).filter(day=days.today()).exists():
        lines.append("Their ranked Daily attempt waits for them, but only until midnight UTC.")
    return lines


def on_lifting(player: Player) -> list[str]:
    """What lifting the ban would give back just now, and what it would not."""
    lines = []
    for place in _lost(player):
        if obstacle := places.obstacle(place):
            lines.append(f"They cannot go back to room {place['code']}, which {obstacle}.")
        else:
            role = " as its host" if place["was_host"] else ""
            chat = ", without its chat" if place["reopen_with"] else ""
            lines.append(f"They go back to room {place['code']}{role}{chat}.")
    for day in _firsts_running(player).values_list("day", flat=True):
        can = "can no longer" if days.has_ended(day) else "can still"
        lines.append(f"Their Daily attempt of {day} {can} be ranked.")
    lines.append("They take back any seat that is still being played when they return to it.")
    return [*lines, BOTS_MOVES, "Matches that have ended, and days that they missed, stay so."]


def _lost(player: Player) -> list[Place]:
    return LostRooms.objects.filter(player=player).values_list("places", flat=True).first() or []


def _firsts_running(player: Player) -> QuerySet[Attempt]:
    return Attempt.objects.filter(player=player, practice=False, match__status=PLAYING)
