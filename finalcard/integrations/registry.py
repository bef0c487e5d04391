"""Making an app, its keys and its players."""

import base64
import re
import secrets
from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError, transaction

from finalcard.common import clock, limits, problems
from finalcard.common.names import MAX_NAME_LENGTH, clean_name
from finalcard.integrations import destinations
from finalcard.players import rights, tokens
from finalcard.players.models import App, Player

MAX_KEYS = MAX_OLD_SECRETS = 10
OLD_SECRET_SIGNS_FOR = timedelta(days=1)


@transaction.atomic
def create_app(name: str, webhook_url: str = "") -> tuple[App, str]:
    """Returns its first key too. Raises `ValueError`, with the reason."""
    name = checked_name(name)
    if webhook_url:
        destinations.require_url(webhook_url)
    app = App(name=name, webhook_url=webhook_url, webhook_secret=new_webhook_secret())
    app.owner = Player.objects.create(name=name)
    try:
        app.save(force_insert=True)
    except IntegrityError:
        raise ValueError("Another app has that name.") from None
    return app, issue_key(app)


def checked_name(text: str) -> str:
    if not 0 < len(name := clean_name(text)) <= MAX_NAME_LENGTH:
        raise ValueError(f"An app's name has 1 to {MAX_NAME_LENGTH} characters.")
    return name


def issue_key(app: App) -> str:
    """Its other keys go on working, so that it can change over without a break."""
    if app.owner.tokens.count() >= MAX_KEYS:
        raise ValueError(f"An app may have {MAX_KEYS} keys. Revoke one first.")
    return tokens.issue_token(app.owner, rights.APP)


def new_webhook_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


def replace_secret(app: App) -> None:
    """The old one signs too for a while, so that the receiver can change over without a break."""
    if len(old := old_secrets(app)) >= MAX_OLD_SECRETS:
        raise ValueError(f"A secret can be replaced {MAX_OLD_SECRETS} times in a day.")
    until = clock.stamp(clock.now() + OLD_SECRET_SIGNS_FOR)
    app.old_webhook_secrets = old | {app.webhook_secret: until}
    app.webhook_secret = new_webhook_secret()
    app.save(update_fields=["webhook_secret", "old_webhook_secrets"])


def old_secrets(app: App) -> dict[str, str]:
    """Those that still sign, each with the time until which it does."""
    now = clock.stamp(clock.now())
    return {secret: until for secret, until in app.old_webhook_secrets.items() if until > now}


def find_player(app_id: UUID, ref: str) -> Player | None:
    return Player.objects.filter(app_id=app_id, ref=checked_ref(ref)).first()


def own_player(app_id: UUID, ref: str) -> Player:
    if player := find_player(app_id, ref):
        return player
    raise problems.not_found("player of yours")


def ensure_player(app_id: UUID, ref: str, name: str, origin: str) -> tuple[Player, bool]:
    """The player, and whether they are new. One who is not keeps their name."""
    if player := find_player(app_id, ref):
        return player, False
    limits.spend(limits.NEW_PLAYERS, origin)
    defaults = {"name": name or tokens.guest_name()}
    return Player.objects.get_or_create(app_id=app_id, ref=ref, defaults=defaults)


def checked_ref(ref: str) -> str:
    if not re.fullmatch(tokens.REF_PATTERN, ref):
        raise problems.invalid("ref", tokens.REF_RULE)
    return ref
