"""A member of staff who is signed in to the admin."""

import html

import pytest
from django.test import Client

from tests.desk.cases import staff_member


class Desk(Client):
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
def desk(db):
    return Desk(staff_member())
