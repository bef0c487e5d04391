"""What is held about a person's browsers. Their keys are secrets, and are not given."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.push.models import Subscription


def disclose(player: UUID) -> Parts:
    own = Subscription.objects.filter(player=player).order_by("id")
    return {"push_subscriptions": rows(own, "endpoint", "created_at")}
