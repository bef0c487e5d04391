"""Adding entropy to a match's seed, and checking afterwards that it was used."""

import hashlib
import hmac
import secrets
from collections.abc import Mapping
from itertools import chain, pairwise
from typing import Any, NotRequired, TypedDict

from finalcard_client import types
from finalcard_client.connection import Connection
from finalcard_client.errors import Problem, Rigged


class Sent(TypedDict):
    """As JSON, it is what `finalcard verify --kept` takes."""

    commitment: str
    entropy: str
    room: NotRequired[bool]
    seat: NotRequired[int]
    deck: NotRequired[list[str]]


# Under this name `kept` has each room's commitment whose match is not known yet, oldest first,
# with the room's code and the match that it was at.
_OFFERS = "offers"
_NOT_A_MEMBER = (403, 404)


def start_match(service: Connection, path: str, match: Mapping[str, Any], key: str | None) -> Any:
    # A repeat must send the same entropy, so a key that outlives this process needs a store too.
    if match.keys() & {"seed", "commitment", "entropy"} or (key and not service.keeps_for_long):
        return service.request("POST", path, match, key=key)
    earlier = service.kept.get(f"key {key}") if key else None
    sent = earlier or _fresh(service.request("POST", "/commitments")["commitment"])
    if key:
        service.kept[f"key {key}"] = sent
    try:
        view = service.request("POST", path, {**match, **sent}, key=key)
    except Problem as problem:
        if not earlier or problem.code != "stale_commitment":
            raise
        del service.kept[f"key {key}"]  # the service has forgotten the key, and the commitment
        return start_match(service, path, match, key)
    service.kept[view["id"]] = {**sent, **_asked_for(match)}
    return view


def _asked_for(match: Mapping[str, Any]) -> dict[str, Any]:
    """The maker's seat and any deck, read as the service reads them."""
    kinds = [
        seat.get("kind", "bot" if "level" in seat else "human").strip().lower()
        for seat in match.get("seats", ())
    ]
    deck = [card.strip().lower() for card in match.get("deck", ())]
    return {"seat": kinds.index("human") if "human" in kinds else 0} | (
        {"deck": deck} if deck else {}
    )


def offer(service: Connection, room: types.Room) -> types.Room:
    """Adds entropy to the room's next match, once."""
    for commitment, (code, after) in service.kept.get(_OFFERS, {}).items():
        if code == room["code"] and after != room["match"]:
            _bind(service, commitment, code, after)
    if not (commitment := room["commitment"]) or commitment in service.kept:
        return room
    sent = _fresh(commitment)
    try:
        after = service.request("POST", f"/rooms/{room['code']}/entropy", sent)["match"]
    except Problem as problem:
        if problem.status not in (*_NOT_A_MEMBER, 409):
            raise
        return room
    service.kept[commitment] = {**sent, "room": True}
    service.kept[_OFFERS] = service.kept.get(_OFFERS, {}) | {commitment: [room["code"], after]}
    return room


def bind_offers(service: Connection) -> None:
    """For a member who has not looked at their room since its match began."""
    for commitment, (code, after) in service.kept.get(_OFFERS, {}).items():
        _bind(service, commitment, code, after)


def _bind(service: Connection, commitment: str, code: str, after: str | None) -> None:
    """The first entropy that the service took before a match must be in that match.

    So a service that drops the commitment, or tries another, is found out.
    """
    try:
        newest_first = (match["id"] for match in service.pages(f"/rooms/{code}/matches"))
        pairs = pairwise(chain([None], newest_first, [None]))
        following = next((later for later, match in pairs if match == after), None)
    except Problem as problem:
        if problem.status not in _NOT_A_MEMBER:
            raise
    else:
        if not following:
            return
        if following not in service.kept:
            _keep_if_seated(service, following, commitment)
    offers = service.kept.get(_OFFERS, {})
    service.kept[_OFFERS] = {each: offers[each] for each in offers if each != commitment}


def _keep_if_seated(service: Connection, match: str, commitment: str) -> None:
    """Someone who left the room before its match is rightly left out of the seed."""
    sent = service.kept.get(commitment)
    if sent and (held := service.request("GET", f"/matches/{match}")["my_seats"]):
        service.kept[match] = {**sent, "seat": held[0]}


def checked(service: Connection, export: types.ExportFile, match: str = "") -> types.ExportFile:
    """Raises `Rigged` if this client sent entropy for the match, and the deal could be chosen."""
    started: Mapping[str, Any] = export["events"][0]["data"]
    if (match := str(match).lower() or export["match"]) not in service.kept:
        _keep_if_seated(service, match, started.get("commitment", ""))
    if (sent := service.kept.get(match)) and (fault := _fault(export, started, sent)):
        raise Rigged(fault)
    return export


def _fault(export: types.ExportFile, started: Mapping[str, Any], sent: Sent) -> str | None:
    by_seat = started.get("entropy", [])
    entropies = sorted(bytes.fromhex(each) for each in by_seat if each)
    secret, seed = bytes.fromhex(export.get("secret", "")), bytes.fromhex(export["seed"])
    if sent["entropy"] not in by_seat:
        return "The entropy that you sent was left out of the seed."
    if hashlib.sha256(secret).hexdigest() != sent["commitment"]:
        return "The secret is not the one that the service committed to."
    is_dealt_from = hashlib.sha256(seed).hexdigest() == started["seed_hash"]
    if hmac.digest(secret, b"".join(entropies), "sha256") != seed or not is_dealt_from:
        return "The seed does not follow from the secret and the entropy, so it was chosen."
    people = [seat for seat, each in enumerate(started["seats"]) if each["kind"] == "human"]
    senders = people if sent.get("room") else [sent["seat"]]
    if any(each and seat not in senders for seat, each in enumerate(by_seat)):
        return "The seed has entropy that nobody at the table sent."
    if (sent["seat"], sent["entropy"]) not in enumerate(by_seat):
        return "You were not given the seat that your entropy is at."
    if started["deck"] != sent.get("deck", []):
        return "Its deck was stacked, and not as you asked."
    if sent.get("room"):
        seated = [(seat not in people, not each, each) for seat, each in enumerate(by_seat)]
        sides = [seated[0::2], seated[1::2]] if started["options"]["teams"] else [seated]
        if any(side != _by_lot(sorted(side), seed, n) for n, side in enumerate(sides)):
            return "The seats are not those that the lot gives, so they were chosen."
    return None


def _by_lot(line: list[Any], seed: bytes, side: int) -> list[Any]:
    keys = (hmac.digest(seed, b"shuffle:0:%d:%d" % (side, n), "sha256") for n in range(len(line)))
    return [who for _key, who in sorted(zip(keys, line, strict=True))]


def _fresh(commitment: str) -> Sent:
    return {"commitment": commitment, "entropy": secrets.token_hex(32)}
