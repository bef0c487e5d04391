"""Who has which case open. A page says so as it loads, and then every 20 seconds."""

from collections import defaultdict
from datetime import timedelta
from uuid import UUID

from django.contrib.auth.models import User

from desk.models import Reader
from finalcard.common import clock

FORGOTTEN_AFTER = timedelta(minutes=1)


def note(user: User, case_id: UUID) -> None:
    Reader.objects.update_or_create(staff=user, defaults={"case_id": case_id, "at": clock.now()})


def forget(user: User) -> None:
    Reader.objects.filter(staff=user).delete()


def other_than(user: User) -> dict[UUID, list[str]]:
    """Their usernames, by case."""
    recent = Reader.objects.filter(at__gt=clock.now() - FORGOTTEN_AFTER).exclude(staff=user)
    found = defaultdict(list)
    for case_id, username in recent.order_by("at").values_list("case_id", "staff__username"):
        found[case_id].append(username)
    return found
