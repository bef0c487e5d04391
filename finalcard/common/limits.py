"""Every rate, quota and size that the API enforces. docs/limits.md lists them for clients."""

import math
from collections.abc import Callable
from typing import NamedTuple
from uuid import UUID

from django.conf import settings

from finalcard.common import counts, problems, sizes

BODY_BYTES = 64 * 1024
EXPORT_BYTES = sizes.EXPORT_BYTES
EXPORTS_PAGE_BYTES = 8 * 1024 * 1024  # the export that reaches this is the last of its page
UPLOAD_PATHS = ("/api/v1/verify", "/api/v1/replays")  # these take an export as their body


class Rate(NamedTuple):
    what: str
    most: int
    seconds: int


REQUESTS = Rate("requests", 2000, 30)  # for each player; without a token, for each address
ADDRESS_REQUESTS = Rate("requests from one address", 20_000, 30)
NEW_PLAYERS = Rate("new players", 200, 600)
NEW_MATCHES = Rate("new matches", 300, 600)
COMMITMENTS = Rate("commitments", 2 * NEW_MATCHES.most, 600)
NEW_ROOMS = Rate("new rooms", 60, 600)
POOL_JOINS = Rate("places in pools and rematches", 300, 600)
NEW_TOURNAMENTS = Rate("new tournaments", 30, 3600)
WRONG_ROOM_CODES = Rate("wrong room codes", 30, 300)
CHAT_MESSAGES = Rate("chat messages", 10, 10)
INVITES = Rate("invitations", 30, 600)
ADDRESS_INVITES = Rate("invitations from one address", 300, 600)
INVITES_TO_ONE = Rate("invitations to one person", 5, 1800)
LOUD_INVITES = Rate("invitations that interrupt", 10, 3600)
PUSH_SUBSCRIPTIONS = Rate("push subscriptions", 30, 3600)
SIGN_INS = Rate("sign-in attempts from one address", 60, 300)
WRONG_PASSWORDS = Rate("wrong passwords", 10, 300)
WRONG_RECOVERY_CODES = Rate("wrong recovery codes", 10, 300)
CONSENTS = Rate("sign-ins to other apps", 60, 3600)
DISPUTES = Rate("disputes", 20, 3600)
APPEALS = Rate("appeals", 20, 3600)
REPORTS = Rate("reports", 20, 3600)
ADDRESS_REPORTS = Rate("reports from one address", 200, 3600)
UPLOADS = Rate("uploaded exports", 30, 60)
REVIEWS = Rate("new reviews", 30, 600)
ANALYSES = Rate("new analyses", 30, 600)
PICTURES = Rate("pictures", 300, 60)
BRANCHES = Rate("branches", 60, 600)
WHAT_IFS = Rate("what-ifs", 300, 60)
STORED = Rate("bytes stored", settings.STORAGE_MB * 10**6, 86_400)
ADDRESS_STORED = Rate("bytes stored from one address", 4 * STORED.most, 86_400)


class Quota(NamedTuple):
    what: str
    per_player: int
    per_address: int


LIVE_MATCHES = Quota("running matches", 100, 2000)
OPEN_ROOMS = Quota("open rooms", 20, 400)
TOURNAMENTS = Quota("unfinished tournaments", 10, 100)
ENTRIES = Quota("entries in unfinished tournaments", 10, 10)  # no address is counted
OPEN_STREAMS = Quota("open streams and long polls", 50, 1000)  # in each web process

APP_TIMES = 20  # an app has this many times each of an address's limits, in their place
_APP = "app:"


def origin_of(app_id: UUID) -> str:
    return f"{_APP}{app_id}"


def is_app(origin: object) -> bool:
    return isinstance(origin, str) and origin.startswith(_APP)


def kind_of(origin: str) -> str:
    return "app" if is_app(origin) else "address"


def most_for(who: object, usual: int) -> int:
    return usual * APP_TIMES if is_app(who) else usual


def body_limit(path: str) -> int:
    return EXPORT_BYTES if path.rstrip("/") in UPLOAD_PATHS else BODY_BYTES


def spend(rate: Rate, who: object) -> None:
    """Counts one use, and raises 429 if that is one too many. Counts hold across processes."""
    if (count := add(rate, who, 1)) and count.total > most_for(who, rate.most):
        raise too_many(rate, who, count.seconds_left)


def add(rate: Rate, who: object, amount: int) -> counts.Count | None:
    """None if it is not being counted."""
    key = f"rate:{rate.what}:{who}"
    return counts.add(key, amount, rate.seconds) if settings.THROTTLE else None


def require_room(
    quota: Quota, by_player: Callable[[], int], by_address: Callable[[], int], origin: str = ""
) -> None:
    """Raises 429 unless both counts leave room for one more."""
    if not settings.THROTTLE:
        return
    for held, limit, whose in (
        (by_player, quota.per_player, "player"),
        (by_address, most_for(origin, quota.per_address), kind_of(origin)),
    ):
        if held() >= limit:
            raise problems.throttled(f"One {whose} may have {limit} {quota.what} at once.", 60)


def too_many(rate: Rate, who: object, seconds_left: float) -> problems.Problem:
    detail = f"The limit is {most_for(who, rate.most)} {rate.what} in {rate.seconds} seconds."
    return problems.throttled(detail, max(1, math.ceil(seconds_left)))
