"""While the broker is away, no secret can be guessed freely, and the other rates still hold."""

from collections import OrderedDict
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client

from finalcard.common import broker, clock, counts, limits
from finalcard.players import lockouts
from tests.records.tables import PASSWORD, credentials, quick_hashing, sign_up
from tests.support.client import ok, problem


@pytest.fixture
def ada(api, settings, monkeypatch, tmp_path):
    ada = sign_up(api, "Ada")
    monkeypatch.setattr(broker, "_resting_until", 0.0)
    settings.THROTTLE, settings.BROKER_URL = True, f"unix://{tmp_path}/gone"
    with quick_hashing():
        yield ada


def in_the_admin(ada, password):
    form = Client().post("/admin/login/", credentials("Ada", password)).context["form"]
    return 429 if form.has_error("__all__", "throttled") else 401


def changing_it_in_the_admin(ada, password):
    User.objects.update(is_staff=True)
    (staff := Client()).force_login(User.objects.get())
    form = staff.post("/admin/password_change/", {"old_password": password}).context["form"]
    return 429 if form.has_error("old_password", "throttled") else 400


def changing_it(ada, password):
    change = {"current_password": password, "new_password": "nine crimson otters"}
    return ada.post("/me/password", json=change).status_code


def signing_in(ada, password):
    """With a token, the request is one transaction, which the refusal rolls back."""
    return ada.post("/tokens", json=credentials("Ada", password)).status_code


@pytest.mark.parametrize("guess", [signing_in, changing_it, in_the_admin, changing_it_in_the_admin])
def test_passwords_are_limited_whichever_process_is_asked(ada, monkeypatch, guess):
    for _ in range(limits.WRONG_PASSWORDS.most):
        assert guess(ada, "wrong") in (400, 401)
        monkeypatch.setattr(counts, "_tallies", OrderedDict())  # as in a new process

    assert guess(ada, PASSWORD) == 429


def test_a_stranger_cannot_keep_staff_out_of_a_browser_that_they_have_used(ada):
    def sign_in(browser, password=PASSWORD):
        answer = browser.post("/admin/login/", credentials("Ada", password))
        browser.post("/admin/logout/")
        if answer.status_code == 302:
            return "in"
        return "throttled" if answer.context["form"].has_error("__all__", "throttled") else "wrong"

    User.objects.update(is_staff=True)
    known, stranger = Client(), Client()
    assert sign_in(known) == "in"
    used_up = ["wrong"] * 10 + ["throttled"]

    assert [sign_in(stranger, "wrong") for _ in used_up] == used_up
    assert (sign_in(stranger), sign_in(known)) == ("throttled", "in")

    (user := User.objects.get()).set_password("nine crimson otters")
    user.save()
    assert sign_in(known, "nine crimson otters") == "throttled"
    known.force_login(user)
    known.get("/admin/"), known.post("/admin/logout/")
    assert [sign_in(known, "wrong") for _ in used_up] == used_up


def test_staff_can_still_change_their_own_password(ada):
    User.objects.update(is_staff=True)
    (staff := Client()).force_login(User.objects.get())
    new = dict.fromkeys(("new_password1", "new_password2"), "nine crimson otters")

    done = staff.post("/admin/password_change/", {"old_password": PASSWORD, **new}, follow=True)

    assert "was changed" in done.text and User.objects.get().check_password("nine crimson otters")


@pytest.mark.parametrize("seconds", [301, -3600])
def test_a_lockout_lapses_also_when_the_clock_is_put_back(ada, seconds):
    def statuses():
        return [signing_in(ada, "wrong") for _ in range(11)]

    assert statuses() == [401] * 10 + [429]
    with clock.stopped_at(clock.now() + timedelta(seconds=seconds)):
        assert statuses() == [401] * 10 + [429]


def test_only_lapsed_lockouts_are_tidied_away(ada):
    for _ in range(10):
        signing_in(ada, "wrong")

    lockouts.forget_old()
    assert signing_in(ada, PASSWORD) == 429
    with clock.stopped_at(clock.now() + timedelta(seconds=301)):
        lockouts.forget_old()
    assert signing_in(ada, PASSWORD) == 201


def test_room_codes_are_limited(api, ada):
    code, stranger = ok(ada.post("/rooms"), 201)["code"], api.guest()
    for _ in range(limits.WRONG_ROOM_CODES.most):
        problem(stranger.post("/rooms/OOOOO/join"), 404, "not_found")

    problem(stranger.post(f"/rooms/{code}/join"), 429, "throttled")


def test_a_process_counts_on_from_the_brokers_last_total(api, settings, monkeypatch, tmp_path):
    monkeypatch.setattr(broker, "_resting_until", 0.0)
    monkeypatch.setattr(limits, "NEW_PLAYERS", limits.Rate("new players", 3, 600))
    settings.THROTTLE = True
    api.guest(), api.guest()

    settings.BROKER_URL = f"unix://{tmp_path}/gone"

    assert [api.post("/guests").status_code for _ in range(2)] == [201, 429]
