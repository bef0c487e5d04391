"""A record outlives a lost phone, a forgotten password and a ban, through the pages alone."""

from finalcard.players.models import BAN, Sanction
from tests.browser.test_account_truth import credentials, device, guest, sees
from tests.browser.test_table_screens import submit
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
