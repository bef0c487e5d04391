"""Lost answers, lost connections, reopened pages and revoked tokens."""

from playwright.sync_api import expect

from tests.browser.sitting import CARD_CORNER, HARMLESS, UNSTOPPABLE, Sitter

DECK = f"{UNSTOPPABLE} {HARMLESS} gold-9"
SKIP = {"type": "play", "card": "gold-skip", "seat": 0}


def test_a_move_whose_answer_is_lost_is_retried_and_played_once(new_page, live):
    ada = Sitter(new_page(expected="ERR_CONNECTION_RESET"), live.url).start(DECK)
    keys = []

    def lose_the_first_answer(route):
        keys.append(route.request.headers["idempotency-key"])
        answer = route.fetch()
        return route.abort("connectionreset") if len(keys) == 1 else route.fulfill(response=answer)

    ada.page.route("**/commands?*", lose_the_first_answer)
    ada.play("gold-skip")
    assert len(keys) == 2
    assert keys[0] == keys[1]
    assert ada.commands() == [SKIP]
    expect(ada.page.get_by_role("alert")).to_be_empty()


def test_a_lost_connection_is_shown_and_mends_with_no_gap_and_no_repeat(new_page, live):
    page = new_page("phone", expected="ERR_INTERNET_DISCONNECTED")
    ada = Sitter(page, live.url).start(DECK)
    ada.play("gold-skip")
    elsewhere = Sitter(new_page(storage_state=page.context.storage_state()), live.url)
    elsewhere.open(f"match/{ada.match_id}")

    page.context.set_offline(True)
    expect(page.locator("#connection")).to_have_text("Connection lost. Reconnecting…")
    elsewhere.play("gold-reverse")
    expect(ada.hand).to_have_count(6)
    page.context.set_offline(False)
    expect(ada.hand).to_have_count(5)
    expect(page.locator("#connection")).to_be_empty()
    ada.press("Moves")
    played = page.locator(".moves li", has_text="You played")
    expect(played).to_contain_text(["Gold Reverse", "Gold Skip"])
    expect(played).to_have_count(2)


def test_a_reopened_page_returns_to_the_seat_and_so_does_someone_who_left(new_page, live):
    ada = Sitter(new_page(), live.url).start(DECK)
    ada.tap(ada.card("gold-skip"), CARD_CORNER)
    expect(ada.hand).to_have_count(6)
    again = Sitter(ada.page.context.new_page(), live.url).open()
    expect(again.hand).to_have_count(6)
    assert again.match_id == ada.match_id

    again.press("Menu")
    again.button("Leave match").click()
    again.press("Leave")
    expect(ada.page.get_by_text("A bot is playing your seat.")).to_be_visible()
    again.page.get_by_role("link", name="Continue").click()
    expect(again.hand).to_have_count(6)
    expect(ada.page.get_by_text("A bot is playing your seat.")).to_be_hidden()


def test_an_unknown_token_or_match_is_no_dead_end(new_page, live):
    ada = Sitter(new_page(expected="status of 40[14]"), live.url).rig(
        f"{UNSTOPPABLE} {HARMLESS} gold-1", seats=[{"kind": "human"}, {"kind": "bot"}]
    )
    ada.open("match/00000000-0000-4000-8000-000000000000")
    expect(ada.page.get_by_text("There is no such match.")).to_be_visible()
    ada.page.evaluate("localStorage.setItem('finalcard.token', 'revoked')")
    ada.page.get_by_role("link", name="Home").click()
    ada.press("Play now")
    expect(ada.hand).to_have_count(7)
