"""Logs are JSON lines with no secrets."""

import json
import logging

from django.test import RequestFactory
from django.utils.log import log_response

from api.shared.errors import problem_response
from finalcard.common.problems import Problem


def test_a_failure_is_logged_without_its_ticket_and_a_503_is_not_logged(monkeypatch):
    [handler] = [handler for handler in logging.root.handlers if handler.name == "stderr"]
    lines = []
    monkeypatch.setattr(handler, "emit", lambda record: lines.append(handler.format(record)))
    request = RequestFactory().get("/stream?ticket=a-secret")

    for status in (500, 503):
        response = problem_response(Problem(status, "failed", "It failed."))
        log_response("Failed: %s", request.path, response=response, request=request)

    assert [json.loads(line)["status_code"] for line in lines] == [500]
    assert "a-secret" not in lines[0]
