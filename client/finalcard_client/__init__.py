"""A client for Final Card. Answers are plain dicts, whose types are in `finalcard_client.types`."""

from finalcard_client.asynchronous.apps import AsyncApp
from finalcard_client.asynchronous.players import AsyncClient
from finalcard_client.errors import BadWebhook, Error, NoAnswer, Problem, Rigged
from finalcard_client.synchronous.apps import App
from finalcard_client.synchronous.players import Client
from finalcard_client.synchronous.waiting import Bot
from finalcard_client.webhooks import verify_webhook

__all__ = [
    "App",
    "AsyncApp",
    "AsyncClient",
    "BadWebhook",
    "Bot",
    "Client",
    "Error",
    "NoAnswer",
    "Problem",
    "Rigged",
    "verify_webhook",
]
