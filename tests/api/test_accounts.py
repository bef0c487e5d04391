"""Signing up, in and out, and the profile."""

import uuid
from datetime import timedelta
from unittest import mock

import pytest
from django.contrib.auth.hashers import MD5PasswordHasher
from django.contrib.auth.models import User

from finalcard.common import broker, clock, limits
from finalcard.common.problems import Problem
from finalcard.players import accounts
from finalcard.players.models import Player
from tests.records.tables import PASSWORD, credentials, quick_hashing, sign_up
from tests.support.client import Api, ok, problem

NEW_PASSWORD = "nine crimson otters"


@pytest.fixture(autouse=True)
def _quick():
    with quick_hashing():
        yield


@pytest.fixture
def ada(api):
    return sign_up(api, "Ada")


@pytest.fixture
def throttled(settings):
    settings.THROTTLE = True
    broker.client().flushdb()


def sign_in(api, username="Ada", password=PASSWORD):
    return Api(**ok(api.post("/tokens", json=credentials(username, password)), 201))


def is_signed_in(client):
    return {200: True, 401: False}[client.get("/me").status_code]


def test_a_new_account_has_an_empty_record_and_a_hashed_password(ada):
    me = ada.read("/me")

    assert (me["id"], me["name"], me["username"]) == (ada.player["id"], "Ada", "Ada")
    assert set(me["record"].values()) == {0}
    assert (me["xp"], me["level"], me["level_xp"], me["next_level_xp"]) == (0, 1, 0, 100)
    assert PASSWORD not in User.objects.get().password


def test_a_guest_who_signs_up_stays_the_same_player(api):
    guest = api.guest("Visitor")
    match = guest.start()

    account = sign_up(guest, "Ada")

    assert account.player == {"id": guest.player["id"], "name": "Ada"}
    assert sign_in(api).view(match)["my_seats"] == [0]
    assert guest.read("/me")["username"] == "Ada"


def test_an_account_cannot_sign_up_again(ada):
    problem(ada.post("/accounts", json=credentials("Grace")), 409, "already_signed_up")

    assert User.objects.count() == 1


def test_a_repeated_sign_up_gets_the_same_token(api):
    guest, request = api.guest(), {"json": credentials("Ada"), "headers": {"Idempotency-Key": "k"}}

    assert ok(guest.post("/accounts", **request), 201) == ok(
        guest.post("/accounts", **request), 201
    )


@pytest.mark.parametrize(
    "username",
    ["Ada", "ADA", "Аda", "Àda", "Ａda", "nova", "N0va", "lvy", "Root", "", "a b", "<b>", "x" * 41],
)
def test_a_taken_look_alike_or_malformed_username_is_refused(api, ada, username):
    User.objects.create_superuser("root")

    refusal = problem(api.post("/accounts", json=credentials(username)), 400, "invalid")

    assert list(refusal["errors"]) == ["username"]


def test_the_database_refuses_a_look_alike_that_was_checked_at_the_same_time(api):
    late = accounts.new_user("Аda", PASSWORD, ())
    sign_up(api, "Ada")

    with pytest.raises(Problem, match="is taken"):
        accounts.sign_up(late, None)
    assert (User.objects.count(), Player.objects.count()) == (1, 1)


@pytest.mark.parametrize("username", ["明日香", "Zoë", "ada@example.org", "Дмитрий"])
def test_usernames_may_be_in_any_script(api, username):
    assert sign_up(api, username).player == sign_in(api, username).player


@pytest.mark.parametrize("password", ["short", "password123", "8675309112", "lovelace1", 12345678])
def test_a_weak_password_is_refused(api, password):
    refusal = problem(api.post("/accounts", json=credentials("lovelace", password)), 400, "invalid")

    assert list(refusal["errors"]) == ["password"]


def test_signing_in_ignores_the_usernames_case_but_not_the_passwords_spaces(api, ada):
    assert sign_in(api, " aDA ").player == ada.player
    problem(api.post("/tokens", json=credentials("Ada", PASSWORD + " ")), 401, "unauthenticated")
    problem(api.post("/tokens", json=credentials("Àda")), 401, "unauthenticated")


def test_an_unknown_username_costs_one_hash_and_gets_the_same_answer(api, ada):
    def attempt(username):
        encode = MD5PasswordHasher.encode
        with mock.patch.object(MD5PasswordHasher, "encode", autospec=True, side_effect=encode) as m:
            return ok(api.post("/tokens", json=credentials(username, "wrong")), 401), m.call_count

    assert attempt("Ada") == attempt("Nobody")
    assert attempt("Nobody")[1] == 1


def test_a_deactivated_user_cannot_sign_in(api, ada):
    User.objects.update(is_active=False)

    problem(api.post("/tokens", json=credentials("Ada")), 401, "unauthenticated")


@pytest.mark.parametrize("username", ["Ada", "Nobody"])
def test_wrong_passwords_are_throttled_by_username(api, ada, throttled, username):
    sign_up(api, "Grace")
    for _ in range(limits.WRONG_PASSWORDS.most):
        ok(api.post("/tokens", json=credentials(username, "wrong")), 401)

    refused = api.post("/tokens", json=credentials(username.upper()))

    problem(refused, 429, "throttled")
    assert int(refused.headers["Retry-After"]) > 0
    assert is_signed_in(sign_in(api, "Grace"))


def test_signing_in_is_throttled_by_address(api, ada, throttled):
    for number in range(limits.SIGN_INS.most):
        ok(api.post("/tokens", json=credentials(f"user{number}")), 401)

    problem(api.post("/tokens", json=credentials("Ada")), 429, "throttled")


def test_signing_out_revokes_only_that_token(api, ada):
    phone = sign_in(api)

    assert phone.delete("/tokens/current").status_code == 204
    assert (is_signed_in(phone), is_signed_in(ada)) == (False, True)


def test_tokens_are_listed_and_revoked_only_by_their_owner(api, ada):
    phone, laptop = sign_in(api), sign_in(api)
    held = ada.read("/tokens")["results"]
    assert [token["current"] for token in held] == [False, False, True]

    problem(api.guest().delete(f"/tokens/{held[0]['id']}"), 404, "not_found")
    problem(ada.delete(f"/tokens/{uuid.uuid4()}"), 404, "not_found")
    ada.delete(f"/tokens/{held[0]['id']}")
    assert list(map(is_signed_in, (ada, phone, laptop))) == [True, True, False]

    ada.delete("/tokens/others")
    assert list(map(is_signed_in, (ada, phone))) == [True, False]


def test_one_token_too_many_revokes_the_oldest(api, ada, monkeypatch):
    monkeypatch.setattr(accounts, "MAX_TOKENS", 2)

    assert list(map(is_signed_in, (ada, sign_in(api), sign_in(api)))) == [False, True, True]


def test_signing_in_over_and_over_spares_the_devices_in_lasting_use(api, ada, monkeypatch):
    monkeypatch.setattr(accounts, "MAX_TOKENS", 2)
    devices = [ada]
    for day in range(1, 4):
        with clock.stopped_at(clock.now() + timedelta(days=2 * day)):
            assert is_signed_in(ada) and is_signed_in(devices[-1])
            devices.append(sign_in(api))

    runs = [sign_in(api) for _ in range(3)]

    assert list(map(is_signed_in, devices + runs)) == [True, False, True, False, False, True, True]


def change_password(client, current=PASSWORD, new=NEW_PASSWORD):
    return client.post("/me/password", json={"current_password": current, "new_password": new})


def test_changing_the_password_revokes_the_other_tokens(api, ada):
    phone = sign_in(api)

    assert change_password(ada).status_code == 204

    assert (is_signed_in(ada), is_signed_in(phone)) == (True, False)
    ok(api.post("/tokens", json=credentials("Ada")), 401)
    assert sign_in(api, password=NEW_PASSWORD).player == ada.player


def test_a_sign_in_that_a_password_change_overtakes_gets_no_token(api, ada, monkeypatch):
    def fits_then_changes(*_args):
        User.objects.update(password="!changed")
        return True

    monkeypatch.setattr(accounts, "_password_fits", fits_then_changes)

    problem(api.post("/tokens", json=credentials("Ada")), 401, "unauthenticated")


def test_a_password_change_needs_the_old_one_and_a_strong_new_one(api, ada):
    assert list(ok(change_password(ada, current="wrong"), 400)["errors"]) == ["current_password"]
    assert list(ok(change_password(ada, new="123"), 400)["errors"]) == ["new_password"]
    problem(change_password(api.guest()), 403, "forbidden")
    assert is_signed_in(sign_in(api))


def test_staff_get_one_linked_player_and_keep_their_password_for_the_admin(api):
    user = User.objects.create_superuser("root", password=PASSWORD)

    first, second = sign_in(api, "root"), sign_in(api, "root")

    assert first.player == second.player == {"id": str(user.player.id), "name": "root"}
    problem(change_password(first), 403, "forbidden")


@pytest.mark.parametrize(
    ("change", "stays_signed_in"),
    [
        (lambda user: user.set_password(NEW_PASSWORD), False),
        (lambda user: setattr(user, "is_active", False), False),
        (lambda user: setattr(user, "first_name", "Augusta"), True),
    ],
)
def test_locking_a_user_out_in_the_admin_revokes_their_tokens(ada, change, stays_signed_in):
    change(user := User.objects.get())
    user.save()

    assert is_signed_in(ada) == stays_signed_in


def test_a_hash_that_is_upgraded_on_signing_in_revokes_nothing(api, ada):
    weak = MD5PasswordHasher().encode(PASSWORD, "salt")
    User.objects.update(password=weak)

    assert list(map(is_signed_in, (sign_in(api), ada))) == [True, True]
    assert User.objects.get().password != weak


def test_preferences_are_merged_and_cleared_one_by_one(api):
    guest = api.guest()
    ok(guest.patch("/me", json={"preferences": {"mode": "solo", "bot_level": " Hard "}}))
    ok(guest.patch("/me", json={"name": "Grace", "preferences": {"player_count": 3}}))
    ok(guest.patch("/me", json={"preferences": {"mode": None, "ruleset": "ONO"}}))

    me = guest.read("/me")

    assert (me["name"], me["username"]) == ("Grace", None)
    assert me["preferences"] == {
        "mode": None,
        "bot_level": "master",
        "player_count": 3,
        "ruleset": "ono",
    }


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"name": " "}, "name"),
        ({"xp": 9000}, "xp"),
        ({"preferences": {"player_count": 11}}, "preferences.player_count"),
        ({"preferences": {"mode": "a\0b"}}, "preferences.mode"),
        ({"preferences": {"theme": "dark"}}, "preferences.theme"),
    ],
)
def test_a_bad_change_is_named(api, change, field):
    assert list(problem(api.guest().patch("/me", json=change), 400, "invalid")["errors"]) == [field]


@pytest.mark.parametrize("path", ["/me", "/me/matches", "/me/challenges", "/tokens"])
def test_ones_own_things_need_a_token(api, path):
    problem(api.get(path), 401, "unauthenticated")
