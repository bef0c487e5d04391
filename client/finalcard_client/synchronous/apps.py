# Do not edit: `.ci/client_sync.py` generates this from ../asynchronous.
"""What an app can do: a server that acts for many people."""

from collections.abc import Callable, Iterator
from typing import Any, Unpack
from urllib.parse import quote

from finalcard_client import types
from finalcard_client.keeping import Part
from finalcard_client.synchronous import entropy
from finalcard_client.synchronous.connection import Connection
from finalcard_client.synchronous.players import Client


class App(Connection):
    """Its token is the app's key. A `ref` is the app's own id for one of its players."""

    def put_player(self, ref: str, name: str | None = None) -> types.AppPlayer:
        """Makes the player, or renames them."""
        return self.request("PUT", _path_of(ref), {"name": name})

    def get_player(self, ref: str) -> types.AppPlayer:
        return self.request("GET", _path_of(ref))

    def players(self) -> Iterator[types.AppPlayer]:
        return self.pages("/app/players")

    def claim_link(self, ref: str) -> str:
        """Where that person can make their player an account. Send it to them alone."""
        return (self.request("POST", f"{_path_of(ref)}/claim"))["url"]

    def erase_player(self, ref: str) -> None:
        self.request("DELETE", _path_of(ref))

    def player(self, ref: str) -> Client:
        """Acts as that player, with the app's own connections and `kept`. It costs no request."""
        kept = Part(self.kept, ref)
        client = Client(self.url, self.token, patience=self.patience, http=self.http, kept=kept)
        client.presets, client._places, client._starts = self.presets, self._places, self._starts
        client.words = self.words
        client.headers = self.headers | {"Finalcard-Player": ref}
        return client

    def create_match(
        self, *, key: str | None = None, **match: Unpack[types.NewAppMatch]
    ) -> types.View:
        """Seats the app's players, and returns the spectator's view. The entropy is the app's."""
        return entropy.start_match(self, "/app/matches", match, key)

    def matches(self, **which: Any) -> Iterator[types.AppMatch]:
        """Newest first. `order="ended"` with `ended_since` finds the endings that it missed."""
        return self.pages("/app/matches", **which)

    def leaderboard(self, **which: Any) -> Iterator[types.AppLeader]:
        return self.pages("/app/leaderboard", **which)

    def stream(
        self, on_connect: Callable[[], object] | None = None, *, views: bool = False
    ) -> Iterator[types.AppMessage]:
        """A player's `stream`, for all of its players."""
        return self._stream("/app/stream", on_connect, views=views or None)

    def exports(self, **which: Any) -> Iterator[types.ExportFile]:
        """The open matches that it has seated."""
        for export in self._lines("/me/exports", which):
            yield entropy.checked(self, export)

    def webhook(self) -> types.Webhook:
        """Where its messages go, and whether they are being sent."""
        return self.request("GET", "/app/webhook")

    def resume_webhook(self) -> types.Webhook:
        """Undoes a 410 or a pause. The messages that have been waiting are then sent."""
        return self.request("POST", "/app/webhook/resume")

    def deliveries(self) -> Iterator[types.WebhookDelivery]:
        """What its webhook has lately been sent, newest first."""
        return self.pages("/app/deliveries")

    def retry_delivery(self, id: str) -> types.WebhookDelivery:
        return self.request("POST", f"/app/deliveries/{id}/retry")


def _path_of(ref: str) -> str:
    # Dots too, or a ref of ".." would be taken for a step up the path.
    return f"/app/players/{quote(ref, safe='').replace('.', '%2E')}"
