"""Who could have chosen a match's seed."""

from typing import NamedTuple

from finalcard.engine.blinding import Blinding
from finalcard.engine.setup import Setup
from replays.kept import Sent

NOT_BLIND = "This does not prove that the service chose the seed blindly."
NOT_THE_READERS = (
    "Only a player who finds their own entropy here knows that the service did not make it up."
)
LAST_TO_ADD = (
    "The service could have chosen the deal together with the last player to add entropy, or as a"
    " player whose client added none."
)
DAILY_SEED = (
    "The service draws the Daily seed alone. The ledger shows only that everyone got the same one."
)
PERHAPS_ANOTHERS = (
    "What you kept names no match, and its entropy is not in this one. It is another match's,"
    " unless you are sure of the file: then the entropy that you sent was left out."
)


class SeedProof(NamedTuple):
    shown: list[str]
    unproven: list[str]


def fault_in_start(
    blinding: Blinding | None, setup: Setup, seed: bytes, secret: bytes | None
) -> str | None:
    if not blinding:
        return "It has a secret, but no commitment to one." if secret else None
    if not secret:
        return "The service committed to a secret, and has not shown it."
    return blinding.fault(setup, seed, secret)


def may_be_anothers(blinding: Blinding | None, sent: Sent) -> bool:
    """Nothing ties what was kept to this match, so its absence here is no evidence."""
    is_tied = blinding and (
        sent.entropy in blinding.entropy or sent.commitment == blinding.commitment
    )
    return not (sent.match or is_tied)


def fault_for_sender(blinding: Blinding | None, setup: Setup, sent: Sent) -> str | None:
    if not blinding or sent.entropy not in blinding.entropy:
        return "The entropy that you sent was left out, so the service could choose the seed."
    if blinding.commitment != sent.commitment:
        return "Its commitment is not the one that you were shown, so the seed could be chosen."
    if sent.room and not blinding.lot:
        return "Its seats were not drawn by lot, though it was a room's match."
    if blinding.lot and not sent.room:
        return "It has a lot among others' entropy, though you started it alone."
    if sent.seat is not None and (sent.seat, sent.entropy) not in enumerate(blinding.entropy):
        return "You were not given the seat that your entropy is at, so your hand could be chosen."
    if setup.deck != sent.deck:
        return "Its deck was stacked, and not with a `deck` that you kept."
    return None


def describe(blinding: Blinding | None, setup: Setup, sent: Sent | None) -> SeedProof:
    """For a start in which no fault was found."""
    stacked = ["Whoever made this practice match chose the top of the deck."] * bool(setup.deck)
    if not blinding:
        unless = ""
        if setup.parent:
            unless = ", unless the match that it branches from says otherwise"
        elif setup.practice and not setup.daily:
            unless = ", unless whoever made this practice match gave it"
        shown = f"No player added entropy, so the service chose the seed{unless}."
        return SeedProof([shown], [NOT_BLIND, *[DAILY_SEED] * bool(setup.daily), *stacked])
    seats = f"seat{'s' * (len(blinding.seats) > 1)} {', '.join(map(str, blinding.seats))}"
    shown = (
        f"The seed follows from the secret that the service committed to and entropy from {seats}."
    )
    lot = ["The lot for seats follows from the seed."] * blinding.lot
    own = ["Your entropy is in it, with the commitment that you were shown."] * bool(sent)
    is_shared = blinding.lot and setup.levels.count(None) > 1
    unproven = [NOT_THE_READERS] * (not sent) + [LAST_TO_ADD] * is_shared + stacked
    return SeedProof([shown, *lot, *own], unproven)
