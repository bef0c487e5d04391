"""Staff make an app at the desk, and rotate its keys."""

import re

import pytest
from django.contrib.auth.models import Group

from desk.apps import APPS_GROUP
from desk.models import Act
from finalcard.players.models import App
from tests.support.client import Api, ok, problem

APPS = "/admin/players/app/"


@pytest.fixture(autouse=True)
def manager(desk):
    desk.user.groups.add(Group.objects.get(name=APPS_GROUP))


def value(page, pattern):
    return re.search(f'value="({pattern}[^"]*)"', page)[1]


def seen(page):
    return re.search('name="seen" value="([^"]*)"', page)[1]


def test_an_app_is_made_and_its_key_is_rotated(api, desk):
    made = desk.read(APPS, name="Chat <bot>", webhook="https://bot.example/hook")
    app, first = App.objects.get(), Api(token=value(made, r"app\."))
    page = f"{APPS}{app.pk}/"
    assert value(made, "whsec_") == app.webhook_secret
    assert not re.search(r'whsec_|"app\.', desk.read(page))
    assert "nav-sidebar" not in made + desk.read(APPS)  # the admin's own, which has no style here
    assert "Another app has that name." in desk.read(APPS, name="Chat <bot>")

    rotated = desk.read(page, new_key="", seen=seen(made))
    assert "Nothing was done." in desk.read(page, new_key="", seen=seen(made))  # a second tap
    second = Api(token=value(rotated, r"app\."))
    ok(first.put("/app/players/ada"), 201)
    oldest = re.search('name="revoke" value="([^"]*)"', rotated)[1]
    revoked = desk.read(page, revoke=oldest, seen=seen(rotated))

    problem(first.put("/app/players/ada"), 401, "unauthenticated")
    ok(second.put("/app/players/ada"))
    assert "begins with https://" in desk.read(page, webhook="bot.example", seen=seen(revoked))
    assert "no such key" in desk.read(page, revoke=oldest, seen=seen(revoked))
    logged = [
        "Made it, and a key. Its webhook is now at bot.example.",
        "Made a key.",
        "Revoked a key.",
    ]
    assert [act.reason for act in Act.objects.order_by("id")] == logged
    for text in map(desk.read, (page, "/admin/desk/act/")):
        assert all(line in text for line in logged) and "Chat <bot>" in text


def test_the_page_tells_of_a_webhook_that_is_gone_and_of_a_secret_that_still_signs(api, desk):
    made = desk.read(APPS, name="Bot", webhook="https://bot.example/hook")
    page = f"{APPS}{App.objects.get().pk}/"
    App.objects.update(webhook_gone=True)

    replaced = desk.read(page, new_secret="", seen=seen(made))

    assert "It answered 410 Gone" in replaced and "previous secret also signs" in replaced
    assert list(App.objects.get().old_webhook_secrets) == [value(made, "whsec_")]
    assert value(made, "whsec_") not in replaced
    assert "410 Gone" not in desk.read(page, resume="", seen=seen(replaced))
    assert not App.objects.get().webhook_gone
