"""From a live match on Home to its result, a profile and the leaderboard by rating."""

from uuid import uuid4

from playwright.sync_api import expect

from finalcard.ratings.models import Rating
from finalcard.rooms.pools import POOLS
from tests.browser.seating import seated
from tests.browser.sitting import Sitter
from tests.ratings.tables import pool_match, resign
from tests.records.tables import credentials, id_of
from tests.support.client import Api, ok


def test_a_pools_match_is_watched_rated_and_found_on_its_players_pages(live_db, new_page, axe):
    url, names = live_db.url, [f"{name}{uuid4().hex[:6]}" for name in ("Ada", "Bob")]
    ada, bob = (
        Api(url, **ok(Api(url).post("/accounts", json=credentials(name)), 201)) for name in names
    )
    visitor, player = Sitter(new_page("phone"), url), Sitter(new_page("desktop"), url)
    watched, played = visitor.page, player.page
    match = pool_match(ada, bob, turn_seconds=3600)

    visitor.open()
    watched.locator(".live-now li", has_text=names[0]).get_by_role("link", name="Watch").click()
    expect(watched.locator(".hand-card").first).to_be_visible()
    expect(watched.locator(".hand-card[data-card]")).to_have_count(0)
    seated(player, ada, match).press("Menu")
    expect(played.locator(".sitters .tag")).to_have_count(2)
    expect(played.locator("a[href*='/players/']")).to_have_count(0)

    resign(match, bob)

    expect(played.locator(".rating-change")).to_contain_text("Duel rating 15")
    rating = ada.read("/me")["ratings"]["duel"]
    expect(played.locator(".rating-change")).to_contain_text(f"(+{rating['rating'] - 1500})")
    watched.locator(".dialog-summary").get_by_role("link", name=f"@{names[0]}").click()
    expect(watched.get_by_role("heading", level=1)).to_have_text(names[0])
    expect(watched.locator(".figure")).to_have_text(f"{rating['rating']} ± {rating['margin']}")
    expect(watched.locator("figcaption")).to_contain_text(f"From 1500 to {rating['rating']}")
    expect(watched.get_by_role("link", name="Replay")).to_have_attribute(
        "href", f"/replays/{match['id']}"
    )
    axe(watched)

    Rating.objects.filter(player=id_of(bob)).update(established=True)
    visitor.open("leaderboard").choose("Rank by", "Rating")
    pools = watched.get_by_role("group", name="Pool").locator("label")
    expect(pools).to_have_text([pool.name for pool in POOLS.values()])
    expect(watched.locator(".ranked", has_text=names[1])).to_contain_text("±")
    expect(watched.locator(".ranked", has_text=names[0])).to_have_count(0)
    watched.get_by_role("link", name=names[1]).click()
    expect(watched.get_by_role("heading", level=1)).to_have_text(names[1])
    played.goto(f"{url}/players/{names[0].upper()}")
    expect(played.get_by_text("This is your page as others see it.")).to_be_visible()
