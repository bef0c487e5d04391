"""What operators watch: health and metrics."""

import ipaddress
import time
from collections.abc import Iterator

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.urls import re_path
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from api.shared.answers import Ok
from api.shared.errors import problem_response
from bots_worker.scheduler import PULSE_KEY
from finalcard.common import broker, clock, db, metrics, outages, problems
from finalcard.engine.state import PLAYING
from finalcard.matches import waking
from finalcard.matches.models import DAMAGED, Match, Snapshot

FULL_DISK_SHOWS_SECONDS = 3
# How the headers of a scraper or a browser begin. Proxies add others, under too many names to list.
_DIRECT_HEADERS = (
    *("accept", "authorization", "cache-control", "connection", "content-", "cookie", "dnt"),
    *("host", "pragma", "priority", "sec-", "upgrade-insecure-", "user-agent", "x-prometheus-"),
)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """200 once the database can be written to, and the broker and a worker answer."""
    trouble, pulse = _database_trouble(), broker.attempt(("EXISTS", PULSE_KEY))
    parts = {"database": not trouble, "broker": bool(pulse), "worker": pulse == [1]}
    if silent := [part for part, answers in parts.items() if not answers]:
        why = f" {outages.MEANING[trouble]}." if trouble else ""
        return problem_response(problems.unavailable(f"No answer from: {', '.join(silent)}.{why}"))
    return Ok({"status": "ok", **parts})


@require_safe
def prometheus(request: HttpRequest) -> HttpResponse:
    if not _may_read_metrics(request):
        detail = "Metrics need FINALCARD_METRICS_TOKEN, or a request straight from this host."
        return problem_response(problems.forbidden(detail))
    return HttpResponse(generate_latest(_Service()), CONTENT_TYPE_PLAIN_0_0_4)


class _Service(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from metrics.histograms()
        up = not _database_trouble()
        yield GaugeMetricFamily("finalcard_database_up", "1 if it can be written to.", up)
        if not up:
            return
        now = clock.now()
        yield GaugeMetricFamily(
            "finalcard_running_matches",
            "Matches that have not ended.",
            Match.objects.filter(status=PLAYING).count(),
        )
        yield GaugeMetricFamily(
            "finalcard_failing_matches",
            "Matches whose last wake raised an error.",
            Snapshot.objects.filter(wake_at__isnull=False, failures__gt=0).count(),
        )
        yield GaugeMetricFamily(
            "finalcard_damaged_logs",
            "Logs that compaction found damaged, and left as they were.",
            Match.objects.filter(packing=DAMAGED, ended_at__isnull=False).count(),
        )
        yield GaugeMetricFamily(
            "finalcard_overdue_seconds",
            "How long the longest-waiting match has been due without being claimed.",
            (now - min(at for at in (now, *waking.earliest().values()) if at)).total_seconds(),
        )


def _database_trouble() -> str | None:
    try:
        db.with_live_connection(db.require_writable)
    except db.DATABASE_AWAY as error:
        return outages.cause_of(error)
    # The test writes little, and may fit where a table cannot grow.
    lately = time.monotonic() - FULL_DISK_SHOWS_SECONDS
    return outages.DISK_FULL if outages.seen_since(lately, outages.DISK_FULL) else None


def _may_read_metrics(request: HttpRequest) -> bool:
    if settings.METRICS_TOKEN:
        sent = request.headers.get("Authorization", "")
        return constant_time_compare(sent, f"Bearer {settings.METRICS_TOKEN}")
    # Behind a proxy on this host, every request would seem to come from this host. One that adds
    # no header, as a bare nginx does not, may still give itself away by its host or its HTTP/1.0.
    if settings.PROXIES or settings.HTTPS or request.META["SERVER_PROTOCOL"] != "HTTP/1.1":
        return False
    host, _port = split_domain_port(request.headers.get("Host", ""))
    return (
        all(name.lower().startswith(_DIRECT_HEADERS) for name in request.headers)
        and host in ("localhost", "127.0.0.1", "[::1]")
        and ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback
    )


urlpatterns = [re_path(r"^healthz/?$", health), re_path(r"^metrics/?$", prometheus)]
