"""Names and passwords in every script, wherever one is typed."""

import unicodedata
from io import StringIO
from uuid import uuid4

import pytest
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test import Client

from desk.shared import search
from finalcard.common import clock
from finalcard.common.names import told_apart
from finalcard.matches.models import Commitment
from finalcard.players import passwords
from finalcard.players.models import Sanction, Username
from tests.desk.conftest import Desk
from tests.records.tables import PASSWORD, credentials, quick_hashing, sign_up
from tests.support.client import Api, ok, problem

COMPOSED, DECOMPOSED = "grüne Reiher 7", "gru\u0308ne Reiher 7"


@pytest.fixture(autouse=True)
def _quick():
    with quick_hashing():
        yield


def flag(letters):
    return "🏴" + "".join(chr(0xE0000 + ord(letter)) for letter in letters) + "\U000e007f"


def signs_in_as(api, username, password=PASSWORD):
    response = api.post("/tokens", json=credentials(username, password))
    if response.status_code == 401:
        return None
    return Api(**ok(response, 201)).read("/me")["username"]


def refusal(api, username):
    answer = problem(api.post("/accounts", json=credentials(username)), 400, "invalid")
    return answer["errors"]["username"][0]


@pytest.mark.parametrize(
    ("username", "typed"),
    [
        *(("Тимур", "тимур"), ("тимур", "ТИМУР"), ("Νίκος", "ΝΊΚΟΣ"), ("Straße", "STRASSE")),
        *(("Kai", "KAI"), ("Zoë", "zoe\u0308"), ("カイ", "ｶｲ"), ("Արամ", "ԱՐԱՄ")),
    ],
)
def test_a_username_is_one_account_however_it_is_typed(api, username, typed):
    sign_up(api, username)

    assert signs_in_as(api, typed) == username
    assert "taken" in refusal(api, typed)
    assert told_apart(typed, [username]) == f"{typed} (2)"


def test_every_script_can_sign_up(api):
    for name in (
        *("किरण", "தமிழ்", "সুমিত", "สมศักดิ์", "น้ำ", "ශ්\u200dරී", "علی\u200cرضا", "שָׂרָה"),
        *("سارة7", "민준", "ကျော်", "Nguyễn", "Gal·la"),
    ):
        sign_up(api, name)
        assert signs_in_as(api, name) == unicodedata.normalize("NFKC", name)


@pytest.mark.parametrize(
    "pair",
    [
        *(("カイ", "ガイ"), ("Kai", "Kal"), ("Ian", "Lan"), ("किरण", "करण"), ("はな", "ばな")),
        *(("มด", "มีด"), ("Раиса", "Райса")),
    ],
)
def test_different_names_are_different_accounts(api, pair):
    for name in pair:
        sign_up(api, name)

    assert tuple(signs_in_as(api, name.lower()) for name in pair) == pair
    assert told_apart(pair[1], pair[:1]) == pair[1]


@pytest.mark.parametrize(
    ("username", "look_alike"),
    [("Kal", "KaI"), ("Lisa", "lіsa"), ("Tom", "ТОМ"), ("カイ", "力イ"), ("علي", "علی")],
)
def test_a_look_alike_is_taken_and_does_not_sign_in(api, username, look_alike):
    sign_up(api, username)

    assert "taken" in refusal(api, look_alike)
    assert signs_in_as(api, look_alike) is None


@pytest.mark.parametrize(
    ("username", "why"),
    [
        *(("A\u200dda", "only letters"), ("Ada\ufe0f", "only letters"), ("A/b", "only letters")),
        *(("Ada\u202e", "invisible"), ("\u3164", "visible"), ("saraسارة", "right to left")),
    ],
)
def test_a_refused_username_is_told_why(api, username, why):
    assert why in refusal(api, username)


def test_a_name_may_hold_a_flag_but_no_hidden_text(api):
    for name in (f"Isla {flag('gbsct')}", flag("gbwls") + flag("gbeng"), "👩\u200d🚀", "Ada ❤️"):
        assert api.guest(name).player["name"] == name
    for name in (f"Isla {flag('secret')}", flag("gbsct") + "\U000e0061", "A\u200bda", "\ufe0f"):
        problem(api.post("/guests", json={"name": name}), 400, "invalid")


@pytest.mark.parametrize("chosen", [COMPOSED, DECOMPOSED, COMPOSED.replace(" ", "\u00a0")])
def test_a_password_signs_in_however_it_is_encoded(api, chosen):
    ada = Api(**ok(api.post("/accounts", json=credentials("Ada", chosen)), 201))

    assert {signs_in_as(api, "Ada", typed) for typed in (chosen, COMPOSED, DECOMPOSED)} == {"Ada"}
    assert signs_in_as(api, "Ada", "grune Reiher 7") is None

    change = {"current_password": DECOMPOSED, "new_password": f"{chosen} ❤️\t"}
    assert ada.post("/me/password", json=change).status_code == 204
    assert signs_in_as(api, "Ada", f"{COMPOSED} ❤️\t") == "Ada"


def test_an_unknown_username_costs_a_hash_for_each_encoding_too(monkeypatch):
    hashed = []
    monkeypatch.setattr(passwords, "make_password", hashed.append)

    assert not passwords.fits(None, COMPOSED)
    assert hashed == [COMPOSED, DECOMPOSED]


def createsuperuser(username):
    call_command(
        "createsuperuser",
        "--noinput",
        "--email=a@example.org",
        username=username,
        stdout=StringIO(),
    )


def test_createsuperuser_and_the_admins_sign_in_follow_the_same_rules(api, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", DECOMPOSED)
    sign_up(api, "Тимур")
    for username, why in (("тимур", "is taken"), ("a b", "only letters"), ("x" * 151, "150")):
        with pytest.raises(CommandError, match=why):
            createsuperuser(username)
    createsuperuser("किरण")
    createsuperuser("Ольга")

    def enters(username, password):
        form = {"username": username, "password": password}
        return Client().post("/admin/login/", form).status_code == 302

    assert enters("किरण", DECOMPOSED) and enters("ольга", COMPOSED)
    assert not (enters("ольга", "") or enters("ольга", PASSWORD) or enters("Тимур", PASSWORD))
    assert signs_in_as(api, "ОЛЬГА", COMPOSED) == "Ольга"
    assert "taken" in refusal(api, "ольга")


def test_so_do_the_admins_pages_for_users(api):
    admin = Desk(User.objects.create_superuser("root"))
    match = sign_up(api, "Тимур").start()
    old = User.objects.create_user("saraسارة")

    def add(username):
        form = {"password1": PASSWORD, "password2": PASSWORD, "usable_password": "true"}
        return admin.read("/admin/auth/user/add/", username=username, **form)

    def save(user, username):
        form = {"date_joined_0": "2030-01-01", "date_joined_1": "00:00", "is_active": "on"}
        return admin.read(f"/admin/auth/user/{user.id}/change/", username=username, **form)

    assert "is taken" in add("тимур") and "is taken" in save(old, "ТИМУР")
    assert "added successfully" in add("किरण")
    assert "changed successfully" in save(old, old.username)
    assert "changed successfully" in save(User.objects.get(username="Тимур"), "Артём")
    assert [str(found.id) for found in search.find("АРТЁМ").matches] == [match["id"]]
    assert (signs_in_as(api, "артём"), signs_in_as(api, "Тимур")) == ("Артём", None)
    assert sign_up(api, "тимур").player["name"] == "тимур"


RELEASED = {
    # These three are now one name, and nothing but their spelling tells them apart.
    **dict.fromkeys(("Тимур", "тимур", "ТИМУР"), PASSWORD),
    "saraسارة": PASSWORD,
    "Zoë": DECOMPOSED,
    "Straße": "seven\u00a0violet\u2003herons",
}


def test_released_accounts_sign_in_as_themselves_after_the_migration(api):
    # In a schema of its own, since not every migration can be undone.
    connection.cursor().execute("CREATE SCHEMA released; SET LOCAL search_path = released")
    released = MigrationExecutor(connection).migrate([("players", "0001_initial")]).apps
    users, players = (released.get_model(name).objects for name in ("auth.User", "players.Player"))

    def sign_up_as_released(username, password=PASSWORD):
        user = users.create(username=username, password=make_password(password))
        players.create(user=user, name=username, username_shape=username)
        connection.check_constraints()  # or no table could be altered

    for username, password in RELEASED.items():
        sign_up_as_released(username, password)
    later = MigrationExecutor(connection).migrate([("matches", "0007_secrets_and_ledger")]).apps
    sign_up_as_released("Ольга")  # by a process of 1.0.0 that ran beside 1.1.0
    erased = {"player_id": uuid4()}  # by such a process too, which left these behind
    later.get_model("players.Sanction").objects.create(kind="ban", **erased)
    later.get_model("matches.Commitment").objects.create(created_at=clock.now(), **erased)
    call_command("migrate", verbosity=0)
    assert not (Sanction.objects.exists() or Commitment.objects.exists())

    assert [signs_in_as(api, *account) for account in RELEASED.items()] == list(RELEASED)
    # The release took these for the account on their right.
    for typed, account in (("ТимУР", "Тимур"), ("тимУР", "тимур"), ("ТИМур", "ТИМУР")):
        assert signs_in_as(api, typed) == account
    assert signs_in_as(api, "STRASSE", RELEASED["Straße"]) == "Straße"
    assert signs_in_as(api, "zoë", COMPOSED) == "Zoë"
    assert signs_in_as(api, "ольга") == "Ольга"

    User.objects.filter(username__in=("Тимур", "Zoë")).delete()
    assert signs_in_as(api, "Тимур") == "тимур"
    assert "taken" in refusal(api, "Тимур") and "taken" in refusal(api, "ольга")
    assert Username.objects.count() == User.objects.count()


def test_a_new_name_reaches_the_players_room(api):
    guest = api.guest("Visitor")
    room = f"/rooms/{ok(guest.post('/rooms'), 201)['code']}"

    ok(guest.patch("/me", json={"name": "Augusta"}))
    assert guest.read(room)["members"][0]["name"] == "Augusta"
    assert sign_up(guest, "Ada").read(room)["members"][0]["name"] == "Ada"
