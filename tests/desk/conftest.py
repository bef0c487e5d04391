"""A member of staff who is signed in to the admin."""

import html
import re

import pytest
from django.test import Client

from desk.models import Batch
from tests.desk.cases import staff_member
from tests.support.jobs import run_jobs


class Desk(Client):
    def __init__(self, user):
        super().__init__()
        self.user = user
        self.force_login(user)

    def read(self, path, status=200, /, **form):
        """The page's text. With `form`, it is posted."""
        response = self.post(path, form, follow=True) if form else self.get(path)
        assert response.status_code == status
        return html.unescape(response.content.decode())

    def seen(self, path, **form):
        """The version of its subject that the page shows, if it has a form."""
        response = self.post(path, form) if form else self.get(path)
        return "".join(re.findall(r'name="seen" value="([^"]*)"', response.text)[:1])

    def send(self, path, form, status=200, **fields):
        """Sends one of the page's forms, from the page as it is now unless `seen` is given."""
        if "seen" not in fields:
            ticked = {"match": fields["match"]} if "match" in fields else {}
            fields["seen"] = self.seen(path, **ticked)
        return self.read(path, status, form=form, **fields)

    def rule(self, path, outcome, reason="Because.", **rest):
        return self.send(path, "ruling", outcome=outcome, reason=reason, **rest)

    def act(self, path, kind, reason="Insults.", lasting="1 day", **rest):
        return self.send(path, "act", kind=kind, reason=reason, lasting=lasting, **rest)

    def batch(self, path, reason="Farmed.", **rest):
        """Begins a batch and has a worker finish it. Gives the address of its page."""
        self.send(path, "batch", reason=reason, **rest)
        run_jobs()
        return Batch.objects.latest("created_at").get_absolute_url()


@pytest.fixture
def desk(db):
    return Desk(staff_member())
