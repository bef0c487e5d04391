"""Why a request fails. Services raise these; the API sends them as RFC 9457 problems."""

from typing import Any


class Problem(Exception):
    def __init__(
        self, status: int, code: str, detail: str, retry_after: int | None = None, **extra: Any
    ) -> None:
        super().__init__(detail)
        self.status, self.code, self.detail = status, code, detail
        self.retry_after, self.extra = retry_after, extra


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
