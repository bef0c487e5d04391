"""Recovery codes: who gets one, how it is used, and what ends it."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from finalcard.common import limits
from finalcard.players import recovery
from tests.records.tables import PASSWORD, credentials, quick_hashing, sign_up
from tests.support.apps import AppApi
from tests.support.client import Api, ok, problem

NEW_PASSWORD = "nine crimson otters"


@pytest.fixture(autouse=True)
def _quick():
    with quick_hashing():
        yield


@pytest.fixture
def account(api):
    return sign_up(api, "Ada")


def make(player, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return ok(player.post("/me/recovery-code", headers=headers), 201)["recovery_code"]


def use(code, key=None, **rest):
    headers = {"Idempotency-Key": key} if key else {}
    return Api().post("/tokens", json={"recovery_code": code, **rest}, headers=headers)


def sign_in(password=PASSWORD):
    return Api(**ok(Api().post("/tokens", json=credentials("Ada", password)), 201))


def test_a_guest_comes_back_on_a_new_phone_with_a_code_that_works_once(ada, duel):
    assert ada.read("/me/recovery-code") == {"created_at": None}
    replaced, code = make(ada), make(ada)
    ada.delete("/tokens/current")

    phone = Api(**ok(use(code), 201))

    assert phone.view(duel)["my_seats"] == [0] and phone.read("/me/recovery-code")["created_at"]
    for old in (replaced, code):
        problem(use(old), 401, "unauthenticated")
    assert ok(use(phone.recovery_code), 201)["player"] == ada.player
    ok(phone.get("/me"))


def test_a_new_password_replaces_the_old_and_revokes_every_other_token(account):
    scoped = ok(account.post("/me/tokens", json={"name": "Bot", "scope": "play"}), 201)["token"]

    back = Api(**ok(use(account.recovery_code, new_password=NEW_PASSWORD), 201))

    statuses = [one.get("/me").status_code for one in (back, account, Api(token=scoped))]
    assert statuses == [200, 401, 401]
    ok(Api().post("/tokens", json=credentials("Ada")), 401)
    assert sign_in(NEW_PASSWORD).player == account.player
    ok(use(back.recovery_code), 201)


def test_a_refusal_does_not_spend_the_code(ada, api):
    guests, accounts = make(ada), sign_up(api, "Grace").recovery_code

    for code, wrong in (
        (guests, {"new_password": NEW_PASSWORD}),
        (accounts, {"new_password": "short"}),
        (accounts, {"username": "Grace"}),
    ):
        assert problem(use(code, **wrong), 400, "invalid")["errors"].keys() == wrong.keys()

    ok(use(guests, new_password=None), 201), ok(use(accounts), 201)


@pytest.mark.parametrize(
    "typed",
    [
        "0123-4567-89ab-cdef-ghjk-mnpq",
        "O I23 4567 89AB CDEF GHJK MNPQ\r\n",
        "ol23456789abcdefghjkmnpq",
        "\ufeff“0123\u20134567\u201189AB\u00a0CDEF\u200b-GHJK-\uff2d\uff2e\uff30\uff31”.",
    ],
)
def test_a_code_is_read_however_it_is_typed_or_pasted(ada, monkeypatch, typed):
    letters = iter(recovery.ALPHABET * 2)
    monkeypatch.setattr(recovery.secrets, "choice", lambda _alphabet: next(letters))
    code = make(ada)
    assert code == "0123-4567-89AB-CDEF-GHJK-MNPQ"

    assert "this has 23" in problem(use(code[:-1]), 401, "unauthenticated")["detail"]
    assert ok(use(typed), 201)["player"] == ada.player


def test_a_lost_answer_is_given_again_only_for_its_key_and_while_its_code_stands(account):
    code = account.recovery_code
    first = ok(use(code, "k", new_password=NEW_PASSWORD), 201)

    again = use(code.lower(), "k", new_password=NEW_PASSWORD)

    assert (ok(again, 201), again.headers["Idempotent-Replayed"]) == (first, "true")
    problem(use(code, "another", new_password=NEW_PASSWORD), 401, "unauthenticated")
    problem(use(code, "k", new_password="another long phrase"), 422, "idempotency_key_reused")
    make(Api(**first), "k")
    problem(use(code, "k", new_password=NEW_PASSWORD), 401, "unauthenticated")


def test_another_device_cannot_have_the_code_repeated_to_it(account):
    """It would then hold a code that revoking it does not cancel."""
    code, stolen = make(account, "made-on-the-phone"), sign_in()

    again = stolen.post("/me/recovery-code", headers={"Idempotency-Key": "made-on-the-phone"})

    problem(again, 422, "idempotency_key_reused")
    assert "made-on-the-phone" not in stolen.get("/me/data").raise_for_status().text
    assert make(account, "made-on-the-phone") == code


def test_of_many_uses_at_once_one_wins(transactional_db, servers):
    code = make(Api().guest())

    def status(_number):
        try:
            return use(code).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        assert sorted(threads.map(status, range(4))) == [201, 401, 401, 401]


def test_no_table_holds_a_code_even_for_a_repeat(ada):
    code = make(ada, "k")
    assert make(ada, "k") == code
    following = ok(use(code, "k"), 201)["recovery_code"]

    rows = [row for model in apps.get_models() for row in model.objects.values_list()]
    stored = str([bytes(v) if isinstance(v, memoryview) else v for row in rows for v in row])
    assert not [one for one in (code, following) if one in stored or recovery.read(one) in stored]


@pytest.mark.parametrize("scope", ["read", "play"])
def test_a_scoped_token_cannot_make_one_or_repeat_the_request_that_did(ada, scope):
    make(ada, "k")
    made = ok(ada.post("/me/tokens", json={"name": "Bot", "scope": scope}), 201)

    answer = Api(token=made["token"]).post("/me/recovery-code", headers={"Idempotency-Key": "k"})

    problem(answer, 403, "forbidden")


def test_nor_can_an_app(api):
    app = AppApi.create()
    for caller in (app, app.acting_for("ada")):
        problem(caller.post("/me/recovery-code"), 403, "forbidden")


def test_staff_cannot_make_one_or_use_one_from_before(account):
    User.objects.update(is_staff=True)

    problem(account.post("/me/recovery-code"), 403, "forbidden")
    problem(use(account.recovery_code, new_password=NEW_PASSWORD), 403, "forbidden")
    assert sign_in().player == account.player


def change_password(owner):
    change = {"current_password": PASSWORD, "new_password": NEW_PASSWORD}
    return owner.post("/me/password", json=change)


def revoke_newest(owner):
    return owner.delete(f"/tokens/{owner.read('/tokens')['results'][0]['id']}")


@pytest.mark.parametrize(
    "shut_out", [change_password, revoke_newest, lambda owner: owner.delete("/tokens/others")]
)
@pytest.mark.parametrize(("maker", "status"), [("intruder", 401), ("owner", 201), (None, 201)])
def test_shutting_a_device_out_ends_only_a_code_that_it_made(account, shut_out, maker, status):
    devices = {"owner": sign_in(), "intruder": sign_in()}
    code = make(devices[maker]) if maker else account.recovery_code

    shut_out(devices["owner"]).raise_for_status()

    assert use(code).status_code == status


@pytest.mark.parametrize(
    "end",
    [
        lambda account, user: account.delete("/me"),
        lambda account, user: user.delete(),
        lambda account, user: (user.set_password(NEW_PASSWORD), user.save()),
        lambda account, user: User.objects.update(is_active=False),
    ],
)
def test_erasure_and_the_admins_locks_end_it(account, end):
    end(account, User.objects.get())

    problem(use(account.recovery_code), 401, "unauthenticated")


def test_guesses_are_limited_even_without_the_broker(ada, settings, tmp_path):
    code = make(ada)
    settings.THROTTLE, settings.BROKER_URL = True, f"unix://{tmp_path}/gone"
    for digit in range(limits.WRONG_RECOVERY_CODES.most):
        ok(use(str(digit) * 24), 401)

    problem(use(code), 429, "throttled")
