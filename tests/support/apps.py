"""An app's clients, for tests."""

from finalcard.integrations import registry
from tests.support.client import Api, ok
from tests.support.matches import QUICK_DECK


class AppApi(Api):
    @classmethod
    def create(cls, name="Host", webhook="", url=None):
        app, key = registry.create_app(name, webhook)
        client = cls(url, key)
        client.app = app
        return client

    def acting_for(self, ref):
        """Makes the player if need be."""
        made = self.put(f"/app/players/{ref}", json={"name": ref.title()}).raise_for_status()
        client = Api(self.url, self.token, made.json())
        client.headers["Finalcard-Player"] = ref
        return client

    def seat(self, *refs, **match):
        body = {"seats": [{"player": ref} for ref in refs], "deck": QUICK_DECK, **match}
        return ok(self.post("/app/matches", json={"options": {"target_score": 0}, **body}), 201)
