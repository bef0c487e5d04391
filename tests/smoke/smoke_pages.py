"""The table and the viewer in Firefox and WebKit. Not in the suite: see docs/browser-code.md."""

from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.browser.sitting import HARMLESS
from tests.smoke.browsers import ENGINES, visiting
from tests.support.client import BOT, HUMAN, Api, ok

SIZES = {"phone": (360, 640), "desktop": (1280, 800)}
PICTURES = Path(__file__).parents[2] / "smoke-pictures"
# Against one bot, each of these but the last gives the turn straight back.
HAND = "gold-skip gold-reverse gold-draw2 wild-draw4 ocean-skip ocean-reverse ocean-9"


@pytest.fixture(params=[(engine, size) for engine in ENGINES for size in SIZES], ids="-".join)
def visitor(request, tmp_path):
    engine, size = request.param
    PICTURES.mkdir(exist_ok=True)
    with visiting(engine, PICTURES / f"{engine}-{size}", tmp_path) as visitor:
        visitor.resize(*SIZES[size])
        yield visitor


def press(visitor, *keys):
    ActionChains(visitor.driver).send_keys(*keys).perform()


def play(visitor, card):
    """By the keyboard, as the cards overlap, and a second tap on one spot is a double tap."""
    slot = visitor.find(f'.hand-card.fits:not([data-held])[data-card="{card}"]')
    visitor.find(".control-row[aria-busy=false]")
    slot.send_keys(Keys.SHIFT, Keys.NULL, Keys.ENTER)


def test_a_match_is_played_and_replayed(visitor, live):
    visitor.open(live.url)
    visitor.find("button", "Play now")
    visitor.check("home")
    visitor.tap("button", "Play now")
    visitor.find("button.hand-card")
    visitor.check("table")
    token = visitor.driver.execute_script("return localStorage['finalcard.token']")

    with Api(live.url, token) as player:
        crowded = player.start(
            ruleset="scuffed", seats=[HUMAN] + [BOT] * 5, options={"teams": True}, seed="13" * 32
        )
        deck = f"{HAND} {HARMLESS} gold-9".split()
        match = player.start(seats=[HUMAN, BOT], deck=deck, options={"target_score": 0})
        visitor.open(f"{live.url}/#/match/{crowded['id']}")
        visitor.find(".seat .mini-hand")
        visitor.until(
            lambda: visitor.driver.execute_script(
                "return document.body.scrollHeight <= innerHeight"
            ),
            "the whole table on the screen",
        )
        visitor.check("teams")

        visitor.open(f"{live.url}/#/match/{match['id']}")
        visitor.tap('.hand-card[data-card="gold-skip"]:has(~ [data-card="wild-draw4"])')
        visitor.find(".latest", "Gold Skip")
        # A move made elsewhere reaches the page by its stream.
        ok(player.command(match, "play", card="gold-reverse"))
        visitor.find(".latest", "Gold Reverse")

    play(visitor, "gold-draw2")
    play(visitor, "wild-draw4")
    visitor.is_on("Violet")
    press(visitor, Keys.ARROW_DOWN, Keys.ARROW_RIGHT)
    visitor.is_on("Ocean")
    visitor.check("picker")
    press(visitor, Keys.ENTER)
    play(visitor, "ocean-skip")
    visitor.tap(".call", "Final Card!")
    visitor.find(".call[aria-pressed=true]")
    play(visitor, "ocean-reverse")
    play(visitor, "ocean-9")
    visitor.find(".dialog-summary", "You win the match!")
    visitor.check("result")

    visitor.open(visitor.find("a", "Watch the replay").get_property("href"))
    visitor.find(".badge", "Verified")
    visitor.tap('[aria-label="Next move"]')
    visitor.find(".caption-words", "Gold Skip")
    visitor.check("viewer")
    press(visitor, Keys.END)
    visitor.find(".caption-words", "won the match")
    visitor.tap(".tab", "Review")
    visitor.find(".panel-body [role=status]", "decisions")
    visitor.check("review")

    visitor.open(f"{live.url}/#/rooms")
    visitor.tap("button", "Create a room")
    visitor.tap("button", "Start the match")
    visitor.tap('[aria-label="Chat"]')
    visitor.find(".drawer input").send_keys("Good luck", Keys.ENTER)
    visitor.find(".drawer .chat-lines", "Good luck")
    visitor.check("room")
