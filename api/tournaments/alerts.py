"""The part of `/me/stream` that tells a player when one of their entries has changed."""

from collections import defaultdict
from collections.abc import Collection
from typing import TypedDict
from uuid import UUID

from finalcard.common.feeds import message
from finalcard.tournaments import entries

TOURNAMENT = entries.HINT
Entries = dict[UUID, tuple[object, ...]]  # by tournament, whatever can change


class TournamentAlert(TypedDict):
    """You have entered it or are out of it, it has started or finished, or it awaits you."""

    tournament: UUID


class EntryWatch:
    """Compares a player's entries with what was last said of them."""

    def __init__(self, player: UUID) -> None:
        self.player, self.may_have_changed = player, False
        self.told = _entries_of([player])[player]

    def read(self) -> bytes:
        if not self.may_have_changed:
            return b""
        self.may_have_changed = False
        before, self.told = self.told, _entries_of([self.player])[self.player]
        changed = [id for id in before | self.told if before.get(id) != self.told.get(id)]
        return b"".join(message(TournamentAlert(tournament=id), event=TOURNAMENT) for id in changed)


def sweep(watches: Collection[EntryWatch]) -> None:
    """Finds the changes whose hints were lost."""
    now = _entries_of({watch.player for watch in watches})
    for watch in watches:
        watch.may_have_changed |= now[watch.player] != watch.told


def _entries_of(players: Collection[UUID]) -> defaultdict[UUID, Entries]:
    found = defaultdict[UUID, Entries](dict)
    rows = entries.active().filter(player__in=players)
    columns = ("player", "tournament", "tournament__status", "awaited_since")
    for player, tournament, *rest in rows.values_list(*columns):
        found[player][tournament] = tuple(rest)
    return found
