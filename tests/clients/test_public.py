"""The client's calls for what anyone may see, against the real service."""

from uuid import uuid4

from finalcard.ratings.models import Rating
from finalcard_client import Client
from tests.ratings.tables import pool_match, resign
from tests.records.tables import credentials, id_of
from tests.support.client import Api, eventually, ok


def test_a_spectator_finds_a_live_match_and_then_its_winners_rating(live_db):
    name, api = f"Zoë+{uuid4().hex[:6]}", Api(live_db.url)
    zoe, rival = Api(api.url, **ok(api.post("/accounts", json=credentials(name)), 201)), api.guest()
    match = pool_match(zoe, rival, turn_seconds=3600)

    with Client(live_db.url) as anyone:
        assert match["id"] in [running["id"] for running in anyone.live()]
        resign(match, rival)
        eventually(lambda: anyone.profile(name)["ratings"])

        [played], [point] = anyone.public_matches(name), anyone.rating_history(name)
        assert played["id"] == point["match"] == match["id"]
        Rating.objects.filter(player=id_of(zoe)).update(established=True)
        ranked = {
            line["player"]["name"]: line["rating"] for line in anyone.leaderboard(by="rating")
        }
        assert ranked[name] == point["rating"] > 1500
