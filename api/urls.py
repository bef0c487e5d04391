"""The API's routes. Each module lists its own, and the busiest come first."""

from importlib import import_module

_MODULES = (
    *("matches.commands", "matches.events", "matches.routes"),
    *("replays.routes", "proofs.routes", "proofs.ledger", "replays.exports"),
    *("players.guests", "rooms.routes", "pools.routes", "players.profile", "records.routes"),
    *("records.leaderboard", "tournaments.routes"),
    *("daily.routes", "daily.analysis", "cases.disputes", "cases.reports", "cases.appeals"),
    *("replays.reviews", "replays.skill", "replays.branches", "replays.what_if"),
    *("replays.pictures", "daily.sharing"),
    *("alerts.routes", "apps.routes", "players.scoped_tokens", "players.signing_in"),
    *("invites.routes", "invites.blocks", "players.push"),
    *("players.recovery", "players.data", "players.public", "about", "monitoring", "schema.pages"),
    *("apps.claims", "oauth.routes"),
)
urlpatterns = [route for name in _MODULES for route in import_module(f"api.{name}").urlpatterns]
