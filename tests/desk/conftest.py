"""A player, and a member of staff who is signed in to the admin."""

import html

import pytest
from django.core import signals
from django.db import close_old_connections
from django.test import Client

from tests.desk.cases import staff_member


class Visitor(Client):
    def request(self, **request):
        try:
            return super().request(**request)
        finally:  # Django's client reconnects these, and `Api` would then close the database
            signals.request_started.disconnect(close_old_connections)
            signals.request_finished.disconnect(close_old_connections)


class Desk(Visitor):
    def __init__(self, user):
        super().__init__()
        self.user = user
        self.force_login(user)

    def read(self, path, status=200, **form):
        """The page's text. With `form`, it is posted."""
        response = self.post(path, form, follow=True) if form else self.get(path)
        assert response.status_code == status
        return html.unescape(response.content.decode())

    def rule(self, path, outcome, reason="Because.", rulings_seen=0, **rest):
        return self.read(path, outcome=outcome, reason=reason, rulings_seen=rulings_seen, **rest)


@pytest.fixture
def ada(api):
    return api.guest("Ada")


@pytest.fixture
def desk(db):
    return Desk(staff_member())
