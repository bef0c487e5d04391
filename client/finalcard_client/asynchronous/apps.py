"""What an app can do: a server that acts for many people."""

from collections.abc import AsyncIterator, Callable
from typing import Any, Unpack
from urllib.parse import quote

from finalcard_client import types
from finalcard_client.asynchronous import entropy
from finalcard_client.asynchronous.connection import AsyncConnection
from finalcard_client.asynchronous.players import AsyncClient
from finalcard_client.keeping import Part


class AsyncApp(AsyncConnection):
    """Its token is the app's key. A `ref` is the app's own id for one of its players."""

    async def put_player(self, ref: str, name: str | None = None) -> types.AppPlayer:
        """Makes the player, or renames them."""
        return await self.request("PUT", _path_of(ref), {"name": name})

    async def get_player(self, ref: str) -> types.AppPlayer:
        return await self.request("GET", _path_of(ref))

    def players(self) -> AsyncIterator[types.AppPlayer]:
        return self.pages("/app/players")

    async def claim_link(self, ref: str) -> str:
        """Where that person can make their player an account. Send it to them alone."""
        return (await self.request("POST", f"{_path_of(ref)}/claim"))["url"]

    async def erase_player(self, ref: str) -> None:
        await self.request("DELETE", _path_of(ref))

    def player(self, ref: str) -> AsyncClient:
        """Acts as that player, with the app's own connections and `kept`. It costs no request."""
        kept = Part(self.kept, ref)
        client = AsyncClient(
            self.url, self.token, patience=self.patience, http=self.http, kept=kept
        )
        client.presets, client._places, client._starts = self.presets, self._places, self._starts
        client.words = self.words
        client.headers = self.headers | {"Finalcard-Player": ref}
        return client

    async def create_match(
        self, *, key: str | None = None, **match: Unpack[types.NewAppMatch]
    ) -> types.View:
        """Seats the app's players, and returns the spectator's view. The entropy is the app's."""
        return await entropy.start_match(self, "/app/matches", match, key)

    def matches(self, **which: Any) -> AsyncIterator[types.AppMatch]:
        """Newest first. `order="ended"` with `ended_since` finds the endings that it missed."""
        return self.pages("/app/matches", **which)

    def leaderboard(self, **which: Any) -> AsyncIterator[types.AppLeader]:
        return self.pages("/app/leaderboard", **which)

    def stream(
        self, on_connect: Callable[[], object] | None = None, *, views: bool = False
    ) -> AsyncIterator[types.AppMessage]:
        """A player's `stream`, for all of its players."""
        return self._stream("/app/stream", on_connect, views=views or None)

    async def exports(self, **which: Any) -> AsyncIterator[types.ExportFile]:
        """The open matches that it has seated."""
        async for export in self._lines("/me/exports", which):
            yield await entropy.checked(self, export)

    async def webhook(self) -> types.Webhook:
        """Where its messages go, and whether they are being sent."""
        return await self.request("GET", "/app/webhook")

    async def resume_webhook(self) -> types.Webhook:
        """Undoes a 410 or a pause. The messages that have been waiting are then sent."""
        return await self.request("POST", "/app/webhook/resume")

    def deliveries(self) -> AsyncIterator[types.WebhookDelivery]:
        """What its webhook has lately been sent, newest first."""
        return self.pages("/app/deliveries")

    async def retry_delivery(self, id: str) -> types.WebhookDelivery:
        return await self.request("POST", f"/app/deliveries/{id}/retry")


def _path_of(ref: str) -> str:
    # Dots too, or a ref of ".." would be taken for a step up the path.
    return f"/app/players/{quote(ref, safe='').replace('.', '%2E')}"
