"""Staff's second factor: setting it up, being asked for it, and the ways back in."""

import re
from base64 import b32decode
from functools import partial
from io import StringIO

import pytest
import time_machine
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django_otp.oath import totp

from finalcard.common import clock
from tests.desk.conftest import Desk

PAGE, QUEUE = "/admin/second-factor/", "/admin/desk/case/"


@pytest.fixture(autouse=True)
def time():
    with time_machine.travel(clock.now(), tick=False) as traveller:
        yield traveller


def key_shown(desk, page=PAGE):
    return b32decode(re.search(r'id="key">(\w+)<', desk.read(page))[1])


def code_of(key):
    return f"{totp(key):06}"


def set_up(desk, page=PAGE):
    key = key_shown(desk, page)
    return key, re.findall(r"<li><code>(\w+)<", desk.read(page, code=code_of(key)))


def is_let_in(desk, path=QUEUE):
    response = desk.get(path)
    assert response.status_code == 200 or response.url == f"{PAGE}?next={path}"
    return response.status_code == 200


def test_a_password_alone_opens_nothing_once_an_app_is_set_up(desk, time):
    User.objects.update(is_superuser=True)
    elsewhere = Desk(desk.user)
    assert key_shown(elsewhere) != key_shown(desk) and is_let_in(elsewhere)
    key, _codes = set_up(desk)
    assert is_let_in(desk) and "otp" not in desk.read("/admin/")

    for path in ("/admin/", QUEUE, "/admin/auth/user/", "/admin/password_change/"):
        assert not is_let_in(elsewhere, path)
    for text in (elsewhere.read(f"{PAGE}?move"), elsewhere.read(PAGE, renew=1, remove=1)):
        assert "Type the code" in text and 'id="key"' not in text and "<li><code>" not in text
    assert "wrong, or has been used" in elsewhere.read(PAGE, code=code_of(key))
    assert "Wait a little" in elsewhere.read(PAGE, code="123456")

    time.shift(30)
    answer = elsewhere.post(f"{PAGE}?next=//elsewhere.invalid/", {"code": f" {code_of(key)} "})
    assert answer.url == "/admin/" and is_let_in(elsewhere)


def test_a_recovery_code_works_once_and_lets_them_move_to_another_app(desk, time):
    old_key, codes = set_up(desk)
    first, second = Desk(desk.user), Desk(desk.user)
    first.read(PAGE, code=codes[0].upper())
    second.read(PAGE, code=codes[0])
    assert (is_let_in(first), is_let_in(second)) == (True, False)

    new_key, _codes = set_up(first, f"{PAGE}?move")

    assert not is_let_in(desk)  # a session that the lost device let in
    for code in (lambda: codes[1], lambda: code_of(old_key), lambda: code_of(new_key)):
        assert not is_let_in(second)
        time.shift(60)
        second.read(PAGE, code=code())
    assert is_let_in(second)


@pytest.mark.parametrize(
    ("change", "done"), [("remove", "is off"), ("renew", "<li><code>"), ("move", 'id="key"')]
)
def test_each_change_takes_a_fresh_code(desk, time, change, done):
    key, _codes = set_up(desk)
    assert 'id="key"' not in desk.read(f"{PAGE}?move")

    for code in ("", code_of(key), "a guess"):  # the second has just been used
        assert done not in desk.read(PAGE, code=code, **{change: 1})
    assert not is_let_in(Desk(desk.user))

    time.shift(60)
    assert done in desk.read(PAGE, code=code_of(key), **{change: 1})
    time.shift(601)
    assert ('id="key"' in desk.read(f"{PAGE}?move")) == (change == "remove")


def test_new_recovery_codes_shut_out_whoever_came_in_with_an_old_one(desk):
    _key, codes = set_up(desk)
    thief, owner = Desk(desk.user), Desk(desk.user)
    for client, code in ((thief, codes[0]), (owner, codes[1])):
        client.read(PAGE, code=code)

    owner.read(PAGE, renew=1, code=codes[2])

    assert (is_let_in(thief), is_let_in(owner), is_let_in(desk)) == (False, True, True)


def test_the_setting_requires_it_and_a_command_is_the_last_way_back(desk, settings):
    settings.REQUIRE_2FA = True
    assert not is_let_in(desk) and "requires a second factor" in desk.read(PAGE)
    _key, codes = set_up(desk)
    desk.read(PAGE, remove=1, code=codes[0])
    assert is_let_in(desk)

    call_command("reset_second_factor", "JUDGE", stdout=StringIO())

    assert not is_let_in(desk)
    _key, codes = set_up(desk)
    settings.REQUIRE_2FA = False
    assert "second factor is off" in desk.read(PAGE, remove=1, code=codes[0])
    assert is_let_in(Desk(desk.user))
    for name in ("judge", "nobody"):
        with pytest.raises(CommandError):
            call_command("reset_second_factor", name)


@pytest.mark.parametrize(
    "meta",
    [
        {"HTTP_X_FORWARDED_FOR": "203.0.113.7"},
        {"HTTP_X_REAL_IP": "203.0.113.7"},
        {"HTTP_FORWARDED": "for=203.0.113.7"},
        {"SERVER_PROTOCOL": "HTTP/1.0"},
    ],
)
def test_it_is_required_through_a_proxy_that_nobody_declared(desk, settings, meta):
    assert is_let_in(desk)
    desk.get = partial(desk.get, **meta)

    assert not is_let_in(desk) and "requires a second factor" in desk.read(PAGE)
    settings.REQUIRE_2FA_BY_PROXY = False
    assert is_let_in(desk)


def test_guessing_codes_is_slowed_without_the_broker(desk, settings, tmp_path, time):
    key, _codes = set_up(desk)
    settings.THROTTLE, settings.BROKER_URL = True, f"unix://{tmp_path}/gone"
    guesser = Desk(desk.user)
    time.shift(30)

    assert "wrong" in guesser.read(PAGE, code=f"{(totp(key) + 1) % 10**6:06}")

    assert "Wait a little" in guesser.read(PAGE, code=code_of(key)) and not is_let_in(guesser)
