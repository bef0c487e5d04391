"""A client for Final Card. Answers are plain dicts, whose types are in `finalcard_client.types`."""

from finalcard_client.apps import App
from finalcard_client.bots import Bot
from finalcard_client.errors import BadWebhook, Error, NoAnswer, Problem, Rigged
from finalcard_client.players import Client
from finalcard_client.webhooks import verify_webhook

__all__ = [
    "App",
    "BadWebhook",
    "Bot",
    "Client",
    "Error",
    "NoAnswer",
    "Problem",
    "Rigged",
    "verify_webhook",
]
