"""Why a request fails. Services raise these; the API sends them as RFC 9457 problems."""

import logging
from http import HTTPStatus
from typing import Any

import orjson

from finalcard.common import outages

PROBLEM_JSON = "application/problem+json"


class Problem(Exception):
    def __init__(
        self, status: int, code: str, detail: str, retry_after: int | None = None, **extra: Any
    ) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail
        self.retry_after, self.extra = retry_after, extra

    @property
    def body(self) -> bytes:
        title = HTTPStatus(self.status).phrase
        standard = {"type": "about:blank", "title": title, "status": self.status}
        return orjson.dumps(standard | {"code": self.code, "detail": self.detail} | self.extra)

    @property
    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": PROBLEM_JSON}
        if self.retry_after:
            headers["Retry-After"] = str(self.retry_after)
        if self.status == HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        return headers


def invalid_fields(errors: dict[str, list[str]]) -> Problem:
    detail = " ".join(f"{field}: {' '.join(reasons)}" for field, reasons in errors.items())
    return Problem(400, "invalid", detail, errors=errors)


def invalid(field: str, reason: str) -> Problem:
    return invalid_fields({field: [reason]})


def unauthenticated(detail: str) -> Problem:
    return Problem(401, "unauthenticated", detail)


def forbidden(detail: str, code: str = "forbidden") -> Problem:
    return Problem(403, code, detail)


def not_found(what: str) -> Problem:
    return Problem(404, "not_found", f"There is no such {what}.")


def conflict(code: str, detail: str) -> Problem:
    return Problem(409, code, detail)


def throttled(detail: str, retry_after: int) -> Problem:
    return Problem(429, "throttled", detail, retry_after)


def unavailable(detail: str) -> Problem:
    return Problem(503, "unavailable", detail, retry_after=1)


def database_away(logger: logging.Logger, error: BaseException) -> Problem:
    """Also logs the cause."""
    outages.report(logger, error)
    meaning = outages.MEANING[outages.cause_of(error)]
    return unavailable(f"{meaning}. Send the request again shortly.")
