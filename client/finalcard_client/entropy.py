"""Adding entropy to a match's seed, and checking afterwards that it was used."""

import hashlib
import hmac
import secrets
from collections.abc import Mapping
from itertools import takewhile
from typing import Any, NotRequired, TypedDict

from finalcard_client import types
from finalcard_client.connection import Connection
from finalcard_client.errors import Problem, Rigged


class Sent(TypedDict):
    """As JSON, it is what `finalcard verify --kept` takes."""

    commitment: str
    entropy: str
    room: NotRequired[bool]


def start_match(service: Connection, path: str, match: Mapping[str, Any], key: str | None) -> Any:
    # A repeat must send the same entropy, so a key that outlives this process needs a store too.
    if match.keys() & {"seed", "commitment", "entropy"} or (key and not service.keeps_for_long):
        return service.request("POST", path, match, key=key)
    sent = service.kept.get(f"key {key}") if key else None
    if not sent:
        sent = _fresh(service.request("POST", "/commitments")["commitment"])
        if key:
            service.kept[f"key {key}"] = sent
    view = service.request("POST", path, {**match, **sent}, key=key)
    service.kept[view["id"]] = sent
    return view


def offer(service: Connection, room: types.Room) -> types.Room:
    """Adds entropy to the room's next match, once."""
    _bind(service, room)
    if not (commitment := room["commitment"]) or commitment in service.kept:
        return room
    sent = _fresh(commitment)
    try:
        after = service.request("POST", f"/rooms/{room['code']}/entropy", sent)["match"]
    except Problem as problem:
        if problem.code not in ("stale_commitment", "entropy_given"):
            raise
        return room
    service.kept[commitment] = {**sent, "room": True}
    # The earliest stays, so that a service which tries another commitment is found out.
    service.kept.setdefault(f"room {room['code']}", {"commitment": commitment, "after": after})
    return room


def _bind(service: Connection, room: types.Room) -> None:
    """The entropy that the service took before a match must be in that match."""
    due = service.kept.get(place := f"room {room['code']}")
    if not due or due["after"] == room["match"]:
        return
    played = (match["id"] for match in service.pages(f"/rooms/{room['code']}/matches"))
    if since := list(takewhile(lambda match: match != due["after"], played)):
        if service.request("GET", f"/matches/{since[-1]}")["my_seats"]:
            service.kept[since[-1]] = service.kept.get(due["commitment"])
        del service.kept[place]


def checked(service: Connection, export: types.ExportFile) -> types.ExportFile:
    """Raises `Rigged` if this client sent entropy for the match, and the seed does not follow."""
    started: Mapping[str, Any] = export["events"][0]["data"]
    sent = service.kept.get(export["match"])
    if not sent and (unbound := service.kept.get(started.get("commitment", ""))):
        # Someone who left the room before its match is rightly left out of the seed.
        is_seated = service.request("GET", f"/matches/{export['match']}")["my_seats"]
        sent = unbound if is_seated else None
    if not sent:
        return export
    entropies = sorted(bytes.fromhex(each) for each in started.get("entropy", ()) if each)
    secret, seed = bytes.fromhex(export.get("secret", "")), bytes.fromhex(export["seed"])
    if bytes.fromhex(sent["entropy"]) not in entropies:
        raise Rigged("The entropy that you sent was left out of the seed.")
    if len(entropies) > 1 and not sent.get("room"):
        raise Rigged("The seed has entropy that nobody at the table sent.")
    if hashlib.sha256(secret).hexdigest() != sent["commitment"]:
        raise Rigged("The secret is not the one that the service committed to.")
    is_dealt_from = hashlib.sha256(seed).hexdigest() == started["seed_hash"]
    if hmac.digest(secret, b"".join(entropies), "sha256") != seed or not is_dealt_from:
        raise Rigged("The seed does not follow from the secret and the entropy, so it was chosen.")
    return export


def _fresh(commitment: str) -> Sent:
    return {"commitment": commitment, "entropy": secrets.token_hex(32)}
