"""Every failure as RFC 9457 `application/problem+json`."""

import logging
import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.views import defaults
from rest_framework.exceptions import MethodNotAllowed

from finalcard.common import db, problems
from finalcard.common.problems import Problem
from finalcard.engine.setup import ImpossibleSetup

logger = logging.getLogger(__name__)


def as_problem(error: Exception) -> Problem:
    if isinstance(error, Problem):
        return error
    if isinstance(error, ImpossibleSetup):
        return problems.invalid(error.field, str(error))
    if isinstance(error, DisallowedHost):
        return problems.invalid("Host", "It is not among this service's FINALCARD_ALLOWED_HOSTS.")
    if isinstance(error, TooManyFieldsSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return problems.invalid("query", f"It may have {most:,} parameters at most.")
    if isinstance(error, MethodNotAllowed):
        return Problem(405, "method_not_allowed", str(error.detail))
    if isinstance(error, db.DATABASE_AWAY):
        return problems.database_away(logger, error)
    logger.error("A request failed", exc_info=error)
    return _OUR_FAULT


def problem_response(problem: Problem) -> HttpResponse:
    return HttpResponse(problem.body, status=problem.status, headers=problem.headers)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _is_api(request):
        return defaults.bad_request(request, exception)
    return problem_response(problems.invalid("request", "Its Host header or form is not accepted."))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if not _is_api(request):
        return defaults.page_not_found(request, exception)
    return problem_response(problems.not_found("address in this API"))


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(error := sys.exception(), db.DATABASE_AWAY):
        problem = as_problem(error)
        if _is_api(request):
            return problem_response(problem)
        headers = problem.headers | {"Content-Type": "text/plain; charset=utf-8"}
        return HttpResponse(problem.detail, status=problem.status, headers=headers)
    return problem_response(_OUR_FAULT) if _is_api(request) else defaults.server_error(request)


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


_OUR_FAULT = Problem(500, "internal_error", "Something went wrong on our side.")
