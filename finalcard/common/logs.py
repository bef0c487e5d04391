"""Tidies Django's own log records."""

import logging


class TidyRequests(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        # Django attaches the request to its records, and a query string can hold a stream ticket.
        record.__dict__.pop("request", None)
        # A 503 is an answer, not a fault: `/healthz` gives one at every start.
        return getattr(record, "status_code", None) != 503
