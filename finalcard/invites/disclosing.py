"""What is held about a person's invitations. A sender is not told what became of one."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.invites import inviting
from finalcard.invites.models import Invite


def disclose(player: UUID) -> Parts:
    sent = Invite.objects.filter(sender=player).order_by("created_at")
    received = inviting.received(player).order_by("created_at")
    return {
        "invites_sent": rows(sent, "recipient", "created_at", room="room__code"),
        "invites_received": rows(
            received, "sender", "created_at", "status", "seen", room="room__code"
        ),
    }
