"""Keeps secrets out of the logs."""

import logging


class DropRequest(logging.Filter):
    """Django attaches the request to its records, and a query string can hold a stream ticket."""

    def filter(self, record: logging.LogRecord) -> bool:
        record.__dict__.pop("request", None)
        return True
