"""The Python client reads what an app has, and makes a claim link."""

from finalcard.integrations import registry
from finalcard_client import App
from tests.support.client import BOT


def test_an_app_reads_what_it_has(live_db):
    ref = "discord:12#3"
    with App(live_db.url, registry.create_app("Client's lists")[1]) as app:
        made = app.put_player(ref, "Ada")
        match = app.create_match(seats=[{"player": ref}, BOT], metadata=[1])["id"]

        assert [*app.players()] == [app.get_player(ref)] == [made]
        assert [(m["id"], m["metadata"]) for m in app.matches(status="playing")] == [(match, [1])]
        assert [*app.matches(order="ended")] == [*app.leaderboard(by="rating")] == []
        assert app.claim_link(ref).startswith(f"{live_db.url}/#/claim/")
        app.erase_player(ref)
