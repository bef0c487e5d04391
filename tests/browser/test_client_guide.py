"""The client guide's JavaScript runs in a browser, on a page of another origin."""

from tests.support import guide
from tests.support.client import BOT, HUMAN, ok
from tests.support.matches import QUICK_DECK


def test_a_ticket_streams_events_and_views_to_another_origin(live_api, new_page):
    ada, page = live_api.guest(), new_page(expected="favicon")
    match = ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK)
    page.goto(f"{ada.url.replace('127.0.0.1', 'localhost')}/api/v1/rulesets")
    assert not page.url.startswith(ada.url)
    page.add_script_tag(content=f"const events = []; let view; {guide.program('js')}")

    page.evaluate(
        "(given) => watch(...given, (event) => events.push(event), (next) => (view = next))",
        [ada.url, ada.token, match["id"]],
    )
    page.wait_for_function("view")
    moved = ok(ada.move(match, match))["view"]
    page.wait_for_function("(version) => view.version === version", arg=moved["version"])

    assert page.evaluate("[events, view]") == [ada.events(match), moved]
