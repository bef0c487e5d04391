"""The part of `/me/stream` that tells of each open invitation, once."""

from collections.abc import Collection
from uuid import UUID

from finalcard.common.feeds import message
from finalcard.invites import inviting, viewing
from finalcard.matches.alerts import INVITED

AT_A_TIME = 50  # the next sweep finds any more


class InviteWatch:
    def __init__(self, player: UUID) -> None:
        self.player, self.may_have_changed = player, True
        self.told = frozenset[UUID]()

    def read(self) -> bytes:
        if not self.may_have_changed:
            return b""
        self.may_have_changed = False
        untold = inviting.still_open().filter(recipient=self.player).exclude(id__in=self.told)
        new = list(untold.order_by("created_at")[:AT_A_TIME])
        self.told |= {invite.id for invite in new}
        return b"".join(message(viewing.to_recipient(invite), event=INVITED) for invite in new)


def sweep(watches: Collection[InviteWatch]) -> None:
    """Finds those whose hints were lost, and those that have opened again."""
    waiting = {watch.player: set[UUID]() for watch in watches}
    invites = inviting.still_open().filter(recipient__in=waiting)
    for player, invite in invites.values_list("recipient", "id"):
        waiting[player].add(invite)
    for watch in watches:
        if waiting[watch.player] - watch.told:
            watch.may_have_changed = True
