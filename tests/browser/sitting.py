"""A person at the browser table, who acts only by clicking what the page shows."""

import time

from playwright.sync_api import expect

CARD_CORNER = {"x": 16, "y": 24}  # the rest of a card may be under its neighbour
MOST_MOVES = 1500

# With two seats, every one of these gives the turn straight back, on a gold starter.
UNSTOPPABLE = "gold-skip gold-skip gold-reverse gold-reverse gold-draw2 gold-draw2 gold-5"
HARMLESS = "ocean-1 ocean-1 ocean-2 ocean-2 ocean-3 ocean-3 ocean-4"

_NEXT_CLICK = """() => [
    ".dialog-summary", ".privacy .btn",
    ".game:has(.hand-card.fits) .call[aria-disabled=false][aria-pressed=false]:not([hidden])",
    "button.hand-card.fits", ".control-row:not([hidden]) .control:not([data-off])",
].find((selector) => document.querySelector(selector))"""


def ready(page):
    """Waits until the page is drawn, its streams have caught up, and nothing is being saved."""
    # A locator would look again only every 100 ms or more, which adds up over a round.
    page.wait_for_function("() => 'ready' in document.documentElement.dataset", polling=5)
    return page


class Sitter:
    def __init__(self, page, url):
        self.page, self.url = page, url

    def open(self, path=""):
        self.page.goto(f"{self.url}/#/{path}" if path else self.url)
        return self.ready()

    def rig(self, deck="", creating="matches", **fields):
        """Adds what no screen offers, such as a practice deck, to the page's own request."""
        extra = {"bot_delay_ms": 0, **({"deck": deck.split()} if deck else {}), **fields}

        def amend(route):
            if route.request.method != "POST":
                return route.fallback()
            body = route.request.post_data_json | extra
            if "seed" in extra:
                del body["commitment"], body["entropy"]
            return route.continue_(post_data=body)

        self.page.route(f"**/api/v1/{creating}", amend)
        return self

    def start(self, deck, *, seats=2, **fields):
        """One tap from the home screen to a rigged match."""
        table = [{"kind": "human"}] + [{"kind": "bot"}] * (seats - 1)
        self.rig(deck, seats=table, **fields).open().press("Play now")
        expect(self.hand).to_have_count(7)
        return self

    def api(self, path):
        token = self.page.evaluate("localStorage.getItem('finalcard.token')")
        headers = {"Authorization": f"Bearer {token}"}
        return self.page.request.get(f"{self.url}/api/v1/{path}", headers=headers).json()

    @property
    def match_id(self):
        return self.page.url.split("/match/")[1]

    def commands(self):
        """What this person's clicks have put in the log."""
        events = self.api(f"matches/{self.match_id}/events")["results"]
        return [e["data"]["command"] for e in events if e["data"].get("by") == "player"]

    @property
    def hand(self):
        return self.page.locator("button.hand-card")

    def cards(self):
        return self.hand.evaluate_all("cards => cards.map(card => card.dataset.card)")

    def card(self, name):
        return self.page.locator(f'button.hand-card[data-card="{name}"]').first

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, target, position=None, **options):
        target.click(position=position, **options)

    def press(self, name, **options):
        self.tap(self.button(name), **options)
        self.ready()

    def play(self, *cards):
        for card in cards:
            self.tap(self.card(card), CARD_CORNER)
            self.ready()

    def ready(self):
        ready(self.page)
        return self

    def stop_time(self):
        """Needs the page's clock installed."""
        ready(self.page).clock.pause_at(self.page.evaluate("Date.now()") / 1000 + 60)

    def choose(self, group, choice):
        choices = self.page.get_by_role("group", name=group)
        choices.get_by_role("radio", name=choice, exact=True).check()

    def step(self):
        """Does the first thing that the page offers, and gives its selector, if there is one."""
        selector = self.page.evaluate(_NEXT_CLICK)
        if selector and selector != ".dialog-summary":
            corner = CARD_CORNER if "hand-card" in selector else None
            self.tap(self.page.locator(selector).first, corner)
            choices = self.page.locator(".dialog-picker .stack button")
            if corner and choices.count():
                self.tap(choices.first)
            self.ready()
        return selector


def play_to_summary(*sitters, most_moves=MOST_MOVES):
    """Plays until everyone sees a summary, and says so; or stops after `most_moves` clicks."""
    moves, last_move = 0, time.monotonic()
    while moves < most_moves:
        done = [sitter.step() for sitter in sitters]
        if all(selector == ".dialog-summary" for selector in done):
            return True
        if made := sum(selector not in (None, ".dialog-summary") for selector in done):
            moves, last_move = moves + made, time.monotonic()
        else:
            assert time.monotonic() - last_move < 30, "Nobody has been offered a move."
            sitters[0].page.wait_for_timeout(30)
    return False
