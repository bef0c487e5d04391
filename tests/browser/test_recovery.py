"""A record outlives a lost phone, a forgotten password and a ban, through the pages alone."""

import json

from finalcard.players.models import BAN, Sanction
from tests.browser.test_account_truth import credentials, device, guest, lose_answers, sees
from tests.browser.test_table_screens import NEW_PASSWORD, submit
from tests.support.client import BOT, HUMAN, ok

__all__ = ["device", "guest"]


def save_code(sitter):
    code = sitter.page.get_by_role("dialog").get_by_role("textbox").input_value()
    sitter.press("I have saved it")
    return code


def download(sitter, button):
    with sitter.page.expect_download() as started:
        sitter.button(button).click()
    return started.value.path().read_text()


def test_a_guest_moves_phone_signs_up_and_forgets_the_password(guest, device, axe):
    guest.start(seats=[HUMAN, BOT])
    old = device(guest.token).open("account")
    old.page.set_viewport_size({"width": 320, "height": 640})
    old.press("Make a code")
    assert old.page.locator("dialog input").evaluate("box => box.scrollWidth <= box.clientWidth")
    saved = download(old, "Save as a file")
    axe(old.page)
    code = save_code(old)
    assert code in saved
    sees(old, "Yours was made on")

    new = device().open("account")
    new.page.get_by_role("link", name="Use a recovery code").click()
    lost = lose_answers(new, "POST", "tokens", 7)
    submit(new.ready(), "Sign in", recovery_code=f" {code.lower()}")
    sees(new, "may or may not have gone through")
    new.page.reload()
    submit(new.ready(), "Sign in", recovery_code=code)
    assert save_code(new) != code and lost == [201] * 7
    sees(new, "Welcome back, Ada.")
    assert new.api("me")["id"] == guest.player["id"]

    account = credentials()
    submit(new.open("account"), "Sign up", **account)
    code = save_code(new)
    new.open("account").press("Sign out")
    submit(new.open("recover"), "Sign in", recovery_code=code, new_password=NEW_PASSWORD)
    sees(new, "Your password is changed.")
    save_code(new)
    assert guest.get("/me").status_code == 401
    data = json.loads(download(new.open("account"), "Download my data"))
    assert data["player"]["username"] == account["username"]


def test_signing_in_keeps_a_way_back_to_the_guest_and_a_ban_keeps_its_screen(
    live_db, live_api, guest, device
):
    account, rude = credentials(), live_api.guest("Bob")
    match = rude.start(seats=[HUMAN, BOT])
    ok(rude.post(f"/matches/{match['id']}/resign"))
    ok(rude.post("/accounts", json=account), 201)
    Sanction.objects.create(player_id=rude.player["id"], kind=BAN, reason="Insults.")
    guest.start(seats=[HUMAN, BOT])
    phone = device(guest.token).open("account")

    submit(phone, "Sign in", **account)
    phone.press("Cancel")
    assert phone.api("me")["name"] == "Ada"
    phone.press("Sign in")
    phone.press("Sign in anyway")
    code = save_code(phone)

    sees(phone, "Insults.")
    assert match["id"] in download(phone, "Download my matches")
    assert "Insults." in download(phone, "Download my data")
    assert phone.page.url.endswith("#/banned")
    back = ok(live_api.post("/tokens", json={"recovery_code": code}), 201)
    assert back["player"] == guest.player
