"""Where a feature hears that a match has ended or been voided, or is asked about a player.

Listeners are named and not imported, since they live above the code that calls them. They run in
the order given, in the caller's transaction, so one that raises undoes them all.
"""

from collections.abc import Iterable
from typing import Any

from django.utils.module_loading import import_string

# Given a pool's new `StoredMatch`, in the transaction that makes it.
STARTING_IN_A_POOL = ("finalcard.ratings.starting.note",)

# Given the locked `StoredMatch`, after it has ended, and after each void or reinstatement. It may
# be given a match any number of times, so a listener makes its rows agree with what it is given.
SETTLING = (
    "finalcard.records.settling.settle",
    "finalcard.ratings.settling.settle",
    "finalcard.tournaments.scoring.settle",
)

# Given the player's id, while the player still exists. The order is that of their locks.
ERASING = (
    "finalcard.rooms.forgetting.forget",
    "finalcard.tournaments.forgetting.forget",
    "desk.forgetting.forget",
    "finalcard.daily.standings.forget",
    "finalcard.players.holds.keep",
)

# Given the player's id. Each returns the names that staff have taken away from them.
NAMING = ("desk.sanctions.names.taken_from",)

# Given the player's id. Each returns its parts of `GET /me/data`, by name.
DISCLOSING = (
    "finalcard.players.disclosing.disclose",
    "finalcard.accounts.disclosing.disclose",
    "finalcard.matches.disclosing.disclose",
    "finalcard.rooms.disclosing.disclose",
    "finalcard.invites.disclosing.disclose",
    "finalcard.push.disclosing.disclose",
    "finalcard.daily.disclosing.disclose",
    "finalcard.records.disclosing.disclose",
    "finalcard.ratings.disclosing.disclose",
    "finalcard.tournaments.disclosing.disclose",
    "desk.disclosing.disclose",
)


def run(listeners: Iterable[str], subject: object) -> list[Any]:
    return [import_string(listener)(subject) for listener in listeners]
