"""The end of a branch: how it went against the original, another try, and the way back."""

from playwright.sync_api import expect

from tests.browser.sitting import Sitter
from tests.support.client import BOT, HUMAN, Api, ok
from tests.support.matches import QUICK_DECK, QUICK_HAND


def test_a_position_is_tried_again_but_not_once_that_is_called_off(live, new_page):
    with Api(live.url) as api:
        ada = api.guest("Ada")
        table = {"ruleset": "final_card", "seats": [HUMAN, BOT], "options": {"target_score": 0}}
        original = ok(ada.post("/matches", json=table | {"deck": QUICK_DECK}), 201)["id"]
        ok(ada.post(f"/matches/{original}/resign"))
        asked = {"at": 1, "level": "casual", "bot_delay_ms": 0}
        first = ok(ada.post(f"/matches/{original}/branches", json=asked), 201)
        for card in QUICK_HAND:
            ok(ada.command(first, "play", card=card))
    page = new_page("phone", expected="ERR_INTERNET_DISCONNECTED")
    page.add_init_script(f"localStorage.setItem('finalcard.token', '{ada.token}')")
    sitter = Sitter(page, live.url).open(f"match/{first['id']}")

    expect(page.get_by_text("You won with 28 points.")).to_be_visible()
    expect(page.get_by_text("In the original, this seat stopped with 0 points.")).to_be_visible()
    expect(page.get_by_role("link", name="Back to the original")).to_have_attribute(
        "href", f"/replays/{original}?at={first['parent']['at']}&seat=0"
    )

    sitter.ready().page.context.set_offline(True)
    sitter.button("Try this position again").click()
    expect(page.get_by_text("Connection lost")).to_be_attached()
    page.keyboard.press("Escape")
    page.context.set_offline(False)
    expect(page.get_by_text("that was not sent again")).to_be_visible()
    assert sitter.ready().api("me/matches?status=playing")["results"] == []

    sitter.press("See the result")
    sitter.press("Try this position again")
    expect(sitter.hand).to_have_count(7)
    second = sitter.api(f"matches/{sitter.match_id}")
    assert second["id"] != first["id"]
    assert (second["parent"], second["seats"][1]["level"]) == (first["parent"], "casual")
