"""Keeps the log worth reading: no secrets, and no floods."""

import logging
import time

from finalcard.common import request_ids

_quiet_until: dict[tuple[str, str], float] = {}


def warn_sparingly(logger: logging.Logger, message: str, cause: str, **details: object) -> None:
    """At most once a second, since an outage fails requests by the thousand."""
    now = time.monotonic()
    if now >= _quiet_until.get((message, cause), now):
        _quiet_until[message, cause] = now + 1
        logger.warning(message, extra={"cause": cause, **details})


class TidyRequests(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        # Django attaches the request to its records, and a query string can hold a stream ticket.
        record.__dict__.pop("request", None)
        if request_id := request_ids.current.get():
            record.request_id = request_id
        # A 503 is an answer, not a fault: `/healthz` gives one at every start.
        return getattr(record, "status_code", None) != 503
