"""Encrypting each notice for each of its player's browsers (RFC 8291), and sending it."""

import asyncio
import logging
import re
from datetime import datetime, timedelta
from functools import lru_cache

import http_ece
import httpx
import orjson
from cryptography.hazmat.primitives.asymmetric import ec
from django.conf import settings
from py_vapid import Vapid

from finalcard.common import clock
from finalcard.integrations import posting
from finalcard.integrations.outbox import MOST_WAIT, Outcome
from finalcard.integrations.sending import Sender
from finalcard.matches.models import Delivery
from finalcard.push import keys, notices, outbox, subscriptions
from finalcard.push.models import Subscription
from finalcard.push.notices import Notice

logger = logging.getLogger(__name__)

AT_ONCE = 64
RETRY_SECONDS = (5, 30, 300, 1800)
GONE = (404, 410)
HOUR = 3600

Tried = list[tuple[Subscription, Outcome]]


class PushSender(Sender[Delivery, Tried]):
    """A player has one message in flight at most, so a slow address holds up only its owner."""

    def __init__(self) -> None:
        super().__init__(AT_ONCE * subscriptions.MOST_SUBSCRIPTIONS)
        self._pem = keys.private_pem()

    def begin_due(self) -> None:
        busy = {each.player_id for each in self.in_flight.values()}
        due = list(outbox.due().exclude(player_id__in=busy)[: AT_ONCE - len(busy)])
        if not due:
            return
        browsers = subscriptions.of_players({each.player_id for each in due})
        needless = []
        for delivery, verdict in zip(due, notices.judge(due), strict=True):
            own = browsers[delivery.player_id]
            untold = [each for each in own if each.id not in delivery.data.get("told", ())]
            if not (untold and verdict):
                needless.append(delivery.id)
            elif isinstance(verdict, datetime):
                outbox.put_off(delivery, verdict - clock.now())
            elif delivery.player_id not in busy:
                busy.add(delivery.player_id)
                self.begin(delivery, self._post_all(untold, verdict))
        Delivery.objects.filter(id__in=needless).delete()
        for player in (player for player, own in browsers.items() if not own):
            subscriptions.note_if_none(player)

    def record(self, tried: list[tuple[Delivery, Tried]]) -> None:
        for delivery, outcomes in tried:
            gone = [browser.id for browser, outcome in outcomes if outcome.status in GONE]
            Subscription.objects.filter(id__in=gone).delete()
            told = [browser.id for browser, outcome in outcomes if not _may_pass(outcome)]
            if len(told) == len(outcomes) or delivery.attempts >= len(RETRY_SECONDS):
                delivery.delete()
                continue
            asked = max(outcome.retry_after or 0 for _browser, outcome in outcomes)
            seconds = min(max(asked, RETRY_SECONDS[delivery.attempts]), MOST_WAIT.total_seconds())
            delivery.attempts += 1
            delivery.data["told"] = [*delivery.data.get("told", ()), *told]
            outbox.put_off(delivery, timedelta(seconds=seconds))

    async def _post_all(self, browsers: list[Subscription], notice: Notice) -> Tried:
        outcomes = await asyncio.gather(*[self._post(each, notice) for each in browsers])
        return list(zip(browsers, outcomes, strict=True))

    async def _post(self, browser: Subscription, notice: Notice) -> Outcome:
        url = httpx.URL(browser.endpoint)
        try:
            body, headers = _encrypted(browser, notice), self._headers(url, browser.host, notice)
        except Exception:
            logger.exception("A push message could not be written")
            return Outcome("The service could not write this message.")
        outcome = await posting.send(self.pool, browser.endpoint, headers, body)
        if outcome.error and outcome.status not in GONE:
            # The rest of the address is a secret.
            logger.warning("A push failed", extra={"host": url.host, "cause": outcome.error})
        return outcome

    def _headers(self, url: httpx.URL, our_host: str, notice: Notice) -> dict[str, str]:
        now, audience = clock.now(), f"{url.scheme}://{url.netloc.decode()}"
        hour = int(now.timestamp()) // HOUR
        return {
            **_authorization(self._pem, audience, _contact(our_host), hour),
            "Content-Type": "application/octet-stream",
            "Content-Encoding": "aes128gcm",
            "TTL": str(max(0, int((notice.until - now).total_seconds()))),
            "Urgency": "high",  # or a phone that is asleep may hold it for longer than the turn
        }


def _may_pass(outcome: Outcome) -> bool:
    return outcome.status is None or outcome.status == 429 or outcome.status >= 500


def _encrypted(browser: Subscription, notice: Notice) -> bytes:
    return http_ece.encrypt(
        orjson.dumps(notice.message),
        private_key=ec.generate_private_key(ec.SECP256R1()),
        dh=bytes(browser.p256dh),
        auth_secret=bytes(browser.auth),
    )


def _contact(host: str) -> str:
    is_email = re.fullmatch(r"[^\s@:]+@[^\s@]+", settings.CONTACT)
    return f"mailto:{settings.CONTACT}" if is_email else f"https://{host}"


@lru_cache(maxsize=256)
def _authorization(pem: bytes, audience: str, contact: str, hour: int) -> dict[str, str]:
    """One signature serves a push service for an hour."""
    vapid = Vapid(Vapid.from_pem(pem).private_key, {"no-strict": True})  # any host may be ours
    return vapid.sign({"aud": audience, "sub": contact, "exp": (hour + 12) * HOUR})
